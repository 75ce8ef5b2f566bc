"""All the pages that a query finds among those that pass the filters."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import or_, select

from harvester.archive.db.catalog import Db
from harvester.archive.db.schema import documents, pages, part_facets, parts
from harvester.archive.records.filters import Filters
from harvester.archive.results.hit import Hit
from harvester.archive.results.placing import Places, passing_pages, places_of
from harvester.archive.results.snippets import Snippets
from harvester.archive.search.parsing import parse_query
from harvester.archive.search.query import Phrase, Word, excludes
from harvester.archive.search.scanning import Scan, Span, satisfies
from harvester.archive.search.scoring import Keys, Scorer, texts_of

# No page holds it.
_NOTHING = Phrase((Word("_", "exact"),))


class Search:
    def __init__(self, db: Db, typed: str, filters: Filters, *, described: bool = False) -> None:
        """A `Grouping` needs its places `described`."""
        self._described = described
        self.query = parse_query(typed)
        self._db = db
        self._filters = filters
        self._scorer = Scorer(db, self.query.root or _NOTHING)
        self._scores = self._scorer.scores(self._scorer.root)
        if self.query.root is None:
            self._scores = np.zeros_like(self._scores)
        # For pages that pass only in some stretches, such as one speaker's: those stretches.
        self._stretches: dict[int, list[Span]] = {}
        if filters != Filters():
            self._apply_filters()

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self._scores > 0))

    def ranked(self, limit: int | None = None) -> Keys:
        """The pages' keys, best first."""
        page_pks = np.flatnonzero(self._scores > 0)
        scores = self._scores[page_pks]
        if limit and limit < len(scores):
            page_pks = page_pks[scores >= np.sort(scores)[-limit]]
        return page_pks[np.argsort(-self._scores[page_pks], kind="stable")][:limit]

    def best(self, limit: int) -> list[Hit]:
        return list(self.hits(self.ranked(max(limit, 0)).tolist()).values())

    def hits(self, page_pks: list[int]) -> dict[int, Hit]:
        passages = self._scorer.best_passages(page_pks)
        snippets = Snippets(self._db, self._scorer, self._filters)
        found = (snippets.hit(pk, passages.get(pk, 0), self._stretches.get(pk)) for pk in page_pks)
        return {pk: hit for pk, hit in zip(page_pks, found, strict=True) if hit}

    def as_filters(self) -> Filters:
        """Its filters, which now pass only the documents that have a hit."""
        rows = self.places.rows[self._scores > 0]
        return replace(
            self._filters, document_pks=tuple(np.unique(self.places.document_pks[rows[rows >= 0]]).tolist())
        )

    @cached_property
    def places(self) -> Places:
        return places_of(self._db, self._scores > 0, self._filters, described=self._described)

    def _apply_filters(self) -> None:
        db, filters, root = self._db, self._filters, self._scorer.root
        candidates = scores = self._scores
        if filters.where and excludes(root):
            # A word that rules a page out may stand outside the stretches that count.
            candidates = self._scorer.scores(root, excluding=False)
        if not candidates.any():
            return
        is_candidate = (candidates > 0) & passing_pages(db, candidates > 0, filters)
        stretches = self._passing_stretches(is_candidate) if filters.where else {}
        holders = {document_pk for document_pk, _ in stretches.values()}
        self.places = places = places_of(db, is_candidate, filters, described=self._described, others=holders)
        self._scores = scores * is_candidate * (places.rows >= 0)
        if not stretches:
            return
        rows = dict(zip(places.document_pks.tolist(), places.document_rows.tolist(), strict=True))
        # The index cannot tell in which stretch of a page a word stands.
        for page_pk, text in texts_of(db, [pk for pk in stretches if places.rows[pk] < 0]):
            document_pk, spans = stretches[page_pk]
            if satisfies(root, [Scan(text[a:b], self._scorer.meanings) for a, b in spans]):
                self._scores[page_pk], self._stretches[page_pk] = candidates[page_pk], spans
                places.rows[page_pk] = rows[document_pk]

    def _passing_stretches(self, is_candidate: NDArray[np.bool_]) -> dict[int, tuple[int, list[Span]]]:
        """By the key of their page, with that of its document."""
        wanted = self._filters.wanted_facets().items()
        named = or_(*((part_facets.c.key == key) & part_facets.c.value.in_(values) for key, values in wanted))
        its_page = (pages.c.document_pk == parts.c.document_pk) & (pages.c.number == parts.c.first_page)
        found = (
            select(pages.c.pk, *parts.c["document_pk", "start", "stop"])
            .select_from(parts.join(documents).join(pages, its_page))
            .where(parts.c.pk.in_(select(part_facets.c.part_pk).where(named)), parts.c.start.is_not(None))
            .where(self._filters.on_records(), self._filters.on_parts())
        )
        stretches: dict[int, tuple[int, list[Span]]] = {}
        for page_pk, document_pk, start, stop in sorted(map(tuple, self._db.execute(found))):
            if is_candidate[page_pk]:
                stretches.setdefault(page_pk, (document_pk, []))[1].append((start, stop))
        return stretches
