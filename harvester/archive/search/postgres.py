"""Search on PostgreSQL: a GIN index finds the pages that have a query's stems, and their order the phrases.

A `tsvector` would not do: it forgets where words stand after the 16,383rd, and holds at most 1 MB.
"""

import math
from collections.abc import Sequence
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Double,
    Integer,
    Subquery,
    Text,
    cast,
    column,
    delete,
    func,
    literal,
    select,
    table,
)
from sqlalchemy.dialects.postgresql import ARRAY

from harvester.archive.db.catalog import Db, batches
from harvester.archive.db.postgres.copy import copy_rows
from harvester.archive.db.schema import documents, pages
from harvester.archive.search.query import Query
from harvester.archive.search.stems import snippet_of, stems_of
from harvester.archive.search.textindex import RANKED_HITS

search = table(
    "search",
    column("page_pk"),
    # Of the text that the row was made from.
    column("digest"),
    column("words", Integer),
    # Each stem once, cut to fit the index.
    column("terms", ARRAY(Text)),
    # All stems in order, with a space before and after each.
    column("stems", Text),
)
_LONGEST_TERM = 100
_BODY = func.coalesce(pages.c.search_text, pages.c.text)
_SOURCE = select(pages.c.pk, _BODY, pages.c.search_extra)
_DIGEST = func.sha256(func.convert_to(func.concat(_BODY, "|", pages.c.search_extra), "UTF8"))
_PAGES_AT_A_TIME = 100

# Ranking is BM25 with FTS5's constants. To bound its cost, it counts matches in the opening of a very long
# page, and judges how rare a phrase is by the newest pages.
_K1, _B = 1.2, 0.75
_OPENING_CHARACTERS = 50_000
_SAMPLE_PAGES = 1000


class StemIndex:
    def add(self, db: Db, document_pks: Sequence[int]) -> None:
        index_pages(db, db.scalars(select(pages.c.pk).where(pages.c.document_pk.in_(document_pks))).all())

    def remove(self, db: Db, document_pks: Sequence[int]) -> None:
        page_pks = select(pages.c.pk).where(pages.c.document_pk.in_(document_pks))
        db.execute(delete(search).where(search.c.page_pk.in_(page_pks)))

    def mend(self, db: Db) -> bool:
        both = pages.outerjoin(search, search.c.page_pk == pages.c.pk)
        wrong = select(pages.c.pk).select_from(both).where(search.c.digest.is_distinct_from(_DIGEST))
        page_pks = db.scalars(wrong).all()
        for batch in batches(page_pks):
            db.execute(delete(search).where(search.c.page_pk.in_(batch)))
            index_pages(db, batch)
        return bool(page_pks)

    def find(self, db: Db, query: Query, where: ColumnElement[bool], limit: int, offset: int) -> list[int]:
        phrases = list(filter(None, stems_of([" ".join(phrase) for phrase in query])))
        if not phrases:
            return []
        indexed = search.c.terms.contains(_terms(" ".join(phrases)))
        in_order = (_holds(search.c.stems, phrase) for phrase in phrases if _terms(phrase) != [phrase])
        candidates = (
            select(search.c.page_pk, search.c.words, search.c.stems)
            .join(pages, pages.c.pk == search.c.page_pk)
            .join(documents, documents.c.pk == pages.c.document_pk)
            .where(indexed, *in_order, where)
            .order_by(search.c.page_pk.desc())
            .limit(max(RANKED_HITS, offset + limit))
            .subquery()
        )
        best = select(candidates.c.page_pk).order_by(
            _score(db, candidates, phrases).desc(), candidates.c.page_pk
        )
        return list(db.scalars(best.limit(limit).offset(offset)))

    def snippets(self, db: Db, query: Query, page_pks: Sequence[int]) -> dict[int, str]:
        found = db.execute(_SOURCE.where(pages.c.pk.in_(page_pks)))
        return {pk: snippet_of(query, body, extra) for pk, body, extra in found}


def index_pages(db: Db, page_pks: Sequence[int]) -> None:
    for batch in batches(sorted(page_pks), _PAGES_AT_A_TIME):
        found = db.execute(_SOURCE.add_columns(_DIGEST).where(pages.c.pk.in_(batch)))
        pks, bodies, extras, digests = zip(*found, strict=True)
        stems = stems_of([*bodies, *(extra or "" for extra in extras)])
        copy_rows(db, search, map(_row, pks, digests, stems, stems[len(pks) :]))


def _row(page_pk: int, digest: bytes, body: str, extra: str) -> tuple[int, bytes, int, list[str], str]:
    words = sum(part.count(" ") + 1 for part in (body, extra) if part)
    # No phrase runs across the bar.
    return page_pk, digest, words, _terms(f"{body} {extra}"), f" {body} | {extra} "


def _terms(stems: str) -> list[str]:
    return list({stem[:_LONGEST_TERM] for stem in set(stems.split())})


def _holds(stems: ColumnElement[Any], phrase: str) -> ColumnElement[bool]:
    return func.strpos(stems, f" {phrase} ") > 0


def _opening(stems: ColumnElement[Any]) -> ColumnElement[str]:
    return func.substr(stems, 1, _OPENING_CHARACTERS)


def _score(db: Db, candidates: Subquery, phrases: list[str]) -> ColumnElement[float]:
    newest = select(search.c.words, _opening(search.c.stems).label("opening"))
    sample = newest.order_by(search.c.page_pk.desc()).limit(_SAMPLE_PAGES).subquery()
    holding = (func.count().filter(_holds(sample.c.opening, phrase)) for phrase in phrases)
    total, usual_words, *counts = db.execute(select(func.count(), func.avg(sample.c.words), *holding)).one()
    damping = _K1 * (1 - _B) + cast(candidates.c.words, Double) * (_K1 * _B / float(usual_words or 1))
    score: ColumnElement[float] = literal(0.0)
    for phrase, count in zip(phrases, counts, strict=True):
        rarity = max(math.log((total - count + 0.5) / (count + 0.5)), 1e-6)
        # Two matches in a row would share the space between them.
        parted = func.replace(_opening(candidates.c.stems), f" {phrase}", f"  {phrase}")
        matches = func.cardinality(func.string_to_array(parted, f" {phrase} ")) - 1
        score += rarity / (1 + damping / func.greatest(matches, 1))
    return score
