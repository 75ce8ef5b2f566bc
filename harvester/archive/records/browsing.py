"""Bounded looks at the collection, for a person who pages through it."""

import re
from dataclasses import dataclass
from itertools import pairwise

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


STORED = Filters(status=("stored",))

# A member that search leaves out is a sidecar, or another rendition of the same text.
_READABLE = select(documents.c.id).where(
    STORED.on_documents(), documents.c.root_pk.is_(None) | Filters(primary=True).on_documents()
)
_CARDS = select(*(documents.c[name] for name in Card.__slots__))
_FURTHEST_GUESS = 2


def newest(db: Db, filters: Filters, limit: int, offset: int = 0) -> list[Card]:
    """Last listed first. A member is left to its container if that passes too, and no type is asked for."""
    found = _CARDS.where(filters.on_documents()).order_by(documents.c.pk.desc())
    if filters == Filters(status=filters.status, source=filters.source):
        found = found.where(documents.c.root_pk.is_(None))
    elif not filters.mime:
        containers = select(documents.c.pk).where(documents.c.root_pk.is_(None), filters.on_documents())
        found = found.where(
            documents.c.root_pk.is_(None) | documents.c.root_pk.not_in(containers.correlate(None))
        )
    return [Card(*row) for row in db.execute(found.limit(limit).offset(offset))]


def readable_ids(db: Db, limit: int, offset: int) -> list[str]:
    return list(db.scalars(_READABLE.order_by(documents.c.pk).limit(limit).offset(offset)))


def count_readable(db: Db) -> int:
    return db.scalar(select(func.count()).select_from(_READABLE.subquery())) or 0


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


def page_between_labels(db: Db, record_id: str, printed: int) -> int | None:
    """The page that has no printed number, but would have this one by those on either side of it."""
    found = select(pages.c.number, pages.c.label).join(documents).where(documents.c.id == record_id)
    labels: dict[int, str | None] = dict(db.execute(found.order_by(pages.c.number)).all())
    numbered = [
        (page, int(label))
        for page, label in labels.items()
        if re.fullmatch("[0-9]{1,9}", label or "") and label
    ]
    for (page, label), (next_page, next_label) in pairwise(numbered):
        if label < printed < next_label and next_page - page == next_label - label:
            return page + printed - label
    # At either end, and at a break in the numbering, there is only one neighbour to go by.
    guesses = (page + printed - label for page, label in numbered if abs(printed - label) <= _FURTHEST_GUESS)
    return next((page for page in guesses if page in labels and not labels[page]), None)
