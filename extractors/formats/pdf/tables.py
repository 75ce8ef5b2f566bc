"""Ruled tables. pdfplumber works out the grid from the page's lines, and the cells get the mended text.

The lines come from PDFium: pdfplumber's own parser is forty times slower, and refuses some sound files.
"""

from collections.abc import Iterator
from typing import Any

from extractors.formats.pdf.objects import drawn_on
from extractors.formats.pdf.page import ERASED, Box, TextPage
from extractors.formats.pdf.pdfium import raw
from extractors.formats.pdf.text import flowing_text, placed_words
from extractors.ocr.hyphens import join_broken_words, mark_breaks
from extractors.text.blocks import Block, Table
from extractors.text.layout import Word, lay_out

# In points: lines this close are one line, as in pdfplumber's defaults.
_TOLERANCE = 3
# The search for cells is cubic. A page with more crossings than this is a map or graph paper.
_MOST_CROSSINGS = 6000
_LEAST_FILLED = 0.2

Placed = tuple[range, Word]


def blocks_with_tables(page: TextPage) -> list[Block]:
    """The page's text and tables in order, or nothing if it has no table. Erases the tables' words."""
    grids = _grids(page)
    words = list(placed_words(page)) if grids else []
    chars = list(page.chars)
    tables: dict[int, Table] = {}
    for grid in grids:
        cells = [
            [[each for each in words if _lies_in(each[1], cell)] if cell else [] for cell in row]
            for row in grid
        ]
        if _is_table(cells):
            taken = [indexes for row in cells for cell in row for indexes, _ in cell]
            tables[min(indexes.start for indexes in taken)] = Table(
                [text for row in cells for text in _rows(row)]
            )
            for indexes in taken:
                chars[indexes.start : indexes.stop] = ERASED * len(indexes)
    if not tables:
        return []
    page.chars = "".join(chars)
    blocks: list[Block] = []
    start = 0
    for place, table in sorted(tables.items()):
        blocks += _prose(page, start, place), table
        start = place
    return [*blocks, _prose(page, start, len(chars))]


def _grids(page: TextPage) -> list[list[list[Box | None]]]:
    """For each table, its rows of cells. None holds a place that another cell spans."""
    edges = list(_edges(page))
    if min(sum(edge["orientation"] == way for edge in edges) for way in "hv") < 3:
        return []
    from pdfplumber import table as finder

    merged = finder.merge_edges(edges, _TOLERANCE, _TOLERANCE, _TOLERANCE, _TOLERANCE)
    long = [edge for edge in merged if edge["x1"] - edge["x0"] + edge["bottom"] - edge["top"] >= _TOLERANCE]
    crossings = finder.edges_to_intersections(long, _TOLERANCE, _TOLERANCE)
    if len(crossings) > _MOST_CROSSINGS:
        return []
    return [_in_rows(cells) for cells in finder.cells_to_tables(finder.intersections_to_cells(crossings))]


def _edges(page: TextPage) -> Iterator[dict[str, Any]]:
    """The level and upright lines as pdfplumber describes them, with y growing downwards."""
    for drawn in drawn_on(page.page):
        if drawn.kind != raw.FPDF_PAGEOBJ_PATH:
            continue
        for (x0, y0), (x1, y1) in drawn.straight_lines():
            width, height = abs(x1 - x0), abs(y1 - y0)
            if min(width, height) < 0.5 and max(width, height) >= 1:
                left, top = min(x0, x1), -max(y0, y1)
                width, height = (width, 0) if width > height else (0, height)
                yield {
                    "x0": left,
                    "x1": left + width,
                    "top": top,
                    "bottom": top + height,
                    "doctop": top,
                    "width": width,
                    "height": height,
                    "orientation": "h" if width else "v",
                    "object_type": "line",
                }


def _in_rows(cells: list[tuple[float, float, float, float]]) -> list[list[Box | None]]:
    boxes = {(top, left): Box(left, -bottom, right, -top) for left, top, right, bottom in cells}
    tops, lefts = (sorted(set(values)) for values in zip(*boxes, strict=True))
    return [[boxes.get((top, left)) for left in lefts] for top in tops]


def _lies_in(word: Word, cell: Box) -> bool:
    return cell.holds((word.left + word.right) / 2, word.baseline + word.size / 3)


def _is_table(cells: list[list[list[Placed]]]) -> bool:
    """A framed paragraph or a chart has lines too, but not text in several rows and columns."""
    filled = [sum(map(bool, row)) for row in cells]
    return sum(count > 1 for count in filled) > 1 and sum(filled) >= _LEAST_FILLED * len(cells) * len(
        cells[0]
    )


def _rows(row: list[list[Placed]]) -> list[list[str]]:
    """Usually one. Tables of figures are often ruled only after every few rows, and are parted again."""
    cells = [_lines(cell) for cell in row]
    filled = [lines for lines in cells if lines]
    figures = [lines for lines in filled if len(lines) > 1 and not any(map(str.isalpha, "".join(lines)))]
    depth = max(map(len, cells))
    if len(figures) > len(filled) / 2 and all(len(lines) == depth for lines in filled):
        return [[lines[place] if lines else "" for lines in cells] for place in range(depth)]
    return [[join_broken_words(mark_breaks("\n".join(lines))) for lines in cells]]


def _lines(cell: list[Placed]) -> list[str]:
    return [line.strip() for line in lay_out(word for _, word in cell).splitlines() if line]


def _prose(page: TextPage, start: int, stop: int) -> str:
    return "\n".join(filter(None, map(str.strip, flowing_text(page, start, stop).splitlines())))
