"""Which of a record's metadata are columns of the keeper's own sheet. Any of them may be an internal note."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import ColumnElement, Select, TableValuedAlias, func, select

from harvester.archive.db.schema import documents
from harvester.archive.db.subjects import subject_keys

# The sources whose documents a sheet can list. Its cells are the texts in the layer `listed`.
_SOURCES = ("files", "urls", *subject_keys("LISTED_BY_SHEETS"))


def of_record(source: str, layers: Mapping[str, Any]) -> set[str]:
    """Without those whose value the source has replaced."""
    listed, described = (layers.get(name, {}).get("metadata", {}) for name in ("listed", "described"))
    cells = {key for key, value in listed.items() if isinstance(value, str)}
    return cells - described.keys() if source in _SOURCES else set()


def of_documents(*, is_sqlite: bool) -> Select[str]:
    """The same in SQL, for the row of `documents` in the statement around it."""
    listed, described = (_metadata_of(name, is_sqlite=is_sqlite) for name in ("listed", "described"))
    is_cell = listed.c.type == "text" if is_sqlite else func.json_typeof(listed.c.value) == "string"
    is_replaced = select(1).where(described.c.key == listed.c.key).correlate_except(described).exists()
    key: ColumnElement[str] = listed.c.key
    return select(key).where(documents.c.source.in_(_SOURCES), is_cell, ~is_replaced).correlate_except(listed)


def _metadata_of(layer: str, *, is_sqlite: bool) -> TableValuedAlias:
    if is_sqlite:
        pairs = func.json_each(documents.c.layers, f"$.{layer}.metadata")
    else:
        pairs = func.json_each(func.json_extract_path(documents.c.layers, layer, "metadata"))
    return pairs.table_valued("key", "value", "type", joins_implicitly=True).alias(layer)
