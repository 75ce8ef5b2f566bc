"""Records as JSON, one a line."""

from collections.abc import Iterable, Iterator
from typing import Any

from harvester.records import Record, json_line


def as_objects(records: Iterable[Record], *, pages: bool, text: bool) -> Iterator[dict[str, Any]]:
    for record in records:
        yield record.as_dict(pages=pages) | ({"text": record.text} if text else {})


def as_jsonl(records: Iterable[Record]) -> str:
    return "".join(json_line(record.as_dict()) + "\n" for record in records)
