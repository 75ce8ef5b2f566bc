"""Records as a sheet: a row for each, and a column for each field and each key of their metadata."""

import json
from collections import Counter
from dataclasses import fields
from pathlib import Path
from typing import Any

from extractors.sheets import SheetWriter
from harvester.archive import Archive
from harvester.archive.records import retrieval
from harvester.archive.records.filters import Filters
from harvester.records import Record

_FIELDS = [
    each.name for each in fields(Record) if each.name not in ("type_claims", "metadata", "links", "pages")
]
# The rarer keys share the column `metadata`, so that a spreadsheet can open the file.
_MOST_KEYS = 500
# Excel spills a longer cell into further rows, where its text could start a formula.
_LONGEST_CELL_BYTES = 2 * 32_000


def write_sheet(archive: Archive, filters: Filters, out: Path) -> int:
    """Gives the number of rows."""
    rows = 0
    with archive.catalog.read() as db:
        uses = Counter(key for metadata in retrieval.metadata(db, filters) for key in metadata)
        own_columns = {key: f"metadata.{key}" for key, _ in sorted(uses.most_common(_MOST_KEYS))}
        columns = [*_FIELDS, *own_columns.values(), *(["metadata"] if len(uses) > _MOST_KEYS else [])]
        out.parent.mkdir(parents=True, exist_ok=True)
        with SheetWriter(out, columns, quote_all=True) as sheet:
            for record in retrieval.records(db, filters):
                sheet.write(_row(record, own_columns))
                rows += 1
    return rows


def _row(record: Record, own_columns: dict[str, str]) -> dict[str, object]:
    values = {name: getattr(record, name) for name in _FIELDS}
    for key, value in record.metadata.items():
        if key in own_columns:
            values[own_columns[key]] = value
        else:
            values.setdefault("metadata", {})[key] = value
    return {column: _cell(value) for column, value in values.items()}


def _cell(value: Any) -> object:
    if value is None or type(value) in (int, float):
        return value
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = "; ".join(value)
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    # Excel counts in UTF-16.
    units = text.encode("utf-16-le", "replace")
    if len(units) <= _LONGEST_CELL_BYTES:
        return text
    return units[:_LONGEST_CELL_BYTES].decode("utf-16-le", "ignore") + "…"
