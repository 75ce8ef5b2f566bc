"""A search's pages by the document or the case that they are in, and counted by year, source and metadata."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from sqlalchemy import select, union

from harvester.archive.db.catalog import Db
from harvester.archive.db.schema import documents, facets
from harvester.archive.results.hit import Hit
from harvester.archive.results.search import Search
from harvester.archive.search.scoring import Keys

Order = Literal["relevance", "newest", "oldest"]

_PAGES_SHOWN = 3


@dataclass(frozen=True, slots=True)
class Group:
    # That of the part, or empty for a document.
    name: str
    page_count: int
    # The best few, best first.
    hits: list[Hit]


class Grouping:
    def __init__(self, db: Db, search: Search, order: Order) -> None:
        self._db = db
        self._search = search
        self._places = places = search.places
        ranked = search.ranked()
        self._page_pks = ranked[places.rows[ranked] >= 0]
        self._rows = places.rows[self._page_pks]
        self._hits_in = np.bincount(self._rows, minlength=len(places.document_pks))
        self._names, name_of_row = _numbered(places.names)
        keys = places.document_pks * len(self._names) + name_of_row
        self._keys, group_of_row = np.unique(keys, return_inverse=True)
        self._groups = group_of_row[self._rows]
        self._dates, self._date_of_row = _numbered(places.dates, in_order=True)
        # The place in the ranking of each group's best page.
        best = np.full(len(self._keys), len(self._groups))
        np.minimum.at(best, self._groups, np.arange(len(self._groups)))
        self._leaders = np.sort(best[best < len(self._groups)])
        if order != "relevance":
            dates = self._date_of_row[self._rows[self._leaders]]
            is_undated = dates == self._dates.get("", -1)
            self._leaders = self._leaders[np.lexsort((-dates if order == "newest" else dates, is_undated))]

    def groups(self, limit: int, offset: int) -> list[Group]:
        leaders = self._leaders[offset : offset + limit]
        members = [self._page_pks[self._groups == self._groups[leader]] for leader in leaders]
        shown = [page_pks[:_PAGES_SHOWN].tolist() for page_pks in members]
        hits = self._search.hits([pk for page_pks in shown for pk in page_pks])
        return [
            Group(self._places.names[self._rows[leader]], len(page_pks), [hits[pk] for pk in best])
            for leader, page_pks, best in zip(leaders, members, shown, strict=True)
        ]

    def within(self, record_id: str, name: str, limit: int, offset: int) -> list[Group]:
        """One group's pages in their own order, each by itself."""
        document_pk = self._db.scalar(select(documents.c.pk).where(documents.c.id == record_id))
        if document_pk is None or name not in self._names:
            return []
        is_meant = self._keys == document_pk * len(self._names) + self._names[name]
        page_pks = np.sort(self._page_pks[is_meant[self._groups]])
        hits = self._search.hits(page_pks[offset : offset + limit].tolist())
        return [Group(name, 1, [hit]) for hit in hits.values()]

    def by_year(self) -> Counter[str]:
        years: Counter[str] = Counter()
        for date, count in self._counted(self._dates, self._date_of_row).items():
            years[date[:4]] += count
        return years

    def by_source(self) -> Counter[str]:
        sources, of_document = _numbered(self._places.sources)
        return self._counted(sources, of_document[self._places.document_rows])

    def by_metadata(self, key: str) -> Counter[str]:
        """A member has its own values and those of its top-level document."""
        in_document = np.bincount(self._places.document_pks, self._hits_in).astype(int).tolist()
        own = select(facets.c.document_pk, facets.c.value).where(facets.c.key == key)
        inherited = select(documents.c.pk, facets.c.value).where(facets.c.key == key)
        counts: Counter[str] = Counter()
        for pk, value in self._db.execute(
            union(own, inherited.where(documents.c.root_pk == facets.c.document_pk))
        ):
            counts[value] += in_document[pk] if pk < len(in_document) else 0
        return +counts

    def _counted(self, values: Iterable[str], of_row: Keys) -> Counter[str]:
        counts = np.bincount(of_row, self._hits_in).astype(int).tolist()
        return +Counter({value: count for value, count in sorted(zip(values, counts, strict=True)) if value})


def _numbered(values: list[str], *, in_order: bool = False) -> tuple[dict[str, int], Keys]:
    """A number for each distinct value, and those of all the values."""
    distinct = dict.fromkeys(values)
    numbers = dict(zip(sorted(distinct) if in_order else distinct, range(len(distinct)), strict=True))
    return numbers, np.fromiter(map(numbers.__getitem__, values), np.int64, len(values))
