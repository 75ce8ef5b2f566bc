"""Finds columns by the gaps that lines have in common."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from statistics import median

from extractors.tables.phrases import Line, Phrase

Stretch = tuple[float, float]

# In points: edges this close are in line.
_IN_LINE = 1.5


def column_borders(lines: Sequence[Line]) -> list[float]:
    """The fewest borders that part the phrases of each line. Each parts more phrases than it cuts."""
    texts = [(phrase.left, phrase.right) for line in lines for phrase in line.phrases]
    gaps = [(a.right, b.left) for line in lines for a, b in pairwise(line.phrases) if a.right < b.left]
    edges = sorted({edge for stretch in texts for edge in stretch})
    cut = _depths(texts, edges)
    borders = []
    while gaps:
        parted = _depths(gaps, edges)
        worth = [
            (parts - 2 * cuts, right - left, (left + right) / 2)
            for parts, cuts, (left, right) in zip(parted, cut, pairwise(edges), strict=False)
            if parts > cuts
        ]
        if not worth:
            break
        border = max(worth)[2]
        borders.append(border)
        gaps = [(left, right) for left, right in gaps if not left < border < right]
    return sorted(borders)


def set_in_columns(lines: Sequence[Line], borders: Sequence[float]) -> list[Stretch]:
    """Tells each phrase its columns, and returns how far the text of each column reaches."""
    members: list[list[Phrase]] = [[] for _ in range(len(borders) + 1)]
    for line in lines:
        for phrase in line.phrases:
            phrase.columns = _columns_of(phrase, borders)
            if len(phrase.columns) == 1:
                members[phrase.columns.start].append(phrase)
    limits = [min(line.left for line in lines), *borders, max(line.right for line in lines)]
    usual = [_usual_places(phrases) for phrases in members]
    extents = [
        (min(each.left for each in phrases), max(each.right for each in phrases)) if phrases else whole
        for phrases, whole in zip(members, pairwise(limits), strict=True)
    ]
    for line in lines:
        parts = [part for phrase in line.phrases for part in _parts(phrase, borders, usual, extents)]
        line.phrases = list(_one_to_a_column(parts))
    return extents


def _depths(stretches: list[Stretch], edges: list[float]) -> list[int]:
    """How many of them lie over the space after each edge."""
    steps = [0] * len(edges)
    for left, right in stretches:
        steps[bisect_left(edges, left)] += 1
        steps[bisect_left(edges, right)] -= 1
    return list(accumulate(steps))


def _columns_of(phrase: Phrase, borders: Sequence[float]) -> range:
    first = bisect_right(borders, phrase.left)
    return range(first, max(bisect_left(borders, phrase.right), first) + 1)


def _places(phrase: Phrase) -> tuple[float, ...]:
    return phrase.left, phrase.centre, phrase.right


def _usual_places(phrases: list[Phrase]) -> tuple[float, ...]:
    return tuple(map(median, zip(*map(_places, phrases), strict=True)))


def _parts(
    phrase: Phrase, borders: Sequence[float], usual: list[tuple[float, ...]], extents: list[Stretch]
) -> list[Phrase]:
    """A phrase across a border spans columns, or is the crowded cells of several, or merely juts out."""
    if len(phrase.columns) == 1:
        return [phrase]
    by_column: dict[int, Phrase] = {}
    for word in phrase.words:
        column = bisect_right(borders, (word.left + word.right) / 2)
        by_column.setdefault(column, Phrase([], range(column, column + 1))).words.append(word)
    # The more parts are in line with their columns, the less can it be chance. But over narrow columns,
    # any word of a sentence is near to one.
    is_sentence = phrase.text[0].isupper() and sum(word.text[0].islower() for word in phrase.words) > 2
    slack = _IN_LINE if len(by_column) < 4 or is_sentence else 0.7 * phrase.words[0].size
    if len(by_column) > 1 and all(
        any(abs(a - b) <= slack for a, b in zip(_places(part), usual[column], strict=False))
        for column, part in by_column.items()
    ):
        return list(by_column.values())
    reached = [
        column
        for column in phrase.columns
        if phrase.left < extents[column][1] and phrase.right > extents[column][0]
    ]
    if reached:
        phrase.columns = range(reached[0], reached[-1] + 1)
    return [phrase]


def _one_to_a_column(phrases: list[Phrase]) -> Iterator[Phrase]:
    last = phrases[0]
    for phrase in phrases[1:]:
        if phrase.columns.start < last.columns.stop:
            stop = max(last.columns.stop, phrase.columns.stop)
            last = Phrase(last.words + phrase.words, range(last.columns.start, stop))
        else:
            yield last
            last = phrase
    yield last
