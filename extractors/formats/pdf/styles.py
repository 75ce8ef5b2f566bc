"""Finds what is set in italics or small capitals.

A text object has one font, so PDFium is asked only where one object ends and the next begins.
"""

import ctypes
import re

from extractors.formats.pdf.native.page import TextPage
from extractors.formats.pdf.native.pdfium import font_of, object_at, raw
from extractors.text.styles import Style, Styled

_ITALIC = re.compile(rb"Italic|Oblique|[a-z-]It(?![a-z])")
_SMALL_CAPS = re.compile(rb"(?<![A-Z])SC(?![A-Z]{2})|Small-?[Cc]aps")
# The flags of a font's descriptor.
_ITALIC_FLAG, _SMALL_CAPS_FLAG = 1 << 6, 1 << 17
# As shares of the size of the capital before them. Raised marks are smaller still.
_LEAST_REDUCED, _MOST_REDUCED = 0.68, 0.9


class Styles:
    """Of one page."""

    def __init__(self, page: TextPage) -> None:
        self._page = page
        self._fonts: dict[int | None, Style | None] = {None: None}

    def of_line(self, start: int, stop: int) -> list[Styled]:
        """Within `chars[start:stop]`, which neither starts nor ends with a space."""
        handle, chars = self._page.handle, self._page.chars
        found: list[Styled] = []
        first, last = start, object_at(handle, stop - 1)
        while start < stop:
            drawn = object_at(handle, start)
            inside, end = (stop - 1, stop) if drawn == last else (start, stop - 1)
            while end - inside > 1:
                middle = (inside + end) // 2
                # A space that PDFium inferred belongs to no object.
                if object_at(handle, middle - (chars[middle] == " ")) == drawn:
                    inside = middle
                else:
                    end = middle
            font = font_of(drawn)
            style = self._fonts[font] if font in self._fonts else self._learn(font)
            if not style and start > first and chars[start:end].isupper():
                style = self._reduced(first, start, found)
            if style:
                found.append((start, start + len(chars[start:end].rstrip()), style))
            start = end
            while start < stop and chars[start] == " ":
                start += 1
        return found

    def _learn(self, font: int | None) -> Style | None:
        handle, buffer = ctypes.cast(font or 0, raw.FPDF_FONT), ctypes.create_string_buffer(128)
        raw.FPDFFont_GetBaseFontName(handle, buffer, len(buffer))
        name, flags = buffer.value.rpartition(b"+")[2], max(raw.FPDFFont_GetFlags(handle), 0)
        self._fonts[font] = None
        if _ITALIC.search(name) or flags & _ITALIC_FLAG:
            self._fonts[font] = "italic"
        elif _SMALL_CAPS.search(name) or flags & _SMALL_CAPS_FLAG:
            self._fonts[font] = "small-caps"
        return self._fonts[font]

    def _reduced(self, first: int, start: int, found: list[Styled]) -> Style | None:
        """Capitals are small if they are smaller than the character before them, or go on from small ones."""
        page = self._page
        before = first + len(page.chars[first:start].rstrip()) - 1
        share = page.font_size(start) / (page.font_size(before) or 1)
        if found and found[-1][1:] == (before + 1, "reduced"):
            return "reduced" if share < 1.05 else None
        return "reduced" if _LEAST_REDUCED < share < _MOST_REDUCED else None
