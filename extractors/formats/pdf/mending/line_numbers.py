"""Takes out the numbers that run down the left margin of a pleading, a bill or a transcript.

A list or a table may be numbered in the same place, so the text beside them must show that they count lines.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from extractors.formats.pdf.native.page import ERASED, TextPage
from extractors.formats.pdf.words import placed_words
from extractors.ocr.hyphens import LINE_END_HYPHEN
from extractors.text.layout import Word, in_rows

_NUMBER = re.compile(r"\n *([0-9]{1,4})(?![^ \r])")
_FEWEST = 3
# Pleading paper has some 25 lines, whatever is written on them.
_FEWEST_PRINTED = 20
_LEAST_RUNNING_ON = 0.25


class _Number(NamedTuple):
    value: int
    # The digits.
    indexes: range


def erase_line_numbers(page: TextPage) -> None:
    for run in _runs(page):
        if _count_lines(page, run):
            for number in run:
                _erase(page, number.indexes)


def _runs(page: TextPage) -> Iterator[list[_Number]]:
    """Numbers at the starts of lines that count by ones or by fives."""
    text = "\n" + page.chars.replace(LINE_END_HYPHEN, "\n").replace(ERASED, " ")
    found = [
        _Number(int(each[1]), range(each.start(1) - 1, each.end(1) - 1)) for each in _NUMBER.finditer(text)
    ]
    if len(found) < _FEWEST:
        return
    for step in (1, 5):
        runs: list[list[_Number]] = []
        waiting: dict[int, list[_Number]] = {}
        for number in found:
            run = waiting.get(number.value)
            if run and _is_under(page, run[-1], number):
                del waiting[number.value]
                run.append(number)
            else:
                runs.append(run := [number])
            if len(run) >= len(waiting.get(number.value + step, ())):
                waiting[number.value + step] = run
        yield from (run for run in runs if len(run) >= _FEWEST and run[0].value % step == 0)


def _is_under(page: TextPage, above: _Number, number: _Number) -> bool:
    (x, y), (next_x, next_y) = page.origin(above.indexes[-1]), page.origin(number.indexes[-1])
    return next_y < y and abs(next_x - x) < 0.8 * page.font_size(number.indexes[-1])


def _count_lines(page: TextPage, run: list[_Number]) -> bool:
    heights = [page.origin(number.indexes.start)[1] for number in run]
    steps = [above - below for above, below in pairwise(heights)]
    usual = median(steps)
    if sum(abs(step - usual) < 0.1 * usual for step in steps) < 0.7 * len(steps):
        return False
    own = {number.indexes.start for number in run}
    beside = [
        word
        for indexes, word in placed_words(page)
        if indexes.start not in own and heights[-1] - 2 < word.baseline < heights[0] + 2
    ]
    edge = max(page.box(number.indexes[-1]).right for number in run)
    rows = [sorted(row, key=lambda word: word.left) for row in in_rows(beside)]
    if not rows or sum(row[0].left < edge for row in rows) > len(rows) / 10:
        return False
    counted = run[-1].value - run[0].value + 1
    if len(rows) > 2.2 * counted:
        return False
    heights.reverse()
    numbered = [place for place, row in enumerate(rows) if _is_at(row[0].baseline, heights)]
    running_on = sum(_runs_on(rows[place - 1], rows[place]) for place in numbered if place)
    if running_on >= max(_LEAST_RUNNING_ON * len(run), 2):
        return True
    is_printed = run[0].value == 1 and len(run) >= _FEWEST_PRINTED and sum(steps) > 0.6 * page.bounds.height
    return is_printed and (len(numbered) < 0.85 * len(run) or _is_ragged(rows))


def _is_at(baseline: float, heights: list[float]) -> bool:
    place = bisect_left(heights, baseline - 2)
    return place < len(heights) and heights[place] < baseline + 2


def _is_unbroken(row: list[Word]) -> bool:
    return all(second.left - first.right < 2 * first.size for first, second in pairwise(row))


def _runs_on(above: list[Word], row: list[Word]) -> bool:
    """Whether a sentence goes on from one line to the next."""
    is_broken_off = len(above) > 4 and above[-1].text[-1] not in ".;:"
    return is_broken_off and row[0].text[0].islower() and _is_unbroken(above[1:])


def _is_ragged(rows: list[list[Word]]) -> bool:
    """Whether the lines are indented in several ways, as no list is, and have no columns."""
    indents = Counter(round(row[0].left / (row[0].size or 1)) for row in rows)
    unbroken = sum(_is_unbroken(row) and not row[-1].text[-1].isdigit() for row in rows)
    return max(indents.values()) < 0.8 * len(rows) and unbroken > 0.6 * len(rows)


def _erase(page: TextPage, digits: range) -> None:
    """With the spaces around them, and the line if they have it to themselves."""
    chars = page.chars
    start, stop = len(chars[: digits.start].rstrip(" ")), len(chars) - len(chars[digits.stop :].lstrip(" "))
    page.erase(start, stop + 2 if chars.startswith("\r\n", stop) else stop)
