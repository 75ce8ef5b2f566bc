"""Where hits lie: in which document and which part, and whether that passes the filters."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Text, bindparam, case, cast, false, func, or_, select, true

from harvester.archive.db.catalog import AnySelect, Db
from harvester.archive.db.schema import documents, pages, parts
from harvester.archive.records.filters import Filters
from harvester.archive.search.scoring import Keys, numbers

# With more hits than this, going through all documents is faster than looking up those of the hits.
_FEW_HITS = 1000
_SEPARATOR = "\x1f"
# Later layers cover earlier ones.
_BY_DOCUMENT, _RULED_OUT, _BY_PART = 1, 2, 3
_FIRST_PK = select(pages.c.pk).where(pages.c.document_pk == documents.c.pk, pages.c.number == 1)


@dataclass(frozen=True, slots=True)
class Places:
    """Documents and then their parts, as columns. A place's pages have consecutive keys."""

    # For each page's key, the row of the place that it passes by. -1 if it does not pass.
    rows: Keys
    document_pks: Keys
    # For each row, that of its document.
    document_rows: Keys
    # These three are empty unless they were asked for.
    dates: list[str]
    # Of the documents only.
    sources: list[str]
    # Empty for a document.
    names: list[str]


def places_of(
    db: Db, is_hit: NDArray[np.bool_], filters: Filters, *, described: bool, others: Collection[int] = ()
) -> Places:
    """The documents with the keys `others` get a row though they may not pass."""
    in_bulk = bool(np.count_nonzero(is_hit) > _FEW_HITS)
    chosen = filters.on_records(in_bulk=in_bulk) & (true() if in_bulk else _holds_any(is_hit))
    own, by_part = filters.on_own_facts(in_bulk=in_bulk), filters.on_parts(in_bulk=in_bulk)

    facts = [parts.c.document_pk, parts.c.first_page, parts.c.last_page, _flag(by_part)]
    texts = [func.coalesce(parts.c.date, documents.c.date, ""), parts.c.name] if described else []
    found = _gathered(facts + texts).join_from(parts, documents)
    found = found.where(parts.c.start.is_(None), documents.c.page_count > 0)
    needs_parts = described or filters.concern_parts
    holder_pks, first_pages, last_pages, part_passes, part_dates, names = _columns(
        db, found.where(chosen & (own | by_part) if needs_parts else false())
    )

    holders = _numbers(holder_pks)
    needed = sorted({*others, *np.unique(holders).tolist()})
    facts = [
        documents.c.pk,
        func.coalesce(_FIRST_PK.scalar_subquery(), 0),
        documents.c.page_count,
        _flag(own),
    ]
    texts = [func.coalesce(documents.c.date, ""), documents.c.source] if described else []
    found = _gathered(facts + texts).where(chosen, documents.c.page_count > 0)
    is_needed = documents.c.pk.in_(bindparam(None, needed, literal_execute=True))
    *numbered, dates, sources = _columns(db, found.where(own | is_needed))
    pks, firsts, lengths, passes = map(_numbers, numbered)

    by_pk = np.argsort(pks)
    holder_rows = by_pk[np.searchsorted(pks, holders, sorter=by_pk)]
    first_page = _numbers(first_pages)
    rows = _rows_of_pages(
        len(is_hit),
        np.concatenate([firsts, (firsts[holder_rows] + first_page - 1) * (firsts[holder_rows] > 0)]),
        np.concatenate([lengths, _numbers(last_pages) - first_page + 1]),
        # A page that is in any part passes only by a part.
        np.concatenate([passes * _BY_DOCUMENT, np.where(_numbers(part_passes), _BY_PART, _RULED_OUT)]),
    )
    document_rows = np.concatenate([np.arange(len(pks)), holder_rows])
    described_by = (
        _split(dates, len(pks)) + _split(part_dates, len(holders)),
        _split(sources, len(pks)),
        [""] * len(pks) + _split(names, len(holders)),
    )
    return Places(rows, pks[document_rows], document_rows, *(described_by if described else ([], [], [])))


def passing_pages(db: Db, is_hit: NDArray[np.bool_], filters: Filters) -> NDArray[np.bool_]:
    """By the filters that look at a page alone."""
    passes = np.ones(len(is_hit), bool)
    if conditions := filters.against_pages():
        found = select(func.aggregate_strings(cast(pages.c.pk, Text), ",")).where(or_(*conditions))
        if np.count_nonzero(is_hit) <= _FEW_HITS:
            found = found.where(pages.c.pk.in_(np.flatnonzero(is_hit).tolist()))
        passes[numbers(db.scalar(found))] = False
    return passes


def _rows_of_pages(size: int, firsts: Keys, lengths: Keys, layers: Keys) -> Keys:
    rows = np.full(size, -1)
    for layer in (_BY_DOCUMENT, _RULED_OUT, _BY_PART):
        its_rows = np.flatnonzero((layers == layer) & (firsts > 0))
        length = lengths[its_rows]
        row = np.repeat(its_rows, length)
        page_pks = np.repeat(firsts[its_rows] - np.cumsum(length) + length, length) + np.arange(len(row))
        is_held = page_pks < size
        rows[page_pks[is_held]] = -1 if layer == _RULED_OUT else row[is_held]
    return rows


def _holds_any(is_hit: NDArray[np.bool_]) -> ColumnElement[bool]:
    page_pks = np.flatnonzero(is_hit).tolist()
    return documents.c.pk.in_(select(pages.c.document_pk).where(pages.c.pk.in_(page_pks)))


def _flag(condition: ColumnElement[bool]) -> ColumnElement[int]:
    return case((condition, 1), else_=0)


def _gathered(columns: list[Any]) -> AnySelect:
    """A string for each column, which is many times as fast as a row for each place."""
    return select(*(func.aggregate_strings(cast(each, Text), _SEPARATOR) for each in columns))


def _columns(db: Db, found: AnySelect) -> list[str]:
    """Always six. The last two, of text, may not have been asked for."""
    return [column or "" for column in (*db.execute(found).one(), "", "")][:6]


def _numbers(listed: str) -> Keys:
    return numbers(listed.replace(_SEPARATOR, ","))


def _split(listed: str, count: int) -> list[str]:
    return listed.split(_SEPARATOR) if count else []
