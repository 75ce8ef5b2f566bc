"""Tables whose columns are parted by rules."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from extractors.tables.charts import is_chart
from extractors.tables.columns import column_borders, set_in_columns
from extractors.tables.model import Area, Cell, Drawing, Grid, Rule
from extractors.tables.phrases import CAPTION, Line, Phrase, lines_of
from extractors.tables.rows import is_stack, rows_of, spaced_rows
from extractors.tables.rules import networks
from extractors.text.layout import Word

# In points. No text fits between rules that are closer.
_NARROWEST = 5
# A network with more boxes is a map or graph paper.
_MOST_BOXES = 20_000
_LEAST_FILLED = 0.2
_LONGEST_HEADING = 12


def ruled_tables(words: Sequence[Word], drawing: Drawing) -> tuple[list[Grid], list[Area]]:
    """The tables, and the areas whose rules are those of a chart."""
    grids, charts = [], []
    found = [_Network(*rules) for rules in networks(drawing.level, drawing.upright)]
    # A table may stand inside a frame, and has the first claim to its words.
    for network in sorted(found, key=lambda each: each.area.size):
        if len(network.xs) < 3 or len(network.ys) < 2:
            continue
        left, bottom, right, top = area = network.area
        inside = [w for w in words if left < (w.left + w.right) / 2 < right and bottom < _middle(w) < top]
        if len(network.xs) * len(network.ys) > _MOST_BOXES or not inside:
            charts.append(area)
            continue
        cells = network.cells(inside)
        grid = _without_title_and_notes(Grid.of(cells))
        if _are_bars(cells):
            charts.append(area)
        elif _is_table(grid) and not is_chart(grid, drawing.shapes) and not network.is_part(words):
            grids.append(grid)
            taken = set(grid.words)
            words = [word for word in words if word not in taken]
    return grids, charts


class _Network:
    """Rules that touch. They cut their area into boxes, of which a cell takes one or several."""

    def __init__(self, level: list[Rule], upright: list[Rule]) -> None:
        self.xs, self._walls = _tracks(upright, level)
        # A rule that starts under a heading shows where the next row does.
        self.ys, self._floors = _tracks([*level, *(Rule(rule.end, 0, 0) for rule in upright)], upright)
        self.area = Area(self.xs[0], self.ys[0], self.xs[-1], self.ys[-1])
        self._upright = upright

    def cells(self, words: list[Word]) -> list[Cell]:
        """The empty ones too."""
        by_band: list[list[Word]] = [[] for _ in self.ys[1:]]
        for word in words:
            by_band[bisect_left(self.ys, _middle(word)) - 1].append(word)
        bands = [lines_of(band, self._upright) for band in by_band]
        self._add_unruled_columns([line for band in bands for line in band])
        used = sorted(
            {self._column_at(each.centre) for band in bands for line in band for each in line.phrases}
        )
        borders = [self.xs[column] for column in used[1:]]
        cells: list[Cell] = []
        above: dict[range, Cell] = {}
        row = 0
        for band in reversed(range(len(bands))):
            spans = list(self._spans(band, bands[band]))
            for place, lines in enumerate(
                _rows(bands[band], borders, is_body=bool(cells) and len(bands) <= 3)
            ):
                current = {}
                for span, held in zip(spans, self._words_in(spans, lines), strict=True):
                    cell = above.get(span)
                    if cell and not place and self._is_open(band, span) and _runs_on(cell.words, held):
                        cell.rows = range(cell.rows.start, row + 1)
                        cell.words += held
                    else:
                        cells.append(cell := Cell(range(row, row + 1), span, held))
                    current[span] = cell
                above, row = current, row + 1
        return cells

    def is_part(self, words: Sequence[Word]) -> bool:
        """Whether it is just the ruled head of a table, or its ruled figures beside their labels."""
        left, bottom, right, _ = self.area
        if len(self.ys) > 4:
            return False
        below = [w for w in words if bottom - 5 * w.size < _middle(w) < bottom and left < w.left < right]
        rows = [line for line in lines_of(below) if len(line.phrases) >= max(len(self.xs) - 2, 2)]
        return len(rows) > 1 and bottom - rows[0].baseline < 3 * rows[0].size

    def _add_unruled_columns(self, lines: list[Line]) -> None:
        """Rules may part only groups of columns."""
        parts: list[list[Line]] = [[] for _ in self.xs[1:]]
        for line in lines:
            by_column: dict[int, list[Phrase]] = {}
            for phrase in line.phrases:
                by_column.setdefault(self._column_at(phrase.centre), []).append(phrase)
            for column, phrases in by_column.items():
                parts[column].append(Line(phrases, line.baseline, line.size))
        for part in parts:
            parted = [line for line in part if len(line.phrases) > 1 and line.phrases[-1].is_figure]
            if len(parted) >= max(3, len(part) / 2):
                for border in column_borders(part):
                    if self.xs[0] < border < self.xs[-1]:
                        place = bisect_left(self.xs, border)
                        self.xs.insert(place, border)
                        self._walls.insert(place, [])

    def _column_at(self, x: float) -> int:
        return bisect_right(self.xs, x, 1, len(self.xs) - 1) - 1

    def _spans(self, band: int, lines: list[Line]) -> Iterator[range]:
        """Where a rule is missing, boxes are one cell, unless each has a text of its own."""
        low, high = self.ys[band : band + 2]
        walls = [place for place, rules in enumerate(self._walls) if any(r.covers(low, high) for r in rules)]
        for start, stop in pairwise(sorted({0, *walls, len(self.xs) - 1})):
            if stop - start == 1:
                yield range(start, stop)
                continue
            left, right = self.xs[start], self.xs[stop]
            phrases = [phrase for line in lines for phrase in line.phrases if left <= phrase.centre < right]
            clear = [
                place
                for place in range(start + 1, stop)
                if not any(phrase.left + 1 < self.xs[place] < phrase.right - 1 for phrase in phrases)
            ]
            parts = {bisect_right(clear, self._column_at(phrase.centre)) for phrase in phrases}
            yield from (range(*ends) for ends in pairwise([start, *(clear if len(parts) > 1 else ()), stop]))

    def _words_in(self, spans: list[range], lines: list[Line]) -> list[list[Word]]:
        starts = [self.xs[span.start] for span in spans[1:]]
        held: list[list[Word]] = [[] for _ in spans]
        for line in lines:
            for word in line.words:
                held[bisect_right(starts, (word.left + word.right) / 2)].append(word)
        return held

    def _is_open(self, band: int, span: range) -> bool:
        """Whether no rule lies on top of these boxes."""
        return not any(
            rule.covers(self.xs[span.start], self.xs[span.stop]) for rule in self._floors[band + 1]
        )


def _tracks(rules: Iterable[Rule], across: Sequence[Rule]) -> tuple[list[float], list[list[Rule]]]:
    """Where rules run, and which run there. A table may be open at its sides."""
    places: list[float] = []
    tracks: list[list[Rule]] = []
    first, last = min(rule.start for rule in across), max(rule.end for rule in across)
    for rule in sorted([*rules, Rule(first, 0, 0), Rule(last, 0, 0)]):
        if not places or rule.at - places[-1] >= _NARROWEST:
            places.append(rule.at)
            tracks.append([])
        tracks[-1].append(rule)
    return places, tracks


def _middle(word: Word) -> float:
    return word.baseline + word.size / 3


def _rows(lines: list[Line], borders: list[float], is_body: bool) -> list[list[Line]]:
    """Of the lines between two rules. They are the whole body where only the head is ruled off."""
    if len(lines) < 2:
        return [lines]
    extents = set_in_columns(lines, borders)
    return (
        rows_of(lines, extents) if is_stack(lines) or (is_body and _are_short(lines)) else spaced_rows(lines)
    )


def _are_short(lines: list[Line]) -> bool:
    """Whether most lines look like whole rows."""
    whole = [
        len(line.phrases) > 1 and not any(phrase.text[0].islower() for phrase in line.phrases[:2])
        for line in lines
    ]
    return sum(whole) > max(len(lines) / 2, 2)


def _runs_on(above: list[Word], below: list[Word]) -> bool:
    if not above or not below:
        return True
    if Phrase(above).is_figure and Phrase(below).is_figure:
        return False
    return below[0].text[0].islower() or above[-1].baseline - below[0].baseline < 1.4 * below[0].size


def _without_title_and_notes(grid: Grid) -> Grid:
    """The frame of a table often takes in its title, and the notes under it."""
    cells, width = list(grid.cells), grid.width
    while cells and len(cells[-1].columns) == width:
        cells.pop()
    while cells and len(cells[0].columns) == width:
        if len(cells[0].words) <= _LONGEST_HEADING and not CAPTION.match(Phrase(cells[0].words).text):
            break
        del cells[0]
    return Grid.of(cells)


def _are_bars(cells: list[Cell]) -> bool:
    """The boxes of a chart are mostly empty, or hold figures and end at a different height each."""
    filled = [cell for cell in cells if cell.words]
    tall = sum(len(cell.rows) > 2 and Phrase(cell.words).is_figure for cell in filled)
    return len(filled) < _LEAST_FILLED * len(cells) or tall > 0.4 * len(filled)


def _is_table(grid: Grid) -> bool:
    """A framed paragraph has rules too, but not text in several rows and columns."""
    in_row = Counter(row for cell in grid.cells for row in cell.rows)
    starts = {cell.rows.start for cell in grid.cells}
    return sum(in_row[row] > 1 for row in starts) > 1 and len(grid.cells) > 3
