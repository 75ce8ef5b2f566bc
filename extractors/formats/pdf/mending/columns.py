"""Puts columns of prose one after the other, where a file draws them line by line or the last one first.

A file that draws each column in its turn is believed: it knows better where an article goes on.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from extractors.formats.pdf.bidi import RIGHT_TO_LEFT
from extractors.formats.pdf.native.page import ERASED, TextPage
from extractors.formats.pdf.words import placed_words
from extractors.ocr.hyphens import LINE_END_HYPHEN
from extractors.text.layout import Word, in_rows

_LONG_LINE = re.compile(f"[\n{LINE_END_HYPHEN}]([^\r{LINE_END_HYPHEN}]{{24,}})")
_SAMPLES = 4
_FEWEST_LINES = 3
# In ems.
_NARROWEST_GUTTER = 0.8
_NARROWEST_COLUMN = 8
_HEAD_ROOM = 2.2
# In points: more than any indent.
_STRIDE = 100


class _Piece(NamedTuple):
    """What a line has in one column."""

    word: Word
    indexes: range


def order_columns(page: TextPage) -> None:
    if not _looks_disordered(page) or RIGHT_TO_LEFT.search(page.chars):
        return
    indexes_of = {piece.word: piece.indexes for piece in _pieces(page)}
    lines: dict[int, list[list[range]]] = {}
    for band in _bands(list(indexes_of)):
        columns = _columns(band)
        drawn = [[[indexes_of[word] for word in row] for row in column] for column in columns]
        if len(columns) > 1 and all(map(_is_prose, columns)) and _are_alike(columns) and _is_mixed(drawn):
            rows = [row for column in drawn for row in column]
            lines[min(indexes.start for row in rows for indexes in row)] = rows
    if lines:
        page.rearrange(list(_in_order(page, lines)))


def _looks_disordered(page: TextPage) -> bool:
    """A glance at a few lines spares most pages the rest."""
    chars = page.chars
    last = None
    for sample in range(_SAMPLES):
        if not (line := _LONG_LINE.search(chars, len(chars) * sample // _SAMPLES + len(chars) // 12)):
            break
        x, y = page.origin(line.start(1))
        if last and (x < last[0] - _STRIDE or (y > last[1] and x < last[0] + _STRIDE)):
            return True
        if _has_gutter(page, line):
            return True
        last = x, y
    return False


def _has_gutter(page: TextPage, line: re.Match[str]) -> bool:
    """Whether this line and the next two have a gap that ends at one place."""
    shared = _after_gaps(page, line)
    if shared and (len(shared) > 2 or sum(map(str.isalpha, line[1])) < 0.6 * len(line[1])):
        return False  # A row of a table.
    for _ in range(_FEWEST_LINES - 1):
        if not shared or not (following := _LONG_LINE.search(page.chars, line.end())):
            return False
        line = following
        shared = [x for x in _after_gaps(page, line) if any(abs(x - other) < 2 for other in shared)]
    return bool(shared)


def _after_gaps(page: TextPage, line: re.Match[str]) -> list[float]:
    start, stop = line.span(1)
    quarter = (stop - start) // 4
    return page.after_gaps(start + quarter, stop - quarter)


def _pieces(page: TextPage) -> list[_Piece]:
    pieces: list[_Piece] = []
    for indexes, word in placed_words(page):
        if pieces:
            last, taken = pieces[-1]
            gap = word.left - last.right
            if (
                -word.size < gap < _NARROWEST_GUTTER * word.size
                and abs(word.baseline - last.baseline) < last.size / 2
            ):
                text = f"{last.text} {word.text}"
                pieces[-1] = _Piece(
                    last._replace(text=text, right=word.right), range(taken.start, indexes.stop)
                )
                continue
        pieces.append(_Piece(word, indexes))
    return pieces


def _edges(pieces: list[Word]) -> list[float]:
    """Just left of where several long pieces start, away from the margin. The commonest comes first."""
    margin = min(piece.left for piece in pieces)
    starts = Counter(
        round(piece.left)
        for piece in pieces
        if min(piece.right - piece.left, piece.left - margin) > _NARROWEST_COLUMN * piece.size
    )
    return [left - 2 for left, count in starts.most_common(8) if count >= _FEWEST_LINES]


def _bands(pieces: list[Word]) -> Iterator[list[Word]]:
    """The stretches of the page between the lines that cross its gutter, less running heads and feet."""
    if not pieces or not (edges := _edges(pieces)):
        return
    gutter = min(edges, key=lambda edge: sum(piece.left < edge < piece.right for piece in pieces))
    for crosses, group in groupby(in_rows(pieces), lambda row: any(p.left < gutter < p.right for p in row)):
        rows = list(group)
        for end, inner in (0, 1), (-1, -2):
            if (
                len(rows) > 2
                and abs(rows[end][0].baseline - rows[inner][0].baseline) > _HEAD_ROOM * rows[inner][0].size
            ):
                del rows[end]
        if not crosses:
            yield [piece for row in rows for piece in row]


def _columns(band: list[Word]) -> list[list[list[Word]]]:
    """The lines of each."""
    gutters = sorted(edge for edge in _edges(band) if not any(p.left < edge < p.right for p in band))
    columns: list[list[Word]] = [[] for _ in range(len(gutters) + 1)]
    for piece in band:
        columns[bisect_right(gutters, piece.left)].append(piece)
    return [[sorted(row, key=lambda piece: piece.left) for row in in_rows(each)] for each in columns if each]


def _width(column: list[list[Word]]) -> float:
    return max(row[-1].right for row in column) - min(row[0].left for row in column)


def _is_prose(column: list[list[Word]]) -> bool:
    """The cells of a table seldom fill their lines, or run on from one to the next."""
    width = _width(column)
    full = sum(sum(piece.right - piece.left for piece in row) > 0.7 * width for row in column)
    running_on = sum(row[0].text[0].isalpha() and not row[0].text[0].isupper() for row in column[1:])
    return len(column) >= _FEWEST_LINES and full > 0.6 * len(column) and running_on >= 0.4 * len(column)


def _are_alike(columns: list[list[list[Word]]]) -> bool:
    widths = list(map(_width, columns))
    return min(widths) > 0.6 * max(widths)


def _is_mixed(columns: list[list[list[range]]]) -> bool:
    """Whether they are drawn by turns, from the right, or upwards."""
    starts = [[row[0].start for row in column] for column in columns]
    turns = [
        number for _, number in sorted((at, number) for number, each in enumerate(starts) for at in each)
    ]
    return (
        sum(first != second for first, second in pairwise(turns)) >= min(map(len, columns))
        or any(max(right) < min(left) for left, right in pairwise(starts))
        or any(sum(first > second for first, second in pairwise(each)) > len(each) / 3 for each in starts)
    )


def _in_order(page: TextPage, bands: dict[int, list[list[range]]]) -> Iterator[tuple[int, str]]:
    """Each character with its present index. A band's lines take the place of the first that is drawn."""
    chars = page.chars
    moved = {
        index
        for rows in bands.values()
        for row in rows
        for indexes in row
        for index in range(indexes.start, _end_of_blanks(chars, indexes.stop))
    }
    for place, char in enumerate(chars):
        if place in bands and place and chars[place - 1] == " ":
            yield from ((place, each) for each in "\r\n")
        for row in bands.get(place, ()):
            line = [
                each for indexes in row for each in (*((at, chars[at]) for at in indexes), (indexes[-1], " "))
            ]
            yield from _ended(line[:-1], chars[row[-1].stop : row[-1].stop + 1])
        if place not in moved:
            yield place, char


def _end_of_blanks(chars: str, index: int) -> int:
    while index < len(chars) and chars[index] in f" \r\n{ERASED}{LINE_END_HYPHEN}":
        index += 1
    return index


def _ended(line: list[tuple[int, str]], following: str) -> list[tuple[int, str]]:
    index, last = line[-1]
    if following == LINE_END_HYPHEN:
        return [*line, (index + 1, LINE_END_HYPHEN)]
    if last == "-" and len(line) > 1 and line[-2][1].isalpha():
        return [*line[:-1], (index, LINE_END_HYPHEN)]
    return [*line, (index, "\r"), (index, "\n")]
