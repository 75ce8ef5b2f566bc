"""One page's characters, and where they stand. Positions are in points, and y grows upwards."""

import ctypes
import math
import re
import sys
from collections.abc import Sequence
from typing import NamedTuple

from extractors.formats.pdf.native.pdfium import Handle, raw, unchecked
from extractors.ocr.hyphens import LINE_END_HYPHEN
from extractors.text.cleaning import beyond_ascii

# Stands in for a character that a repair took out, so that the others keep their indexes.
ERASED = "\uffff"
LINE = re.compile(f"[^\r\n{LINE_END_HYPHEN}]+{LINE_END_HYPHEN}?")
# From the end of the last private plane, which PDFium would give as two halves.
_LAST_STAND_IN = 0x10FFFD
_LONGEST_FONT_NAME = 128
_WIDE_GAP = 7

_get_box = unchecked(raw.FPDFText_GetLooseCharBox)
_get_origin = unchecked(raw.FPDFText_GetCharOrigin)
_get_matrix = unchecked(raw.FPDFText_GetMatrix)
_get_font_size = unchecked(raw.FPDFText_GetFontSize, ctypes.c_double)
_count_runs = unchecked(raw.FPDFText_CountRects)
_get_run = unchecked(raw.FPDFText_GetRect)


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x < self.right and self.bottom <= y < self.top

    def overlap(self, other: "Box") -> float:
        width = min(self.right, other.right) - max(self.left, other.left)
        height = min(self.top, other.top) - max(self.bottom, other.bottom)
        return max(width, 0) * max(height, 0)


class TextPage:
    """A page and its text. `page` and `handle` are PDFium's FPDF_PAGE and FPDF_TEXTPAGE.

    `chars[i]` is the character that PDFium's functions know by index i, until it is rearranged. Lines end in
    CR LF, or in LINE_END_HYPHEN. `signs` has the characters beyond ASCII that PDFium gave.
    """

    chars: str
    signs: str
    _indexes: Sequence[int]
    _stand_ins: dict[str, str]

    def __init__(self, page: Handle) -> None:
        self.page = page
        # PDFium writes its answers into these.
        self._rect, self._matrix = raw.FS_RECTF(), raw.FS_MATRIX()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._to_rect, self._to_matrix = ctypes.byref(self._rect), ctypes.byref(self._matrix)
        self._to_x, self._to_y = ctypes.byref(self._x), ctypes.byref(self._y)
        raw.FPDF_GetPageBoundingBox(page, self._rect)
        self.bounds = self._last_box()
        self._load()

    def text(self, start: int = 0, stop: int | None = None) -> str:
        """The repaired text of `chars[start:stop]`, with line-end hyphens as printed."""
        text = self.chars[start:stop]
        if text.isascii():
            return text
        return join_surrogates(self.spelled(text).replace(LINE_END_HYPHEN, "-").replace(ERASED, ""))

    def spelled(self, text: str) -> str:
        """A part of `chars`, with the texts that were `put` in it."""
        if not text.isascii():
            for meant, stand_in in self._stand_ins.items():
                text = text.replace(stand_in, meant)
        return text

    def put(self, index: int, text: str) -> None:
        """In place of one character. A longer text gets a stand-in, so that the others keep their indexes."""
        if len(text) > 1:
            text = self._stand_ins.setdefault(text, chr(_LAST_STAND_IN - len(self._stand_ins)))
        self.chars = self.chars[:index] + text + self.chars[index + 1 :]

    def rearrange(self, chars: Sequence[tuple[int, str]]) -> None:
        """Each new character comes with the index of the one whose place on the page it has."""
        self._indexes = [self._indexes[index] for index, _ in chars]
        self.chars = "".join(char for _, char in chars)

    def erase(self, start: int, stop: int) -> None:
        self.chars = self.chars[:start] + ERASED * (stop - start) + self.chars[stop:]

    def box(self, index: int) -> Box:
        """The room that a character takes in its line, whatever the shape of its glyph."""
        _get_box(self.handle, self._indexes[index], self._to_rect)
        return self._last_box()

    def origin(self, index: int) -> tuple[float, float]:
        _get_origin(self.handle, self._indexes[index], self._to_x, self._to_y)
        return self._x.value, self._y.value

    def setting(self, index: int) -> tuple[float, float, float, float, float]:
        """The size that the file states for a character, and the parts a, b, c and d of its matrix."""
        handle, index, matrix = self.handle, self._indexes[index], self._matrix
        if not _get_matrix(handle, index, self._to_matrix):
            return 0, 0, 0, 0, 0
        return _get_font_size(handle, index), matrix.a, matrix.b, matrix.c, matrix.d

    def font_size(self, index: int) -> float:
        # Many files set their type at size 1 and scale it.
        size, _, _, c, d = self.setting(index)
        return abs(size) * math.hypot(c, d)

    def is_generated(self, index: int) -> bool:
        """Whether this is a space or line break that PDFium inferred from a gap."""
        return bool(raw.FPDFText_IsGenerated(self.handle, self._indexes[index]))

    def font_name(self, index: int) -> str:
        name = ctypes.create_string_buffer(_LONGEST_FONT_NAME)
        raw.FPDFText_GetFontInfo(self.handle, self._indexes[index], name, len(name), None)
        return name.value.decode("latin-1")

    def is_one_run(self, start: int, stop: int) -> bool:
        """Whether one command draws these characters, and so in one size and on one line."""
        count: int = _count_runs(self.handle, self._indexes[start], stop - start)
        return count < 2

    def after_gaps(self, start: int, stop: int) -> list[float]:
        """Where each run of these characters starts that is well apart from the one before."""
        count = _count_runs(self.handle, self._indexes[start], stop - start)
        left, right, unwanted = self._x, self._y, ctypes.byref(ctypes.c_double())
        starts, end = [], 0.0
        for run in range(count if count > 1 else 0):
            _get_run(self.handle, run, self._to_x, unwanted, self._to_y, unwanted)
            if run and abs(left.value - end) > _WIDE_GAP:
                starts.append(left.value)
            end = right.value
        return starts

    def reload(self) -> None:
        """Read the text again, after the page's objects were moved."""
        raw.FPDFText_ClosePage(self.handle)
        self._load()

    def close(self) -> None:
        raw.FPDFText_ClosePage(self.handle)
        raw.FPDF_ClosePage(self.page)

    def _load(self) -> None:
        self.handle: Handle = raw.FPDFText_LoadPage(self.page)
        self.chars = _characters(self.handle)
        self.signs = beyond_ascii(self.chars)
        self._indexes = range(len(self.chars) + 1)
        self._stand_ins = {}

    def _last_box(self) -> Box:
        rect = self._rect
        return Box(rect.left, rect.bottom, rect.right, rect.top)


def join_surrogates(text: str) -> str:
    """PDFium gives a character beyond U+FFFF two indexes, one for each half."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def _characters(handle: Handle) -> str:
    count = raw.FPDFText_CountChars(handle)
    if count <= 0:
        return ""
    # ctypes makes a class for every length of array, which is slow, so lengths are rounded up.
    buffer = (ctypes.c_ushort * (1 << count.bit_length()))()
    written = raw.FPDFText_GetText(handle, 0, count, buffer) - 1
    text = str(memoryview(buffer)[:written], "utf-16-le", "replace")
    if len(text) == count:
        return text
    # The bulk call leaves out control characters, which would shift every later index.
    return "".join(_character(handle, index) for index in range(count))


def _character(handle: Handle, index: int) -> str:
    code = raw.FPDFText_GetUnicode(handle, index)
    if code == 2 and raw.FPDFText_IsHyphen(handle, index):
        return LINE_END_HYPHEN
    return chr(code) if code <= sys.maxunicode else "\ufffd"
