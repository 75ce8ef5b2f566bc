"""Counts over the collection, for `status` and the console."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, case, func, select

from harvester.archive.db.catalog import Db
from harvester.archive.db.schema import documents, pages
from harvester.archive.records.filters import Filters

QUALITY_BANDS = 10


@dataclass(frozen=True, slots=True)
class Total:
    source: str
    status: str
    documents: int
    members: int
    pages: int
    words: int
    # Of the top-level documents.
    bytes: int


@dataclass(frozen=True, slots=True)
class QualitySpread:
    # How many pages score from 0 to under 0.1, from 0.1 to under 0.2, and so on up to 1.
    bands: list[int]
    unscored: int
    # Pages that needed OCR and got none.
    unread: int


@dataclass(frozen=True, slots=True)
class PoorPage:
    id: str
    page: int
    method: str
    quality: float


def totals(db: Db, filters: Filters) -> list[Total]:
    column = documents.c
    top_level_size = case((column.root_pk.is_(None), column.size))
    sums = (func.coalesce(func.sum(each), 0) for each in (column.page_count, column.words, top_level_size))
    counted = select(*column["source", "status"], func.count(), func.count(column.root_pk), *sums)
    counted = counted.where(filters.on_documents()).group_by(column.source, column.status)
    return [
        Total(source, status, records - members, members, *map(int, amounts))
        for source, status, records, members, *amounts in db.execute(
            counted.order_by(column.source, column.status)
        )
    ]


def growth(db: Db) -> list[tuple[str, int]]:
    """For each minute in which documents were added, oldest first: its start, and the pages they have now."""
    minute = func.substr(documents.c.added_at, 1, len("2026-01-31T12:00")).label("minute")
    added = select(minute, func.sum(documents.c.page_count)).where(documents.c.added_at.is_not(None))
    rows = db.execute(added.group_by("minute").order_by("minute"))
    return [(f"{start}:00Z", int(count)) for start, count in rows]


def quality_spread(db: Db, filters: Filters) -> QualitySpread:
    """Scores have few distinct values, so grouping by them reads only an index."""
    counted = select(pages.c.quality, pages.c.method, func.count()).where(_of_chosen_documents(filters))
    bands, unscored, unread = [0] * QUALITY_BANDS, 0, 0
    for quality, method, count in db.execute(counted.group_by(pages.c.quality, pages.c.method)):
        unread += count if method == "none" else 0
        if quality is None:
            unscored += count
        else:
            bands[min(int(round(quality * QUALITY_BANDS, 6)), QUALITY_BANDS - 1)] += count
    return QualitySpread(bands, unscored, unread)


def poorest_pages(db: Db, filters: Filters, limit: int) -> list[PoorPage]:
    found = select(documents.c.id, *pages.c["number", "method", "quality"]).select_from(pages.join(documents))
    found = found.where(pages.c.quality.is_not(None), filters.on_documents(), filters.on_pages())
    return [PoorPage(*row) for row in db.execute(found.order_by(pages.c.quality).limit(limit))]


def _of_chosen_documents(filters: Filters) -> ColumnElement[bool]:
    if filters == Filters():
        return filters.on_pages()
    return pages.c.document_pk.in_(select(documents.c.pk).where(filters.on_documents())) & filters.on_pages()
