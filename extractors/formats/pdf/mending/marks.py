"""Parts raised or lowered digits from what they touch: "estoppel^3", "10^6", "3 1/2", "3 Lighthouse"."""

import re

from extractors.formats.pdf.native.objects import drawn_on
from extractors.formats.pdf.native.page import TextPage
from extractors.formats.pdf.native.pdfium import raw

_NUMBER = re.compile(r"[0-9][0-9,.]*(?<![,.])")
_MARK = re.compile(r"[-+−–]?[0-9]+")
_SLASH = re.compile(r"(?:\r\n)?[/⁄](?:\r\n)?[0-9]")
_LINE_UNDER = re.compile(r"(?:\r\n| |)([0-9]{1,3})(?![0-9])")
# As shares of the size of the type beside it.
_LARGEST_MARK = 0.88
_LEAST_RISE = 0.15
_LEAST_DROP = 0.08


def part_marks(page: TextPage) -> None:
    chars = f"{page.chars}  "
    for number in _NUMBER.finditer(chars):
        start, stop = number.span()
        if chars[start - 1] != " ":
            start -= chars[start - 1] in "-+−–"
            start -= chars[start - 1].isalnum() or chars[start - 1] in ")%"
        elif chars[stop] == "\r" and stop - start < 3 and start > 1 and _is_small(page, start, start - 2):
            _join_fraction(page, stop)
        if chars[stop].isalpha():
            stop += 1
        if stop - start > 1 and not page.is_one_run(start, stop):
            _part(page, start, stop)


def _part(page: TextPage, start: int, stop: int) -> None:
    chars = page.chars
    # The character that the last mark stands after.
    base = None
    for index in range(start + 1, stop):
        char, after_digit = chars[index], chars[index - 1].isdigit()
        if base is None and (mark := _MARK.match(chars, index)) and _is_small(page, index, index - 1):
            rise = _rise(page, index, index - 1)
            if _LEAST_RISE < rise < 0.8:
                if _SLASH.match(chars, mark.end()) or _join_fraction(page, mark.end()):
                    page.put(index, f" {char}")
                    _close_break(page, index - 1, mark.end())
                    return
                base = index - 1
                page.put(index, f"^{char}")
            elif -0.5 < rise < -_LEAST_DROP and after_digit:
                base = index - 1
                page.put(index, f"_{char}")
        elif after_digit and _is_small(page, index - 1, index):
            if char.isalnum() and _rise(page, index - 1, index) > _LEAST_RISE:
                page.put(index, f" {char}")
            base = None
    if base is not None:
        _close_break(page, base, stop)


def _is_small(page: TextPage, index: int, beside: int) -> bool:
    return page.font_size(index) < _LARGEST_MARK * page.font_size(beside)


def _rise(page: TextPage, index: int, beside: int) -> float:
    return (page.origin(index)[1] - page.origin(beside)[1]) / page.font_size(beside)


def _close_break(page: TextPage, base: int, stop: int) -> None:
    """PDFium takes the step back to the line for the start of a new one."""
    after = stop + 2
    if (
        page.chars.startswith("\r\n", stop)
        and after < len(page.chars)
        and abs(_rise(page, after, base)) < 0.1
    ):
        gap = page.box(after).left - page.box(stop - 1).right
        page.erase(stop, after)
        if gap > 0.15 * page.font_size(base) and page.chars[after] != " ":
            page.put(stop, " ")


def _join_fraction(page: TextPage, stop: int) -> bool:
    """Gives a slash to the number that ends at `stop`, if it stands over a bar and another number."""
    if not (under := _LINE_UNDER.match(page.chars, stop)):
        return False
    lower = under.start(1)
    (x, top), (left, bottom) = page.origin(stop - 1), page.origin(lower)
    size = page.font_size(lower)
    if not (0.6 * size < top - bottom < 1.7 * size and abs(x - left) < size):
        return False
    bars = (each.box() for each in drawn_on(page.page) if each.kind == raw.FPDF_PAGEOBJ_PATH)
    if not any(
        bar.width < 3 * size and bar.left - 1 < x < bar.right and bottom < bar.centre[1] < top for bar in bars
    ):
        return False
    page.erase(stop, lower)
    page.put(lower, f"/{page.chars[lower]}")
    return True
