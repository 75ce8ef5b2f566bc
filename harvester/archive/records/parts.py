"""Parts of a document that have a date and fields of their own, as a case or a speech has.

A derivation writes them. The filters and search then take a page, or a stretch of one, for its part's.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import delete, insert

from harvester.archive.db.catalog import Db
from harvester.archive.db.schema import part_facets, parts
from harvester.archive.records import facets

_ADD = insert(parts).returning(parts.c.pk, sort_by_parameter_order=True)


@dataclass(frozen=True, slots=True, kw_only=True)
class Part:
    # Parts of one name are one result in the console, as are the writings of a case.
    name: str
    # What a hit in it is said to be in.
    title: str
    # Counted from 1 in the file. Two parts may share a page.
    first_page: int
    last_page: int
    # Where it starts and ends in the text, if it is only a stretch of one page.
    span: tuple[int, int] | None = None
    # If None, the document's. A stretch of a page always has the document's.
    date: str | None = None
    # For `--where`: a value, or a list of values, for each key.
    fields: Mapping[str, Any] = field(default_factory=dict)


def replace(db: Db, document_pk: int, derivation: str, new: Sequence[Part]) -> None:
    """The document may be a member. Its parts go whenever its pages are replaced."""
    owner = {"document_pk": document_pk, "derivation": derivation}
    db.execute(delete(parts).filter_by(**owner))
    if not new:
        return
    pks = db.scalars(_ADD, [owner | _row(part) for part in new]).all()
    found = [
        {"part_pk": pk, "key": key, "value": value}
        for pk, part in zip(pks, new, strict=True)
        for key, value in set(facets.pairs(part.fields))
    ]
    if found:
        db.execute(insert(part_facets), found)


def forget(db: Db, document_pks: Sequence[int]) -> None:
    db.execute(delete(parts).where(parts.c.document_pk.in_(document_pks)))


def _row(part: Part) -> dict[str, Any]:
    start, stop = part.span or (None, None)
    row = {name: getattr(part, name) for name in ("name", "title", "first_page", "last_page")}
    return row | {"start": start, "stop": stop, "date": None if part.span else part.date or None}
