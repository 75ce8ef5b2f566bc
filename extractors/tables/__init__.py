"""Finds the tables among a page's words and rules. Positions are in points, and y grows upwards."""

from collections.abc import Collection, Sequence

from extractors.tables.aligned import aligned_tables
from extractors.tables.model import Drawing, Grid
from extractors.tables.ruled import ruled_tables
from extractors.tables.rules import joined, typed_rules
from extractors.text.layout import Word


def find_tables(words: Sequence[Word], drawing: Drawing, on_end: Collection[Word] = ()) -> list[Grid]:
    """No word is in two of them. Words that are set `on_end` are taken only by the cells of a ruled table."""
    drawing = Drawing(joined(drawing.level), joined(drawing.upright), drawing.shapes)
    grids, charts = ruled_tables(words, drawing)
    taken = {word for grid in grids for word in grid.words}
    rest = [word for word in words if word not in taken and word not in on_end]
    drawing = Drawing(
        sorted([*drawing.level, *typed_rules(rest)]), drawing.upright, [*drawing.shapes, *charts]
    )
    return grids + aligned_tables(rest, drawing)
