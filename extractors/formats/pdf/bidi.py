"""Puts Hebrew and Arabic in reading order. PDFium's own order depends on the file's maker."""

import re
import unicodedata
from itertools import groupby

from extractors.formats.pdf.native.page import ERASED, Box, TextPage
from extractors.formats.pdf.native.pdfium import raw

_RIGHT = "\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdcf\ufdf0-\ufdff\ufe70-\ufefc"
_LEFT = "A-Za-zÀ-ÖØ-öø-ʯͰ-֏"
RIGHT_TO_LEFT = re.compile(f"[{_RIGHT}]")
_LEFT_LETTER = re.compile(f"[{_LEFT}]")
_RIGHT_RUN = re.compile(f"[{_RIGHT}](?:[^{_LEFT}]*[{_RIGHT}])?")
_LEFT_RUN = re.compile(rf"([{_LEFT}](?:[^{_RIGHT}]*[{_LEFT}\d])?|\d+(?:[.,:/-]\d+)*)")
_INSIDE_OUT = re.compile(r"^[^()]*\)[^()]*\(")
_MIRRORED = str.maketrans("()", ")(")
_LAM = "\u0644"
# As shares of the height of a line.
_SPACE = 0.15
_WIDE_GAP = 0.7


def in_reading_order(page: TextPage, start: int, stop: int) -> str:
    """The text of a line, worked out from where its glyphs stand."""
    shown = _left_to_right(page, start, stop)
    if len(RIGHT_TO_LEFT.findall(shown)) < len(_LEFT_LETTER.findall(shown)):
        return _RIGHT_RUN.sub(lambda run: _from_the_right(run[0]), shown)
    text = _from_the_right(shown)
    return text.translate(_MIRRORED) if _INSIDE_OUT.match(text) else text


def _from_the_right(shown: str) -> str:
    """Numbers and Latin words, which the split puts at odd places, keep their own direction."""
    pieces = _LEFT_RUN.split(shown)
    return "".join(reversed([piece if place % 2 else piece[::-1] for place, piece in enumerate(pieces)]))


def _left_to_right(page: TextPage, start: int, stop: int) -> str:
    indexes = [index for index in range(start, stop) if _is_written(page, index)]
    glyphs = [(box, _glyph_text(page, list(group))) for box, group in groupby(indexes, page.box)]
    bases = [glyph for glyph in glyphs if not _is_mark(glyph[1])]
    bases.sort(key=lambda glyph: (glyph[0].centre[0], not RIGHT_TO_LEFT.search(glyph[1])))
    texts = [text for _, text in bases] or [""]
    for box, text in glyphs:
        if _is_mark(text):
            place = _nearest(box, bases)
            texts[place] = text + texts[place]
    # A file that writes its spaces leaves only wide gaps unwritten.
    space = _WIDE_GAP if " " in texts else _SPACE
    for place in range(1, len(bases)):
        before, box = bases[place - 1][0], bases[place][0]
        if box.left - before.right > space * box.height:
            texts[place - 1] += " "
    return " ".join("".join(texts).split())


def _is_written(page: TextPage, index: int) -> bool:
    # A file may give a joined word's whole text to one of its glyphs, and none to the others.
    unmapped = raw.FPDFText_HasUnicodeMapError(page.handle, index)
    return page.chars[index] != ERASED and not unmapped and not page.is_generated(index)


def _glyph_text(page: TextPage, indexes: list[int]) -> str:
    """PDFium gives the letters of a ligature from left to right, but lam-alef either way."""
    text = "".join(page.chars[index] for index in indexes)
    return text[::-1] if len(text) == 2 and text[0] == _LAM and text[1] in "آأإا" else text


def _is_mark(text: str) -> bool:
    return all(map(unicodedata.combining, text)) and RIGHT_TO_LEFT.match(text) is not None


def _nearest(mark: Box, bases: list[tuple[Box, str]]) -> int:
    return min(
        range(len(bases)), key=lambda place: abs(bases[place][0].centre[0] - mark.centre[0]), default=0
    )
