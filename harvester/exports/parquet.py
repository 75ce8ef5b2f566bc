"""Pages as a Parquet table, each with its document's title, date and metadata."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from extractors.files import replacing
from extractors.model import Page
from extractors.ocr.quality import detect_language
from harvester.archive.db.catalog import Db
from harvester.archive.records import retrieval
from harvester.archive.records.filters import Filters
from harvester.records import Record

_TEXT = pa.string()
_COLUMNS = {
    "id": _TEXT,
    "page": pa.int32(),
    "label": _TEXT,
    "text": _TEXT,
    "method": _TEXT,
    "quality": pa.float64(),
    "language": _TEXT,
    "title": _TEXT,
    # Not a date type, as many documents have only a year or a month.
    "date": _TEXT,
    "source": _TEXT,
    "url": _TEXT,
}
_TYPES = {"flag": pa.bool_(), "whole": pa.int64(), "number": pa.float64(), "words": pa.list_(_TEXT)}
# The rarer keys share the column `metadata`, as each column costs memory in every row.
_MOST_KEYS = 500
# One group of rows is in memory at a time.
_GROUP_SIZE = 16_000_000
_CELL_SIZE = 50
_TOO_SHORT_FOR_A_LANGUAGE = 200

Row = dict[str, Any]


def write_parquet(db: Db, filters: Filters, records: Iterable[Record], out: Path) -> int:
    """`records` pass the filters, and have their pages. Gives the number of rows."""
    metadata = _Metadata(retrieval.metadata_of_texts(db, filters))
    schema = pa.schema(_COLUMNS | metadata.columns)
    written = 0
    with replacing(out) as draft, draft.open("wb") as file, ParquetWriter(file, schema) as writer:
        for group in _groups(_rows(db, records, metadata), len(schema)):
            writer.write_table(pa.Table.from_pylist(group, schema))
            written += len(group)
    return written


class _Metadata:
    """A column for each key, of a type that all its values fit."""

    def __init__(self, every: Iterable[dict[str, Any]]) -> None:
        uses, kinds = Counter[str](), defaultdict[str, set[str]](set)
        for metadata in every:
            for key, value in metadata.items():
                uses[key] += 1
                kinds[key].add(_kind(value))
        self._types = {key: _type_for(kinds[key]) for key, _ in sorted(uses.most_common(_MOST_KEYS))}
        self.columns = {f"metadata.{key}": each for key, each in self._types.items()}
        if len(uses) > _MOST_KEYS:
            self.columns["metadata"] = _TEXT

    def cells(self, metadata: dict[str, Any]) -> Row:
        row = {f"metadata.{key}": self._cell(key, metadata[key]) for key in metadata if key in self._types}
        rare = {key: value for key, value in metadata.items() if key not in self._types}
        return row | {"metadata": _json(rare) if rare else None}

    def _cell(self, key: str, value: Any) -> Any:
        if isinstance(value, str):
            return [value] if self._types[key] == _TYPES["words"] else value
        return _json(value) if self._types[key] == _TEXT else value


def _kind(value: Any) -> str:
    match value:
        case bool():
            return "flag"
        # A larger number would be rounded among fractions.
        case int() if abs(value) <= 2**53:
            return "whole"
        case float():
            return "number"
        case str():
            return "text"
        case list() if all(isinstance(each, str) for each in value):
            return "words"
    return "other"


def _type_for(kinds: set[str]) -> pa.DataType:
    for narrow, wide in (("whole", "number"), ("text", "words")):
        if wide in kinds:
            kinds = kinds - {narrow}
    return _TYPES.get(min(kinds), _TEXT) if len(kinds) == 1 else _TEXT


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _rows(db: Db, records: Iterable[Record], metadata: _Metadata) -> Iterator[Row]:
    inherited = lru_cache(maxsize=1)(partial(retrieval.listed_metadata, db))
    for record in records:
        if not record.pages:
            continue
        shared = metadata.cells((inherited(record.parent) if record.parent else {}) | record.metadata)
        shared |= {name: getattr(record, name) for name in ("id", "title", "date", "source", "url")}
        for page in record.pages:
            own = {name: getattr(page, name) for name in ("label", "text", "method", "quality")}
            yield shared | own | {"page": page.number, "language": _language(page, record)}


def _language(page: Page, record: Record) -> str | None:
    if record.page_count == 1 or len(page.text) < _TOO_SHORT_FOR_A_LANGUAGE:
        return record.metadata.get("language")
    return detect_language(page.text)


def _groups(rows: Iterable[Row], columns: int) -> Iterator[list[Row]]:
    group: list[Row] = []
    size = 0
    for row in rows:
        group.append(row)
        size += sum(len(cell) for cell in row.values() if isinstance(cell, str)) + columns * _CELL_SIZE
        if size >= _GROUP_SIZE:
            yield group
            group, size = [], 0
    if group:
        yield group
