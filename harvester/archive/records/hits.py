"""Full-text search: one hit for each page."""

import re
from dataclasses import dataclass

from sqlalchemy import select, true

from harvester.archive.db.catalog import Db, batches
from harvester.archive.db.schema import documents, pages
from harvester.archive.records.filters import Filters
from harvester.archive.search.indexes import index_of
from harvester.archive.search.query import Query, parse_query, readable_snippet
from harvester.archive.search.textindex import MARK_END, MARK_START


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit:
    id: str
    source: str
    title: str | None
    date: str | None
    page: int
    label: str | None
    snippet: str
    # Where in the snippet the matches start and end.
    highlights: list[tuple[int, int]]


def search(db: Db, typed: str, filters: Filters, *, limit: int = 20, offset: int = 0) -> list[Hit]:
    query = parse_query(typed)
    if not query:
        return []
    # With no filter, the index need not look up each hit's page, which is slow on a cold disk.
    where = true() if filters == Filters() else filters.on_documents() & filters.on_pages()
    best = index_of(db).find(db, query, where, limit, offset)
    return [hit for batch in batches(best) for hit in _hits(db, query, batch)]


def matched_forms(db: Db, typed: str, record_id: str, page: int) -> set[str]:
    """Words of one page that the index takes for those typed, as they are spelt there."""
    if not (query := parse_query(typed)):
        return set()
    found = select(pages.c.pk).join(documents).where(documents.c.id == record_id, pages.c.number == page)
    snippets = index_of(db).snippets(db, query, db.scalars(found).all())
    unmarked = (_unmark(readable_snippet(each or "")) for each in snippets.values())
    return {text[start:end] for text, highlights in unmarked for start, end in highlights}


def _hits(db: Db, query: Query, page_pks: list[int]) -> list[Hit]:
    snippets = index_of(db).snippets(db, query, page_pks)
    document = documents.c
    places = select(
        pages.c.pk, pages.c.number, pages.c.label, *document["id", "source", "title", "date", "name"]
    )
    hits = {}
    for row in db.execute(places.join(documents).where(pages.c.pk.in_(page_pks))):
        snippet, highlights = _unmark(readable_snippet(snippets[row.pk] or ""))
        hits[row.pk] = Hit(
            id=row.id,
            source=row.source,
            title=row.title or row.name,
            date=row.date,
            page=row.number,
            label=row.label,
            snippet=snippet,
            highlights=highlights,
        )
    return [hits[pk] for pk in page_pks]


def _unmark(marked: str) -> tuple[str, list[tuple[int, int]]]:
    text, highlights = "", []
    for place, part in enumerate(re.split(f"[{MARK_START}{MARK_END}]", marked)):
        if place % 2:
            highlights.append((len(text), len(text) + len(part)))
        text += part
    return text, highlights
