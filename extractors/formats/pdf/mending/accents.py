"""Puts accents that were set as characters of their own on their letters: "Pen˜ a" is "Peña"."""

import re
import unicodedata

from extractors.formats.pdf.native.page import ERASED, TextPage

_COMBINING = {
    "`": "\u0300",
    "´": "\u0301",
    "ˆ": "\u0302",
    "˜": "\u0303",
    "¯": "\u0304",
    "˘": "\u0306",
    "˙": "\u0307",
    "¨": "\u0308",
    "˚": "\u030a",
    "˝": "\u030b",
    "ˇ": "\u030c",
    "¸": "\u0327",
    "˛": "\u0328",
}
_ACCENT = re.compile(f"[{''.join(_COMBINING)}]")
# In ems: a narrower gap is no space between words.
_LEAST_SPACE = 0.15


def place_accents(page: TextPage) -> None:
    if "`" not in page.chars and not _ACCENT.search(page.signs):
        return
    chars = list(page.chars)
    for match in _ACCENT.finditer(page.chars):
        accent = match.start()
        before, after = _neighbour(page, accent, -1), _neighbour(page, accent, 1)
        for letter in (before, after):
            if letter is not None and (accented := _accented(page, chars[letter], letter, accent)):
                chars[letter], chars[accent] = accented, ERASED
                # The step back to the accent, and on from it, may have been taken for a space or a new line.
                if before is not None and after is not None and _touch(page, before, after):
                    chars[before + 1 : after] = ERASED * (after - before - 1)
                break
    page.chars = "".join(chars)


def _neighbour(page: TextPage, index: int, step: int) -> int | None:
    index += step
    while 0 <= index < len(page.chars) and page.chars[index].isspace() and page.is_generated(index):
        index += step
    return index if 0 <= index < len(page.chars) else None


def _accented(page: TextPage, text: str, letter: int, accent: int) -> str | None:
    """The letter with the accent, if that stands over or under it."""
    composed = unicodedata.normalize("NFC", text.replace("ı", "i") + _COMBINING[page.chars[accent]])
    if len(composed) > 1 or not text.isalpha():
        return None
    box = page.box(letter)
    is_over = box.left < page.box(accent).centre[0] < box.right
    return composed if is_over and _share_line(page, letter, accent) else None


def _touch(page: TextPage, left: int, right: int) -> bool:
    gap = page.box(right).left - page.box(left).right
    return _share_line(page, left, right) and abs(gap) < _LEAST_SPACE * page.font_size(left)


def _share_line(page: TextPage, first: int, second: int) -> bool:
    return abs(page.origin(first)[1] - page.origin(second)[1]) < 0.7 * page.font_size(first)
