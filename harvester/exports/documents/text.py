"""A document and its members as plain text."""

import json
from collections.abc import Sequence
from typing import Any

from harvester.records import Record

_FACTS = ("name", "status", "reason", "mime", "size", "sha256", "date", "page_count")


def as_text(records: Sequence[Record], *, headed: bool, metadata_only: bool) -> str:
    """A form feed parts two pages. Records are headed by their ids when there can be several."""
    bodies = [metadata_lines(record) if metadata_only else _page_texts(record) for record in records]
    if not headed and len(records) == 1:
        return bodies[0]
    return "".join(f"==> {record.id} <==\n{body}\n" for record, body in zip(records, bodies, strict=True))


def _page_texts(record: Record) -> str:
    return "\f".join(page.text.removesuffix("\n") + "\n" for page in record.pages)


def metadata_lines(record: Record) -> str:
    facts = facts_of(record) | ({"links": record.links} if record.links else {})
    return "".join(f"{key}: {_on_one_line(value)}\n" for key, value in facts.items())


def _on_one_line(value: Any) -> str:
    return " ".join(value.split()) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def facts_of(record: Record) -> dict[str, Any]:
    """Its main fields, and then its metadata."""
    own = {name: value for name in ("title", *_FACTS) if (value := getattr(record, name)) is not None}
    return own | {key: value for key, value in record.metadata.items() if key not in own}
