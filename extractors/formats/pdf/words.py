"""A page's words, with their places."""

import re
from collections.abc import Iterator
from itertools import pairwise

from extractors.formats.pdf.bidi import RIGHT_TO_LEFT, in_reading_order
from extractors.formats.pdf.native.page import ERASED, LINE, TextPage, join_surrogates
from extractors.ocr.hyphens import LINE_END_HYPHEN
from extractors.text.layout import Word

_WORD = re.compile(rf"[^\s{LINE_END_HYPHEN}{ERASED}](?:[^\s{LINE_END_HYPHEN}]*[^\s{ERASED}])?")


def placed_words(page: TextPage) -> Iterator[tuple[range, Word]]:
    """Each word as printed, with the indexes of its characters. A line from right to left is one word."""
    for line in LINE.finditer(page.chars):
        if RIGHT_TO_LEFT.search(line[0]):
            indexes = range(*line.span())
            boxes = [page.box(index) for index in indexes if not page.is_generated(index)]
            left, right = min(box.left for box in boxes), max(box.right for box in boxes)
            text = join_surrogates(page.spelled(in_reading_order(page, *line.span())))
            yield indexes, Word(text, left, right, page.origin(line.start())[1], boxes[0].height)
            continue
        for start, stop in words_in(page, *line.span()):
            left, right = page.box(start).left, page.box(stop - 1).right
            word = Word(page.text(start, stop), left, right, page.origin(start)[1], page.font_size(start))
            yield range(start, stop), word


def words_in(page: TextPage, start: int, stop: int) -> Iterator[tuple[int, int]]:
    """Some programs set two cells of a table as one widely spaced string, and PDFium reads 3 and 0 as 30."""
    for word in _WORD.finditer(page.chars, start, stop):
        first, end = word.span()
        if len(word[0]) > 1 and word[0][0].isdigit():
            boxes = [page.box(index) for index in range(first, end)]
            for index, (before, box) in enumerate(pairwise(boxes), first + 1):
                if box.left - before.right > box.height > 0:
                    yield first, index
                    first = index
        yield first, end
