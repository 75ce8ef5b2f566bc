"""Bounded looks at the collection, for a person who pages through it."""

from dataclasses import dataclass

from sqlalchemy import func, select

from harvester.archive.db.catalog import Db
from harvester.archive.db.schema import documents, pages
from harvester.archive.records.filters import Filters
from harvester.archive.records.retrieval import is_inside


@dataclass(frozen=True, slots=True)
class Card:
    """As much of a record as a list shows."""

    id: str
    source: str
    title: str | None
    name: str | None
    date: str | None
    mime: str | None
    page_count: int
    size: int | None
    status: str
    reason: str | None


_CARDS = select(*(documents.c[name] for name in Card.__slots__))


def newest(db: Db, filters: Filters, limit: int, offset: int = 0) -> list[Card]:
    """Last listed first. Members are left to their containers, unless a type is asked for."""
    found = _CARDS.where(filters.on_documents()).order_by(documents.c.pk.desc())
    found = found if filters.mime else found.where(documents.c.root_pk.is_(None))
    return [Card(*row) for row in db.execute(found.limit(limit).offset(offset))]


def members(db: Db, record_id: str, filters: Filters, limit: int, offset: int = 0) -> list[Card]:
    found = _CARDS.where(is_inside(record_id), filters.on_documents()).order_by(documents.c.id)
    return [Card(*row) for row in db.execute(found.limit(limit).offset(offset))]


def page_with_label(db: Db, record_id: str, label: str) -> int | None:
    """The first page that has this printed number."""
    found = select(func.min(pages.c.number)).select_from(pages.join(documents))
    found = found.where(documents.c.id == record_id, func.lower(pages.c.label) == label.lower())
    number: int | None = db.scalar(found)
    return number


def stored_types(db: Db) -> list[str]:
    """Most frequent first."""
    found = select(documents.c.mime).where(documents.c.status == "stored").group_by(documents.c.mime)
    return list(filter(None, db.scalars(found.order_by(func.count().desc(), documents.c.mime))))
