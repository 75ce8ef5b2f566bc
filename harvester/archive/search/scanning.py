"""Finds a query's terms in a text, by reading it: for marks and snippets, and where the index cannot tell."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, count
from typing import TypeAlias

from harvester.archive.search.query import And, Node, Or, Phrase, Term, terms
from harvester.archive.search.vocabulary import Meanings
from harvester.archive.search.words import broken_words, pieces_of, spans_of, words_of

Span: TypeAlias = tuple[int, int]


class Scan:
    def __init__(self, text: str, meanings: Meanings) -> None:
        self._text = text
        self._meanings = meanings
        self._words = words_of(text)

    def holds(self, term: Term) -> bool:
        if any(self._matches(term)):
            return True
        return isinstance(term, Phrase) and any(self._starts(term, run) for run in self._pieces)

    def marks(self, root: Node) -> list[Span]:
        """In order, and none within another."""
        marks: list[Span] = []
        for start, stop in sorted(span for term in set(terms(root)) for span in self._spans(term)):
            if marks and start < marks[-1][1]:
                marks[-1] = marks[-1][0], max(stop, marks[-1][1])
            else:
                marks.append((start, stop))
        return marks

    @cached_property
    def _places(self) -> list[Span]:
        return spans_of(self._text)

    @cached_property
    def _pieces(self) -> list[list[str]]:
        return pieces_of(self._text)

    def _spans(self, term: Term) -> Iterator[Span]:
        for first, last in self._matches(term):
            yield self._places[first][0], self._places[last][1]
        if isinstance(term, Phrase) and any(self._starts(term, run) for run in self._pieces):
            for run in broken_words(self._text):
                for first in self._starts(term, [word for word, _, _ in run]):
                    yield run[first][1], run[first + len(term.words) - 1][2]

    def _matches(self, term: Term) -> Iterator[tuple[int, int]]:
        """The numbers of the first and the last word of each. A `Near` has one for each side."""
        if isinstance(term, Phrase):
            yield from ((start, start + len(term.words) - 1) for start in self._starts(term, self._words))
            return
        sides = [(phrase, self._starts(phrase, self._words)) for phrase in (term.left, term.right)]
        for (phrase, starts), (other, its_starts) in (sides, sides[::-1]):
            for start in starts:
                after, before = start + len(phrase.words), start - len(other.words) - term.distance + 1
                if any(_has_within(its_starts, least, term.distance) for least in (after, before)):
                    yield start, after - 1

    def _starts(self, phrase: Phrase, run: list[str]) -> list[int]:
        first, *others = (self._meanings[word] for word in phrase.words)
        starts = list(compress(count(), map(first.__contains__, run)))
        for step, meanings in enumerate(others, 1):
            starts = [place for place in starts if place + step < len(run) and run[place + step] in meanings]
        return starts


def satisfies(node: Node, scans: Sequence[Scan]) -> bool:
    """Whether these texts, taken together, are a hit."""
    if isinstance(node, Or):
        return any(satisfies(each, scans) for each in node.choices)
    if isinstance(node, And):
        is_wanted = all(satisfies(each, scans) for each in node.wanted)
        return is_wanted and not any(satisfies(each, scans) for each in node.unwanted)
    return any(scan.holds(node) for scan in scans)


def _has_within(places: list[int], least: int, length: int) -> bool:
    return bisect_left(places, least) < bisect_left(places, least + length)
