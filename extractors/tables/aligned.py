"""Tables whose columns show only in how their words line up."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean

from extractors.tables.columns import Stretch, column_borders, set_in_columns
from extractors.tables.heads import head_cells, head_length
from extractors.tables.model import Area, Cell, Drawing, Grid, Rule
from extractors.tables.phrases import Line, Phrase
from extractors.tables.regions import regions
from extractors.tables.rows import is_stack, rows_of
from extractors.tables.ruled import is_chart
from extractors.tables.rules import TYPED_RULE
from extractors.text.layout import Word

LEADER = re.compile(r"[.·]{4,}|…{2,}")
_LIST_MARK = re.compile(
    r"\W{1,3}|\(?(?:\d{1,3}(?:\.\d+)*|[A-Za-z]|[ivxIVX]+)[.)]|\(?[a-z]|\d+(?:\.\d+){2,}|\[\w+\]"
)
_PAGE_NUMBER = re.compile(r"\d{1,4}|[ivxlc]+|[A-Z]?\d*-\d+")


def aligned_tables(words: Sequence[Word], drawing: Drawing) -> list[Grid]:
    fillers = set(_fillers(words))
    grids = []
    for lines in regions([word for word in words if word not in fillers], drawing):
        if grid := _table(lines, drawing):
            left, bottom, right, top = Area.around(grid.words)
            grid.fillers = [
                word
                for word in fillers
                if word.right > left and word.left < right and bottom - 1 < word.baseline < top
            ]
            fillers.difference_update(grid.fillers)
            grids.append(grid)
    return grids


def _fillers(words: Sequence[Word]) -> Iterator[Word]:
    dots: list[Word] = []
    for word in words:
        if word.text == "." and (not dots or 0 <= word.left - dots[-1].right < word.size):
            dots.append(word)
            continue
        yield from dots if len(dots) > 3 else ()
        dots = []
        if LEADER.fullmatch(word.text) or TYPED_RULE.fullmatch(word.text):
            yield word


def _table(lines: list[Line], drawing: Drawing) -> Grid | None:
    lines = _trimmed(lines, drawing.level)
    if len(lines) < 2 or not (borders := column_borders(lines)):
        return None
    area = Area.around([word for line in lines for word in line.words])
    if is_chart(area, drawing):
        return None
    extents = set_in_columns(lines, borders)
    rules = [rule for rule in drawing.level if rule.start < area.right and rule.end > area.left]
    across = _across(rules, lines)
    ruled_off = [False, *(any(b.middle < y < a.middle for y in across) for a, b in pairwise(lines))]
    head = head_length(lines, ruled_off)
    cells = head_cells(lines[:head], extents, rules)
    first = max((cell.rows.stop for cell in cells), default=0)
    body = [
        _cells(row, place) for place, row in enumerate(_body(lines[head:], ruled_off[head:], extents), first)
    ]
    reach = 2 * lines[0].size
    is_ruled = sum(area.bottom - reach < y < area.top + reach for y in across) > 1 and any(ruled_off)
    if not _is_table(body, len(extents), is_ruled, has_head=bool(head)):
        return None
    return Grid.of([*cells, *(cell for row in body for cell in row)])


def _across(rules: Sequence[Rule], lines: Sequence[Line]) -> list[float]:
    """The heights at which rules, in one piece or several, run across the table."""
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    lengths: dict[int, float] = {}
    for rule in rules:
        length = max(min(rule.end, right) - max(rule.start, left), 0)
        lengths[round(rule.at)] = lengths.get(round(rule.at), 0) + length
    return [height for height, length in lengths.items() if length > 0.88 * (right - left)]


def _trimmed(lines: list[Line], rules: Sequence[Rule]) -> list[Line]:
    """Without the titles and notes at either end."""
    parted = [place for place, line in enumerate(lines) if len(line.phrases) > 1]
    start, stop = parted[0], parted[-1] + 1
    core = lines[start:stop]
    across = _across(rules, core)
    borders = column_borders(core)
    if not borders:
        return []

    def is_ruled_off(place: int) -> bool:
        return any(lines[place].middle < y < lines[place - 1].middle for y in across)

    def is_close(place: int, ems: float) -> bool:
        return lines[place - 1].baseline - lines[place].baseline < ems * lines[place].size

    # Notes under the last rule may be parted from their marks.
    last_rule = max((place for place in range(start + 2, stop) if is_ruled_off(place)), default=stop)
    if (
        not any(y < lines[stop - 1].middle and lines[stop - 1].middle - y < 30 for y in across)
        and not any(
            len(line.phrases) > len(borders) / 2 and line.phrases[-1].is_figure
            for line in lines[last_rule:stop]
        )
        and last_rule - start > stop - last_rule
    ):
        stop = last_rule
    while start and is_close(start, 2.2) and lines[start - 1].left > borders[0] - lines[start].size:
        is_top = is_ruled_off(start) and not any(
            0 < y - lines[start - 1].middle < 1.5 * lines[start].size for y in across
        )
        if is_top:
            break
        start -= 1
    while stop < len(lines) and is_close(stop, 1.4) and not is_ruled_off(stop):
        line = lines[stop]
        is_rest = (
            line.text[0].islower() or line.left > borders[0] or any(0 < line.middle - y < 30 for y in across)
        )
        if not is_rest or any(line.left < border < line.right for border in borders):
            break
        stop += 1
    return lines[start:stop]


def _body(lines: Sequence[Line], ruled_off: Sequence[bool], extents: Sequence[Stretch]) -> list[list[Line]]:
    bands: list[list[Line]] = []
    for line, is_first in zip(lines, ruled_off, strict=True):
        if is_first or not bands:
            bands.append([])
        bands[-1].append(line)
    stacks = [is_stack(band) for band in bands]
    if len(bands) > 2 and not any(stacks) and max(map(len, bands)) < 0.6 * len(lines):
        return bands
    return [row for band in bands for row in rows_of(band, extents)]


def _cells(row: list[Line], place: int) -> list[Cell]:
    cells: list[Cell] = []
    for phrase in sorted(
        (each for line in row for each in line.phrases), key=lambda each: each.columns.start
    ):
        if cells and phrase.columns.start < cells[-1].columns.stop:
            last = cells[-1]
            last.columns = range(last.columns.start, max(last.columns.stop, phrase.columns.stop))
            last.words += phrase.words
        else:
            cells.append(Cell(range(place, place + 1), phrase.columns, list(phrase.words)))
    return cells


def _is_table(body: list[list[Cell]], width: int, is_ruled: bool, has_head: bool) -> bool:
    """Lists, tables of contents, formulas and columns of prose line up too."""
    rows = [row for row in body if len(row) > 1]
    cells = [cell for row in rows for cell in row]
    if len(rows) + (has_head and is_ruled) < (2 if is_ruled else 3) or len(rows) < 0.4 * len(body):
        return False
    if len(cells) < 0.45 * width * len(rows) or sum(len(cell.columns) > 1 for cell in cells) > len(cells) / 5:
        return False
    columns: list[list[Phrase]] = [[] for _ in range(width)]
    for cell in cells:
        columns[cell.columns.start].append(Phrase(cell.words))
    columns = [column for column in columns if 2 * len(column) >= len(rows)]
    if columns and not (is_ruled and has_head) and _are_marks(columns[0]):
        del columns[0]
    if len(columns) < 2 or all(fmean(len(each.words) for each in column) > 6 for column in columns):
        return False
    if is_ruled:
        return True
    figures = sum(sum(each.is_figure for each in column) > 0.6 * len(column) for column in columns[1:])
    if figures == 1 and len(columns) <= 3 and _are_page_numbers(columns[-1]):
        return False
    is_terse = fmean(len(cell.words) for cell in cells) < 4
    return figures > 0 or (len(columns) > 2 and len(rows) > 3 and is_terse)


def _are_marks(column: list[Phrase]) -> bool:
    return sum(bool(_LIST_MARK.fullmatch(each.text)) for each in column) > 0.7 * len(column)


def _are_page_numbers(column: list[Phrase]) -> bool:
    texts = [each.text for each in column]
    numbers = [int(text) for text in texts if text.isdecimal() and len(text) < 5]
    return sum(bool(_PAGE_NUMBER.fullmatch(text)) for text in texts) > 0.8 * len(texts) and numbers == sorted(
        numbers
    )
