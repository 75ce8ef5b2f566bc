"""Tables whose columns show only in how their words line up."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from extractors.tables.charts import is_chart
from extractors.tables.columns import Stretch, column_borders, set_in_columns
from extractors.tables.heads import head_cells, head_length
from extractors.tables.lookalikes import is_table
from extractors.tables.model import Area, Cell, Drawing, Grid, Rule
from extractors.tables.phrases import LEADER, Line
from extractors.tables.regions import regions
from extractors.tables.rows import is_stack, rows_of, spaced_rows
from extractors.tables.rules import TYPED_RULE
from extractors.text.layout import Word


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
        if LEADER.fullmatch(word.text) or TYPED_RULE.fullmatch(word.text) or word.text == "|":
            yield word


def _table(lines: list[Line], drawing: Drawing) -> Grid | None:
    lines = _trimmed(lines, drawing.level)
    if len(lines) < 2 or not (borders := column_borders(lines)):
        return None
    area = Area.around([word for line in lines for word in line.words])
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
    if not is_table(body, len(extents), is_ruled, has_head=bool(head)):
        return None
    grid = Grid.of([*cells, *(cell for row in body for cell in row)])
    return None if is_chart(grid, drawing.shapes) else grid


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
    across = _across(rules, lines[start:stop])
    if not (borders := column_borders(lines[start:stop])):
        return []

    def is_ruled_off(place: int) -> bool:
        return any(lines[place].middle < y < lines[place - 1].middle for y in across)

    def is_close(place: int, ems: float) -> bool:
        return lines[place - 1].baseline - lines[place].baseline < ems * lines[place].size

    def has_rule(line: Line, lowest: float, highest: float) -> bool:
        return any(lowest < (y - line.middle) / line.size < highest for y in across)

    # A heading over several columns may be alone in its line.
    while start and is_close(start, 2.2) and lines[start - 1].left > borders[0] - lines[start].size:
        if is_ruled_off(start) and not has_rule(lines[start - 1], 0, 1.5):
            break
        start -= 1
    # Notes under the last rule may be parted from their marks.
    end = max((place for place in range((start + stop) // 2 + 1, stop) if is_ruled_off(place)), default=stop)
    has_rows = any(_is_row(line, len(borders) + 1) for line in lines[end:stop])
    if end < stop and not has_rows and not has_rule(lines[stop - 1], -3, 0):
        return lines[start:end]
    # The cells of the last row may run on.
    while stop < len(lines) and is_close(stop, 1.4) and not is_ruled_off(stop):
        line = lines[stop]
        runs_on = line.text[0].islower() or line.left > borders[0] or has_rule(line, -3, 0)
        if not runs_on or any(line.left < border < line.right for border in borders):
            break
        stop += 1
    return lines[start:stop]


def _is_row(line: Line, width: int) -> bool:
    return line.has_figures or (len(line.phrases) >= width and len(line.phrases[0].text) > 3)


def _body(lines: Sequence[Line], ruled_off: Sequence[bool], extents: Sequence[Stretch]) -> list[list[Line]]:
    bands: list[list[Line]] = []
    for line, is_first in zip(lines, ruled_off, strict=True):
        if is_first or not bands:
            bands.append([])
        bands[-1].append(line)
    if len(bands) > 2 and not any(map(is_stack, bands)) and max(map(len, bands)) < 0.6 * len(lines):
        return [row for band in bands for row in spaced_rows(band)]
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
