"""Tells the labels of a chart or a diagram from the cells of a table."""

import re
from collections.abc import Sequence
from itertools import pairwise
from operator import eq

from extractors.tables.model import Area, Grid

# In points. Labels stand this far outside the plot, and smaller shapes are ticks and arrows.
_LABEL_ROOM = 30
_SMALLEST_PLOT = 40
_TICK = re.compile(r"[-−]?\$?\d[\d,]*(?:\.\d+)?%?")


def is_chart(grid: Grid, shapes: Sequence[Area]) -> bool:
    """A full table is not doubted just for an ornament behind it, or for a column that counts down."""
    if _are_twins(grid):
        return True
    filled = sum(len(cell.rows) * len(cell.columns) for cell in grid.cells)
    is_full = grid.height > 2 and len(grid.cells) >= 10 and filled > 0.85 * grid.height * grid.width
    area = Area.around(grid.words)
    is_drawn_on = sum(area.overlap(_with_labels(shape)) for shape in shapes) > 0.2 * area.size
    if is_full:
        return is_drawn_on and (grid.width < 3 or _has_axis(grid))
    return is_drawn_on or _has_axis(grid)


def _are_twins(grid: Grid) -> bool:
    """Two charts side by side have the same labels."""
    left, right = ([cell.words[0].text for cell in grid.cells if cell.columns.start == at] for at in (0, 1))
    return (
        grid.width == 2
        and sum(map(eq, left, right)) > max(0.7 * len(left), 2)
        and any(map(_TICK.fullmatch, left))
    )


def _has_axis(grid: Grid) -> bool:
    """Whether the first or last column counts down by even steps, to nought or through it."""
    for column in (0, grid.width - 1):
        texts = (cell.words[0].text for cell in grid.cells if cell.columns.start == column)
        ticks = [
            float(re.sub("[,%$]", "", text).replace("−", "-")) for text in texts if _TICK.fullmatch(text)
        ]
        steps = {
            round(above - below, 6) for above, below in pairwise([each for each in ticks if each > 0] + [0])
        }
        if len(ticks) > 2 and ticks == sorted(set(ticks), reverse=True) and len(steps) == 1:
            return True
    return False


def _with_labels(shape: Area) -> Area:
    left, bottom, right, top = shape
    room = _LABEL_ROOM if min(right - left, top - bottom) > _SMALLEST_PLOT else 0
    return Area(left - room, bottom - room, right + room, top + room)
