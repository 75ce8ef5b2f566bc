"""A page's text as a reader wants it: flowing, or as words with their places."""

import re
from collections.abc import Iterator
from itertools import pairwise

from extractors.formats.pdf.mending.accents import place_accents
from extractors.formats.pdf.mending.bidi import RIGHT_TO_LEFT, in_reading_order
from extractors.formats.pdf.mending.orientation import turn_upright
from extractors.formats.pdf.mending.spacing import close_up_spacing
from extractors.formats.pdf.mending.stamps import erase_stamps
from extractors.formats.pdf.page import ERASED, LINE, TextPage, join_surrogates
from extractors.ocr.hyphens import LINE_END_HYPHEN, join_broken_words
from extractors.text.layout import Word

_WORD = re.compile(rf"[^\s{LINE_END_HYPHEN}{ERASED}](?:[^\s{LINE_END_HYPHEN}]*[^\s{ERASED}])?")
_FIGURES = re.compile(r" [0-9][0-9,.]* [0-9][0-9,.]* [0-9]")
_DOUBTFUL_BREAK = re.compile(f"{LINE_END_HYPHEN}(?![a-zß-ÿ])")
# A hyphen that ends its line for good. Like LINE_END_HYPHEN, it is a code that no text may hold.
_LAST_HYPHEN = "\ufdd0"


def mend(page: TextPage) -> None:
    """Call this once, before the others."""
    turn_upright(page)
    erase_stamps(page)
    close_up_spacing(page)
    place_accents(page)


def flowing_text(page: TextPage, start: int = 0, stop: int | None = None) -> str:
    """Lines in the file's own order, which is nearly always the order of reading."""

    def hyphen(match: re.Match[str]) -> str:
        is_last = match.end() == len(match.string)
        return match[0] if not is_last and _runs_on(page, start + match.start()) else _LAST_HYPHEN

    def measured(line: re.Match[str]) -> str:
        span = start + line.start(), start + line.end()
        if RIGHT_TO_LEFT.search(line[0]):
            return in_reading_order(page, *span)
        if _FIGURES.search(line[0]):
            return " ".join(line.string[left - start : right - start] for left, right in _words(page, *span))
        return line[0]

    text = _DOUBTFUL_BREAK.sub(hyphen, page.chars[start:stop])
    if _FIGURES.search(text) or (not text.isascii() and RIGHT_TO_LEFT.search(text)):
        text = LINE.sub(measured, text)
    text = text.replace(ERASED, "").replace(_LAST_HYPHEN, "-\n").replace(" \r\n", "\n").replace("\r\n", "\n")
    return join_broken_words(text.replace("\xad", "-")).strip()


def head_and_foot(page: TextPage) -> tuple[str, str]:
    """The lines in the upper half of the page, and those in the lower."""
    head: list[str] = []
    foot: list[str] = []
    for line in LINE.finditer(page.chars):
        if text := flowing_text(page, *line.span()):
            half = foot if page.origin(line.start())[1] < page.bounds.centre[1] else head
            half.append(text)
    return "\n".join(head), "\n".join(foot)


def placed_words(page: TextPage) -> Iterator[tuple[range, Word]]:
    """Each word as printed, with the indexes of its characters. A line from right to left is one word."""
    for line in LINE.finditer(page.chars):
        if RIGHT_TO_LEFT.search(line[0]):
            indexes = range(*line.span())
            boxes = [page.box(index) for index in indexes if not page.is_generated(index)]
            left, right = min(box.left for box in boxes), max(box.right for box in boxes)
            text = join_surrogates(in_reading_order(page, *line.span()))
            yield indexes, Word(text, left, right, page.origin(line.start())[1], boxes[0].height)
            continue
        for start, stop in _words(page, *line.span()):
            left, right = page.box(start).left, page.box(stop - 1).right
            word = Word(page.text(start, stop), left, right, page.origin(start)[1], page.font_size(start))
            yield range(start, stop), word


def _words(page: TextPage, start: int, stop: int) -> Iterator[tuple[int, int]]:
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


def _runs_on(page: TextPage, hyphen: int) -> bool:
    """Whether what follows a hyphen is the next line, and not a footnote, a page number or a stamp."""
    if page.chars[hyphen + 1].islower():
        return True
    (x, y), (next_x, next_y) = page.origin(hyphen), page.origin(hyphen + 1)
    size = page.font_size(hyphen)
    return next_x < x and 0 < y - next_y < 2.6 * size and abs(page.font_size(hyphen + 1) - size) < 0.3 * size
