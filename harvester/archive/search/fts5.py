"""Search on SQLite, with FTS5."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, column, func, select, table, text, true
from sqlalchemy.exc import DatabaseError

from harvester.archive.db.catalog import AnySelect, Db
from harvester.archive.db.schema import documents, pages
from harvester.archive.db.sqlite import is_corruption
from harvester.archive.search.query import Query
from harvester.archive.search.textindex import MARK_END, MARK_START, RANKED_HITS

# For FTS5's snippet(): the column, the marks around a match, that of a cut, and the number of words.
SNIPPET = (0, MARK_START, MARK_END, "…", 32)

_search = table("search", column("rowid"), column("search"))
_SOURCE = "SELECT {}pk, coalesce(search_text, text), search_extra FROM pages WHERE document_pk = :pk"
_ADD = text("INSERT INTO search (rowid, body, extra) " + _SOURCE.format(""))
_REMOVE = text("INSERT INTO search (search, rowid, body, extra) " + _SOURCE.format("'delete', "))
_MANY_HITS, _SAMPLE = 30_000, 1000


class Fts5Index:
    def add(self, db: Db, document_pks: Sequence[int]) -> None:
        db.execute(_ADD, [{"pk": pk} for pk in document_pks])

    def remove(self, db: Db, document_pks: Sequence[int]) -> None:
        db.execute(_REMOVE, [{"pk": pk} for pk in document_pks])

    def mend(self, db: Db) -> bool:
        try:
            db.exec_driver_sql("INSERT INTO search (search, rank) VALUES ('integrity-check', 1)")
        except DatabaseError as error:
            if not is_corruption(error):
                raise
            db.exec_driver_sql("INSERT INTO search (search) VALUES ('rebuild')")
            return True
        return False

    def find(self, db: Db, query: Query, where: ColumnElement[bool], limit: int, offset: int) -> list[int]:
        newest = select(_search.c.rowid).where(_matches(query)).order_by(_search.c.rowid.desc())
        passing = _passing(db, newest, where).add_columns(func.bm25(_search.c.search).label("score"))
        candidates = passing.limit(max(RANKED_HITS, offset + limit)).subquery()
        best = select(candidates.c.rowid).order_by(candidates.c.score, candidates.c.rowid)
        return list(db.scalars(best.limit(limit).offset(offset)))

    def snippets(self, db: Db, query: Query, page_pks: Sequence[int]) -> dict[int, str]:
        snippet = func.snippet(_search.c.search, *SNIPPET)
        found = select(_search.c.rowid, snippet).where(_matches(query), _search.c.rowid.in_(page_pks))
        return dict(db.execute(found).all())


def _passing(db: Db, hits: AnySelect, where: ColumnElement[bool]) -> AnySelect:
    """Looks up each hit's document; but if hits are many and few pass, lists the pages that do."""
    if where is true():
        return hits
    joined = hits.join(pages, pages.c.pk == _search.c.rowid).join(documents).where(where)
    if db.scalar(hits.offset(_MANY_HITS).limit(1)) is None:
        return joined
    sample = joined.where(_search.c.rowid > db.scalar(hits.offset(_SAMPLE).limit(1))).subquery()
    if db.execute(select(func.count()).select_from(sample)).scalar_one() > _SAMPLE / 4:
        return joined
    chosen = select(pages.c.pk).where(pages.c.document_pk == documents.c.pk + 0, where)
    # The sums keep SQLite from starting at the pages, and FTS5 from searching again for each of them.
    return hits.where((_search.c.rowid + 0).in_(chosen))


def _matches(query: Query) -> ColumnElement[bool]:
    return _search.c.search.match(fts5_query(query))


def fts5_query(query: Query) -> str:
    # Phrases hold only letters and digits, so quoting them leaves no room for FTS5's own syntax.
    return " ".join(f'"{" ".join(phrase)}"' for phrase in query)
