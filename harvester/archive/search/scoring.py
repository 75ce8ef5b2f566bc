"""Works out a query for all pages at once. Only its terms go to the database, so both give the same."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import func, select

from harvester.archive.db.catalog import Db, batches
from harvester.archive.db.schema import pages
from harvester.archive.search.cells import hidden_passages
from harvester.archive.search.indexes import index_of
from harvester.archive.search.passages import PAGE_BITS, passage_span, worth
from harvester.archive.search.query import And, Near, Node, Or, Phrase, Term, Word, terms, words_in
from harvester.archive.search.scanning import Scan
from harvester.archive.search.stems import stems_of
from harvester.archive.search.vocabulary import meanings_in
from harvester.errors import UsageError

Keys: TypeAlias = NDArray[np.int64]
# By the key of each page. Those that are no hit have 0.
Scores: TypeAlias = NDArray[np.float32]

_PAGE = (1 << PAGE_BITS) - 1
_MOST_READ, _READ_AT_A_TIME = 5000, 200
# A term is as dense on a page as the scarcer of its two longest words. A common one goes by the longest.
_WEIGHED_WORDS, _SHORT_WORD, _WEIGHED_STEMS, _COMMON = 2, 3, 4, 10_000
_LEAST_WORTH, _USUAL_WORTH = worth(0), 0.5


class Scorer:
    def __init__(self, db: Db, root: Node) -> None:
        self.root = root
        self.meanings = meanings_in(db, root)
        self.hidden = hidden_passages(db)
        self._db = db
        self._index = index_of(db)
        first, last = (db.scalar(select(end(pages.c.pk))) or 0 for end in (func.min, func.max))
        self._size, self._page_count = last + 1, last - first + 1
        self._weights: dict[str, list[tuple[int, Keys]]] = {}
        self._keys: dict[Term, Keys] = {}

    def scores(self, node: Node, *, excluding: bool = True) -> Scores:
        """Without `excluding`, a NOT rules nothing out."""
        if not isinstance(node, And | Or):
            return self._of_term(node)
        total = self._nothing()
        if isinstance(node, Or):
            for choice in node.choices:
                total += self.scores(choice, excluding=excluding)
            return total
        is_hit = np.ones(self._size, bool)
        for wanted in node.wanted:
            if is_hit.any():
                scores = self.scores(wanted, excluding=excluding)
                total += scores
                is_hit &= scores > 0
        for unwanted in node.unwanted if excluding and is_hit.any() else ():
            is_hit &= self.scores(unwanted) == 0
        return total * is_hit

    def best_passages(self, page_pks: list[int]) -> dict[int, int]:
        """For each of these pages, the number of the first passage that has the most of the terms."""
        counts: Counter[int] = Counter()
        is_asked = np.zeros(self._size, bool)
        is_asked[page_pks] = True
        for term in set(terms(self.root)) & self._keys.keys():
            keys = self._keys[term]
            counts.update(set(keys[is_asked[keys & _PAGE]].tolist()))
        worst_first = sorted(counts, key=lambda key: (counts[key], -key))
        return {key & _PAGE: key >> PAGE_BITS for key in worst_first}

    def _of_term(self, term: Term) -> Scores:
        found = self._nothing()
        found[self._holding(term) & _PAGE] = 1
        if count := np.count_nonzero(found):
            words = sorted(words_in(term), key=lambda word: -len(word.text))
            weighed = [word for word in words if len(word.text) > _SHORT_WORD or len(words) == 1]
            densities = [self._density(word) for word in weighed[: 1 if count > _COMMON else _WEIGHED_WORDS]]
            found *= np.minimum.reduce(densities) if densities else _USUAL_WORTH
            found *= math.log(1 + (self._page_count - count + 0.5) / (count + 0.5))
        return found

    def _holding(self, term: Term) -> Keys:
        if term not in self._keys:
            if isinstance(term, Phrase) and [word.kind for word in term.words] == ["forms"]:
                (stem,) = stems_of([term.words[0].text])
                keys = np.concatenate([self._parse(""), *(keys for _, keys in self._weighted(stem))])
            elif not self._index.can_tell(term, self.meanings):
                each_word = (self._indexed(Phrase((word,))) for word in set(words_in(term)))
                keys = self._read(term, reduce(np.intersect1d, each_word))
            elif self._may_overlap(term):
                keys = self._read(term, self._indexed(term))
            else:
                keys = self._indexed(term)
            self._keys[term] = keys
        return self._keys[term]

    def _indexed(self, term: Term) -> Keys:
        return self._parse(",".join(filter(None, self._index.holding(self._db, term, self.meanings))))

    def _may_overlap(self, term: Term) -> bool:
        """In `tax /5 tax`, the index may take one word for both."""
        return isinstance(term, Near) and any(
            self.meanings[left] & self.meanings[right]
            for left in term.left.words
            for right in term.right.words
        )

    def _read(self, term: Term, keys: Keys) -> Keys:
        """Of these passages, the first of each page whose text holds the term."""
        by_page: dict[int, list[int]] = {}
        for key in np.unique(keys).tolist():
            by_page.setdefault(key & _PAGE, []).append(key)
        if len(by_page) > _MOST_READ:
            words = " ".join(word.text for word in words_in(term))
            raise UsageError(
                f"The query is too broad: “{words}” would mean reading {len(by_page):,} pages. "
                "Put its words in quotes, or choose rarer ones."
            )
        found = []
        for page_pk, text in texts_of(self._db, by_page):
            for key in by_page[page_pk]:
                if Scan(text[slice(*passage_span(key >> PAGE_BITS))], self.meanings).holds(term):
                    found.append(key)
                    break
        return np.array(found, np.int64)

    def _density(self, word: Word) -> Scores:
        density = np.full(self._size, _LEAST_WORTH, np.float32)
        stems = Counter(stems_of(sorted(self.meanings[word])))
        levels = [level for stem, _ in stems.most_common(_WEIGHED_STEMS) for level in self._weighted(stem)]
        for level, keys in sorted(levels, key=lambda each: each[0]):
            density[keys & _PAGE] = worth(level)
        return density

    def _weighted(self, stem: str) -> list[tuple[int, Keys]]:
        if stem not in self._weights:
            found = self._index.weighted(self._db, stem)
            self._weights[stem] = [(level, self._parse(keys)) for level, keys in found]
        return self._weights[stem]

    def _parse(self, listed: str) -> Keys:
        """A damaged index may name pages that are gone."""
        keys = numbers(listed)
        if self.hidden:
            keys = keys[~np.isin(keys >> PAGE_BITS, self.hidden)]
        return keys[keys & _PAGE < self._size]

    def _nothing(self) -> Scores:
        return np.zeros(self._size, np.float32)


def numbers(listed: str | None) -> Keys:
    return np.fromstring(listed or "", np.int64, sep=",")


def texts_of(db: Db, page_pks: Iterable[int]) -> Iterator[tuple[int, str]]:
    for some in batches(page_pks, _READ_AT_A_TIME):
        yield from db.execute(select(*pages.c["pk", "text"]).where(pages.c.pk.in_(some)))
