"""A document and its members as text, JSON or XHTML."""

import json
from collections.abc import Sequence
from typing import Any

from harvester.records import Record, json_line

_FACTS = ("name", "status", "reason", "mime", "size", "sha256", "date", "page_count")


def as_json(records: Sequence[Record]) -> str:
    return "".join(json_line(record.as_dict()) + "\n" for record in records)


def as_text(records: Sequence[Record], *, headed: bool, metadata_only: bool) -> str:
    """A form feed parts two pages. Records are headed by their ids when there can be several."""
    bodies = [_metadata_lines(record) if metadata_only else _page_texts(record) for record in records]
    if not headed and len(records) == 1:
        return bodies[0]
    return "".join(f"==> {record.id} <==\n{body}\n" for record, body in zip(records, bodies, strict=True))


def as_xhtml(records: Sequence[Record]) -> str:
    """One XHTML document for the first record, with the others, its members, inside."""
    from harvester.exports.xhtml import render_member, render_xhtml

    top = records[0]
    members = [
        render_member(member.id.removeprefix(f"{top.id}!/"), _facts(member), member.links, member.pages)
        for member in records[1:]
    ]
    return render_xhtml(top.title or top.name, _facts(top), top.links, top.pages, members)


def _page_texts(record: Record) -> str:
    return "\f".join(page.text.removesuffix("\n") + "\n" for page in record.pages)


def _metadata_lines(record: Record) -> str:
    facts = _facts(record) | ({"links": record.links} if record.links else {})
    return "".join(f"{key}: {_on_one_line(value)}\n" for key, value in facts.items())


def _on_one_line(value: Any) -> str:
    return " ".join(value.split()) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _facts(record: Record) -> dict[str, Any]:
    own = {name: value for name in ("title", *_FACTS) if (value := getattr(record, name)) is not None}
    return own | {key: value for key, value in record.metadata.items() if key not in own}
