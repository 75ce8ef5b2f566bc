"""A page as its tables and the text between them."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise

from extractors.formats.pdf.drawing import drawing_of
from extractors.formats.pdf.mending.orientation import axes_of
from extractors.formats.pdf.native.page import ERASED, TextPage
from extractors.formats.pdf.text import flowing_text
from extractors.formats.pdf.words import placed_words
from extractors.ocr.hyphens import join_broken_words, mark_breaks
from extractors.tables import find_tables
from extractors.tables.model import Grid
from extractors.tables.phrases import LEADER
from extractors.text.blocks import Block, Table
from extractors.text.layout import Word, in_rows

# In ems. PDFium parts a lowered or raised letter from its word.
_LEAST_SPACE = 0.08


def blocks_with_tables(page: TextPage) -> list[Block]:
    """The page's text and tables in order, or nothing if it has no table. Erases the tables' words."""
    places: dict[Word, list[range]] = defaultdict(list)
    for indexes, word in placed_words(page):
        places[word].append(indexes)
    narrow = (word for word in places if word.right - word.left < 1.6 * word.size and len(word.text) > 2)
    on_end = {word for word in narrow if not axes_of(page, places[word][0].start)[0]}
    grids = find_tables(list(places), drawing_of(page.page), on_end)
    if not grids:
        return []
    order = {word: number for number, word in enumerate(places)}
    chars = list(page.chars)
    tables: dict[int, Table] = {}
    for grid in grids:
        taken = [indexes for word in grid.words for indexes in places[word]]
        tables[min(indexes.start for indexes in taken)] = _table(grid, order)
        for indexes in taken:
            chars[indexes.start : indexes.stop] = ERASED * len(indexes)
    page.chars = "".join(chars)
    blocks: list[Block] = []
    start = 0
    for place, table in sorted(tables.items()):
        blocks += _prose(page, start, place), table
        start = place
    return [*blocks, _prose(page, start, len(chars))]


def _table(grid: Grid, order: Mapping[Word, int]) -> Table:
    width = grid.width
    rows = [[""] * width for _ in range(grid.height)]
    spans = {}
    for cell in grid.cells:
        rows[cell.rows.start][cell.columns.start] = _text(cell.words, order)
        if len(cell.rows) * len(cell.columns) > 1:
            spans[cell.rows.start, cell.columns.start] = len(cell.rows), len(cell.columns)
    return Table(rows, spans)


def _text(words: list[Word], order: Mapping[Word, int]) -> str:
    # Words that are drawn one after another are in the order of reading, even if they are set on end.
    words = sorted(words, key=order.__getitem__)
    if order[words[-1]] - order[words[0]] >= len(words):
        words = [word for row in in_rows(words) for word in sorted(row, key=lambda word: word.left)]
    text = words[0].text
    for before, word in pairwise(words):
        if abs(before.baseline - word.baseline) > 0.7 * max(before.size, word.size):
            text += "\n"
        elif abs(word.left - before.right) > _LEAST_SPACE * word.size or word.text[0].isdigit():
            text += " "
        text += word.text
    text = LEADER.sub("", text).strip() or text
    return join_broken_words(mark_breaks(text)) if "\n" in text else text


def _prose(page: TextPage, start: int, stop: int) -> str:
    return "\n".join(filter(None, map(str.strip, flowing_text(page, start, stop).splitlines())))
