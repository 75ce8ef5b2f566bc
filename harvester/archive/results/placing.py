"""Where hits lie: in which document and which part, and whether that passes the filters."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Text, case, cast, func, select, true

from harvester.archive.db.catalog import AnySelect, Db
from harvester.archive.db.schema import documents, pages, parts
from harvester.archive.records.filters import Filters
from harvester.archive.search.scoring import Keys, numbers

# With more hits than this, going through all documents is faster than looking up those of the hits.
_FEW_HITS = 2000
_SEPARATOR = "\x1f"


@dataclass(frozen=True, slots=True)
class Places:
    """Documents and their parts, as columns. A place's pages have consecutive keys."""

    # For each page's key, the row of the place that it passes by. -1 if it does not pass.
    rows: Keys
    document_pks: Keys
    dates: list[str]
    sources: list[str]
    # Empty for a document.
    names: list[str]


def places_of(db: Db, is_hit: NDArray[np.bool_], filters: Filters) -> Places:
    chosen = filters.on_records() & _of_hits(is_hit)
    of_documents = _facts(documents.c.date, filters.on_own_facts(), "", 1, documents.c.page_count)
    date = func.coalesce(parts.c.date, documents.c.date)
    of_parts = _facts(date, filters.on_parts(), parts.c.name, parts.c.first_page, parts.c.last_page)
    of_parts = of_parts.join_from(documents, parts).where(parts.c.start.is_(None))
    own = _columns(db, of_documents.where(chosen))
    columns = [own, _columns(db, of_parts.where(chosen))]
    firsts, lengths, passes, document_pks, dates, sources, names = (
        _SEPARATOR.join(each[place] for each in columns if each[0]) for place in range(len(own))
    )
    first, length, passing = (_numbers(each) for each in (firsts, lengths, passes))
    is_part = np.arange(len(first)) >= len(_numbers(own[0]))
    rows = np.full(len(is_hit), -1)
    # A page that is in any part passes only by a part. Later layers cover earlier ones.
    for layer in (~is_part & (passing > 0), is_part & (passing == 0), is_part & (passing > 0)):
        its_rows = np.flatnonzero(layer & (first > 0))
        row = np.repeat(its_rows, length[its_rows])
        starts = np.repeat(np.cumsum(length[its_rows]) - length[its_rows], length[its_rows])
        page_pks = first[row] + np.arange(len(row)) - starts
        is_held = page_pks < len(rows)
        rows[page_pks[is_held]] = np.where(passing[row] > 0, row, -1)[is_held]
    texts = (each.split(_SEPARATOR) for each in (dates, sources, names))
    return Places(rows, _numbers(document_pks), *texts)


def passing_pages(db: Db, is_hit: NDArray[np.bool_], filters: Filters) -> NDArray[np.bool_]:
    """By the filters that look at a page alone."""
    passes = np.ones(len(is_hit), bool)
    if (condition := filters.on_pages_alone()) is not true():
        found = select(func.aggregate_strings(cast(pages.c.pk, Text), ",")).where(~condition)
        if filters.of_subjects:
            found = found.join_from(pages, documents)
        if np.count_nonzero(is_hit) <= _FEW_HITS:
            found = found.where(pages.c.pk.in_(np.flatnonzero(is_hit).tolist()))
        passes[numbers(db.scalar(found))] = False
    return passes


def _of_hits(is_hit: NDArray[np.bool_]) -> ColumnElement[bool]:
    if np.count_nonzero(is_hit) > _FEW_HITS:
        return documents.c.page_count > 0
    return documents.c.pk.in_(
        select(pages.c.document_pk).where(pages.c.pk.in_(np.flatnonzero(is_hit).tolist()))
    )


def _facts(date: Any, passes: ColumnElement[bool], name: Any, first_page: Any, last_page: Any) -> AnySelect:
    first_pk = select(pages.c.pk).where(pages.c.document_pk == documents.c.pk, pages.c.number == first_page)
    facts = (
        func.coalesce(first_pk.correlate_except(pages).scalar_subquery(), 0),
        last_page - first_page + 1,
        case((passes, 1), else_=0),
        documents.c.pk,
        func.coalesce(date, ""),
        documents.c.source,
        name,
    )
    return select(*(func.aggregate_strings(cast(each, Text), _SEPARATOR) for each in facts))


def _columns(db: Db, found: AnySelect) -> list[str]:
    return [column or "" for column in db.execute(found).one()]


def _numbers(listed: str) -> Keys:
    return numbers(listed.replace(_SEPARATOR, ","))
