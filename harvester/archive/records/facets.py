"""A record's title, date and metadata: merged from their layers, and indexed for the filters."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sqlalchemy import bindparam, delete, func, insert, select

from harvester.archive.db.catalog import Db
from harvester.archive.db.schema import facets, removals

# The key of tags. No metadata can have it.
TAG = ""
# Weakest first: what the file, the listing and the source say.
LAYERS = ("embedded", "listed", "described")

_LONGEST = 300
_FORGET = delete(facets).where(facets.c.document_pk == bindparam("pk"))
_INSERT = insert(facets)


def layer(title: str | None, date: str | None, metadata: Mapping[str, Any]) -> dict[str, Any]:
    said = {"title": title, "date": date, "metadata": dict(metadata)}
    return {name: value for name, value in said.items() if value}


def overlay(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Later layers win, except that two lists are joined."""
    merged: dict[str, Any] = {"title": None, "date": None, "metadata": {}}
    for each in layers:
        merged["title"] = each.get("title") or merged["title"]
        merged["date"] = each.get("date") or merged["date"]
        for key, value in each.get("metadata", {}).items():
            earlier = merged["metadata"].get(key)
            if isinstance(earlier, list) and isinstance(value, list):
                value = earlier + [item for item in value if item not in earlier]
            if value is not None:
                merged["metadata"][key] = value
    return merged


def merged(layers: Mapping[str, Any]) -> dict[str, Any]:
    """The values for the columns `layers`, `title`, `date` and `metadata`."""
    return {"layers": layers, **overlay(*(layers.get(name, {}) for name in LAYERS))}


def fold(value: object) -> str:
    return " ".join(str(value).casefold().split())


def forget(db: Db, document_pk: int) -> None:
    db.execute(_FORGET, {"pk": document_pk})


def index(db: Db, rows: Iterable[Mapping[str, Any]]) -> None:
    """Each row has the `pk`, `tags` and `metadata` of a document that has no facets yet."""
    found = [
        {"document_pk": row["pk"], "key": key, "value": value}
        for row in rows
        for key, value in {*((TAG, fold(tag)) for tag in row["tags"]), *pairs(row["metadata"])}
    ]
    if found:
        db.execute(_INSERT, found)


def common_values(db: Db, key: str, limit: int = 200) -> list[str]:
    """The values that a key has, folded, most frequent first."""
    values = select(facets.c.value).where(facets.c.key == fold(key)).group_by(facets.c.value)
    values = values.where(facets.c.document_pk.not_in(select(removals.c.document_pk)))
    return list(db.scalars(values.order_by(func.count().desc(), facets.c.value).limit(limit)))


def pairs(metadata: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for key, values in metadata.items():
        for value in values if isinstance(values, list) else [values]:
            if isinstance(value, str | int | float) and fold(key) and len(f"{key}{value}") <= _LONGEST:
                yield fold(key), fold(value)
