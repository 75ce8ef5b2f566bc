"""The rows of the index. A long page has several, so that no step needs all its words at once."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice

from harvester.archive.search.cells import lines_of
from harvester.archive.search.query import REACH
from harvester.archive.search.stems import stems_of
from harvester.archive.search.words import EDGE, pieces_of, placed_words, words_of

# Passage n of a page starts with the first word after n times this many characters.
CHARACTERS = 16_000
# A passage ends with the word that it is in, and a phrase that starts there may run on.
_SLACK = 4000
# A passage's key is its page's, with its own number above these bits. Most keys so stay small and dense.
PAGE_BITS = 40
# It is no word.
STOP = "_"

# BM25's constants. What a stem is worth to a passage is worked out when it is indexed, and kept as one of a
# few levels. So ranking every hit costs no more than listing them.
_K1, _B, _USUAL_WORDS = 1.2, 0.75, 400
LEVELS = range(32)
_LEVELS_TO_DOUBLE, _LEVEL_OF_HALF_WORTH = 3, 9
_HEADING_COUNTS = 2


@dataclass(frozen=True, slots=True)
class Passage:
    key: int
    # Its own, and then as many of those that follow as a phrase can reach.
    words: list[str]
    # Lines of metadata, and the pieces of broken words. No phrase runs past the STOP between two.
    extra: list[str]
    # A `weight_term` for each stem.
    weights: list[str]


def passages_of(page_pk: int, text: str, heading: str) -> Iterator[Passage]:
    """The first is there even if it has no words."""
    start, headed = 0, [(number, words_of(line)) for number, line in lines_of(heading)]
    for number in range(len(text) // CHARACTERS + 1):
        stop = _edge(text, max((number + 1) * CHARACTERS, start))
        own, start = text[start:stop], stop
        words = words_of(own)
        if number and not words:
            continue
        lines = [line for its_number, line in headed if its_number == number]
        pieces = pieces_of(own)
        counts = Counter(stems_of([*words, *chain(*lines * _HEADING_COUNTS, *pieces)]))
        following = [word for word, _, _ in islice(placed_words(text, stop), REACH)]
        extra = [word for run in (*lines, *pieces) for word in (*run, STOP)]
        yield Passage(number << PAGE_BITS | page_pk, words + following, extra, _weights(counts, len(words)))
    for number, cell in headed:
        if number:
            weights = _weights(Counter(stems_of(cell * _HEADING_COUNTS)), _USUAL_WORDS)
            yield Passage(number << PAGE_BITS | page_pk, [], cell, weights)


def passage_span(number: int) -> tuple[int, int]:
    """Where in its page's text to look for what a passage holds."""
    return number * CHARACTERS, (number + 1) * CHARACTERS + _SLACK


def weight_term(stem: str, level: int) -> str:
    """No word has a `_` in it."""
    return f"_{stem}_{level}"


def worth(level: int) -> float:
    """From 0 to 1."""
    return float(1 / (1 + 2 ** ((_LEVEL_OF_HALF_WORTH - level) / _LEVELS_TO_DOUBLE)))


def _edge(text: str, place: int) -> int:
    edge = EDGE.search(text, place)
    return edge.start() if edge else len(text)


def _weights(counts: Counter[str], length: int) -> list[str]:
    endings = {count: weight_term("", _level(count, length))[1:] for count in set(counts.values())}
    return [f"_{stem}{endings[count]}" for stem, count in counts.items()]


@lru_cache(maxsize=2**14)
def _level(count: int, length: int) -> int:
    density = count / (_K1 * (1 - _B + _B * length / _USUAL_WORDS))
    level = round(_LEVELS_TO_DOUBLE * math.log2(density)) + _LEVEL_OF_HALF_WORTH
    return min(max(level, LEVELS[0]), LEVELS[-1])
