"""A page's text as a reader wants it: mended, and flowing."""

import re

from extractors.formats.pdf.bidi import RIGHT_TO_LEFT, in_reading_order
from extractors.formats.pdf.mending.accents import place_accents
from extractors.formats.pdf.mending.columns import order_columns
from extractors.formats.pdf.mending.line_numbers import erase_line_numbers
from extractors.formats.pdf.mending.marks import part_marks
from extractors.formats.pdf.mending.orientation import turn_upright
from extractors.formats.pdf.mending.overprint import erase_overprint
from extractors.formats.pdf.mending.spacing import close_up_spacing
from extractors.formats.pdf.mending.stamps import erase_stamps
from extractors.formats.pdf.mending.symbols import read_symbols
from extractors.formats.pdf.native.page import ERASED, LINE, TextPage
from extractors.formats.pdf.words import words_in
from extractors.ocr.hyphens import LINE_END_HYPHEN, join_broken_words

_FIGURES = re.compile(r" [0-9][0-9,.]* [0-9][0-9,.]* [0-9]")
_DOUBTFUL_BREAK = re.compile(f"{LINE_END_HYPHEN}(?![a-zß-ÿ])")
# A hyphen that ends its line for good. Like LINE_END_HYPHEN, it is a code that no text may hold.
_LAST_HYPHEN = "\ufdd0"


def mend(page: TextPage, *, keep_line_numbers: bool = False) -> None:
    """Call this once, before the others."""
    turn_upright(page)
    erase_overprint(page)
    erase_stamps(page)
    if not keep_line_numbers:
        erase_line_numbers(page)
    close_up_spacing(page)
    place_accents(page)
    read_symbols(page)
    part_marks(page)
    order_columns(page)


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
            return " ".join(
                line.string[left - start : right - start] for left, right in words_in(page, *span)
            )
        return line[0]

    text = _DOUBTFUL_BREAK.sub(hyphen, page.chars[start:stop])
    if _FIGURES.search(text) or RIGHT_TO_LEFT.search(page.signs):
        text = LINE.sub(measured, text)
    text = (
        page.spelled(text)
        .replace(ERASED, "")
        .replace(_LAST_HYPHEN, "-\n")
        .replace(" \r\n", "\n")
        .replace("\r\n", "\n")
    )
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


def _runs_on(page: TextPage, hyphen: int) -> bool:
    """Whether what follows a hyphen is the next line, and not a footnote, a page number or a stamp."""
    after = len(page.chars) - len(page.chars[hyphen + 1 :].lstrip(ERASED))
    if after == len(page.chars):
        return False
    if page.chars[after].islower():
        return True
    (x, y), (next_x, next_y) = page.origin(hyphen), page.origin(after)
    size = page.font_size(hyphen)
    return next_x < x and 0 < y - next_y < 2.6 * size and abs(page.font_size(after) - size) < 0.3 * size
