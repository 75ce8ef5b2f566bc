"""Finds a query's terms in a text, by reading it: for marks and snippets, and where the index cannot tell."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import TypeAlias

from harvester.archive.search.query import And, Near, Node, Or, Phrase, Term, terms
from harvester.archive.search.vocabulary import Meanings
from harvester.archive.search.words import broken_words, placed_words

Span: TypeAlias = tuple[int, int]
_Placed: TypeAlias = list[tuple[str, int, int]]


class Scan:
    def __init__(self, text: str, meanings: Meanings) -> None:
        self._meanings = meanings
        self._words = list(placed_words(text))
        self._pieces = list(broken_words(text))

    def spans(self, term: Term) -> list[Span]:
        if isinstance(term, Near):
            return self._near(term)
        runs = (self._words, *self._pieces)
        return [_span(run, start, term) for run in runs for start in self._starts(term, run)]

    def marks(self, root: Node) -> list[Span]:
        """In order, and none within another."""
        marks: list[Span] = []
        for start, stop in sorted(span for term in set(terms(root)) for span in self.spans(term)):
            if marks and start < marks[-1][1]:
                marks[-1] = marks[-1][0], max(stop, marks[-1][1])
            else:
                marks.append((start, stop))
        return marks

    def _starts(self, phrase: Phrase, run: _Placed) -> list[int]:
        first, *others = (self._meanings[word] for word in phrase.words)
        starts = [place for place in range(len(run) - len(others)) if run[place][0] in first]
        for step, meanings in enumerate(others, 1):
            starts = [place for place in starts if run[place + step][0] in meanings]
        return starts

    def _near(self, near: Near) -> list[Span]:
        sides = [(phrase, self._starts(phrase, self._words)) for phrase in (near.left, near.right)]
        spans = []
        for (phrase, starts), (other, its_starts) in (sides, sides[::-1]):
            for start in starts:
                after, before = start + len(phrase.words), start - len(other.words) - near.distance + 1
                if any(_has_within(its_starts, least, near.distance) for least in (after, before)):
                    spans.append(_span(self._words, start, phrase))
        return spans


def satisfies(node: Node, scans: Iterable[Scan]) -> bool:
    """Whether these texts, taken together, are a hit."""
    scans = list(scans)
    if isinstance(node, Or):
        return any(satisfies(each, scans) for each in node.choices)
    if isinstance(node, And):
        is_wanted = all(satisfies(each, scans) for each in node.wanted)
        return is_wanted and not any(satisfies(each, scans) for each in node.unwanted)
    return any(scan.spans(node) for scan in scans)


def _span(run: _Placed, start: int, phrase: Phrase) -> Span:
    return run[start][1], run[start + len(phrase.words) - 1][2]


def _has_within(places: list[int], least: int, count: int) -> bool:
    return bisect_left(places, least) < bisect_left(places, least + count)
