"""A search's pages by the document or the case that they are in, and counted by year, source and metadata."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from sqlalchemy import select, union

from harvester.archive.db.catalog import Db
from harvester.archive.db.schema import documents, facets
from harvester.archive.results.hit import Hit
from harvester.archive.results.search import Search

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
        self._numbers: dict[tuple[int, str], int] = {}
        keys = zip(places.document_pks.tolist(), places.names, strict=False)
        of_row = np.array([self._numbers.setdefault(key, len(self._numbers)) for key in keys], np.int64)
        self._groups = of_row[self._rows]
        # The place in the ranking of each group's best page.
        self._leaders: list[int] = np.sort(np.unique(self._groups, return_index=True)[1]).tolist()
        if order != "relevance":
            dates = {leader: places.dates[self._rows[leader]] for leader in self._leaders}
            self._leaders.sort(key=dates.__getitem__, reverse=order == "newest")
            self._leaders.sort(key=lambda leader: not dates[leader])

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
        page_pks = np.sort(self._page_pks[self._groups == self._numbers.get((document_pk or 0, name), -1)])
        hits = self._search.hits(page_pks[offset : offset + limit].tolist())
        return [Group(name, 1, [hit]) for hit in hits.values()]

    def by_year(self) -> Counter[str]:
        return self._counted([date[:4] for date in self._places.dates])

    def by_source(self) -> Counter[str]:
        return self._counted(self._places.sources)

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

    def _counted(self, values: Sequence[str]) -> Counter[str]:
        counts: Counter[str] = Counter()
        for value, count in zip(values, self._hits_in.tolist(), strict=False):
            if value and count:
                counts[value] += count
        return counts
