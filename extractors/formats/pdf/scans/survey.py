"""Where a page's text came from, and whether OCR could do better."""

import ctypes
from typing import NamedTuple

from extractors.formats.pdf.native.objects import Drawn, drawn_on
from extractors.formats.pdf.native.page import Box, TextPage
from extractors.formats.pdf.native.pdfium import Handle, kinds_at, raw
from extractors.formats.pdf.words import placed_words
from extractors.model import Method
from extractors.ocr.junk import is_junk
from extractors.ocr.quality import score_text

# Counts of characters. A filing stamp or a vendor's notice is shorter than the first.
_LONGEST_STAMP = 500
_FEWEST_LETTERS = 12
# Shares of the page's area or sides.
_SCAN_COVER = 0.5
_PICTURE_COVER = 0.01
_MARGIN = 0.08
# Scores of quality.
_POOR_LAYER = 0.6
_GARBAGE = 0.3
_FEWEST_WORDS_TO_JUDGE = 40
# A letter drawn as an outline takes some twenty segments; a rule or a frame takes five at most.
_SEGMENTS_OF_A_LETTER = 20
_SEGMENTS_OF_A_FRAME = 5
_FEWEST_OUTLINES_BESIDE_TEXT = 300


class Survey(NamedTuple):
    origin: Method
    wants_ocr: bool
    # The page's own text is sound, and OCR is wanted for what is drawn beside it.
    is_partial: bool = False

    @property
    def is_typeset(self) -> bool:
        return self.origin == "text" and not self.wants_ocr


def survey(page: TextPage, text: str) -> Survey:
    long = len(text) >= _LONGEST_STAMP
    if long and _is_plainly_typeset(page):
        return Survey("text", is_junk(text))
    objects = list(drawn_on(page.page))
    cover, covers_text = _image_cover(page.bounds, objects)
    if cover >= _PICTURE_COVER and (_is_mostly_invisible(objects) or (covers_text and cover >= _SCAN_COVER)):
        return Survey("ocr-layer", _is_poor(text) or (not long and _letters_in_body(page) < _FEWEST_LETTERS))
    if is_junk(text):
        return Survey("text", True)
    partial = not long and _shows_more(text, cover, objects)
    return Survey("text", partial, partial)


def is_scanned(page: TextPage) -> bool:
    objects = list(drawn_on(page.page))
    cover, covers_text = _image_cover(page.bounds, objects)
    if cover >= _PICTURE_COVER and _is_mostly_invisible(objects):
        return True
    # A few words on a picture are a stamp; but on a wide page they are a slide.
    most = _LONGEST_STAMP if page.bounds.width < page.bounds.height else _FEWEST_LETTERS
    return cover >= _SCAN_COVER and (covers_text or len(page.chars) < most)


def _is_poor(layer: str) -> bool:
    words = layer.split()
    if len(words) >= _FEWEST_WORDS_TO_JUDGE:
        score, least = score_text(layer), _POOR_LAYER
    else:
        # A title or a chart's labels give a rough score, and only when repeated are they enough for one.
        score, least = score_text(" ".join(words * 10)), _GARBAGE
    return is_junk(layer) or (score is not None and score < least)


def _is_plainly_typeset(page: TextPage) -> bool:
    """A look at a few objects spares most pages the walk through all. A scan is drawn first or last."""
    count = raw.FPDFPage_CountObjects(page.page)
    kinds = kinds_at(page.page, (0, 1, count - 3, count - 2, count - 1))
    if raw.FPDF_PAGEOBJ_IMAGE in kinds or raw.FPDF_PAGEOBJ_FORM in kinds:
        return False
    return not _is_invisible(raw.FPDFPage_GetObject(page.page, count // 2))


def _shows_more(text: str, cover: float, objects: list[Drawn]) -> bool:
    """Whether a page with little or no text has a picture or outlines that could be writing."""
    letters = sum(map(str.isalpha, text))
    if letters < _FEWEST_LETTERS:
        return cover >= _PICTURE_COVER or _outlined_letters(objects) >= 3
    return cover >= _SCAN_COVER or _outlined_letters(objects) >= max(
        2 * letters, _FEWEST_OUTLINES_BESIDE_TEXT
    )


def _image_cover(bounds: Box, objects: list[Drawn]) -> tuple[float, bool]:
    """The share of the page under images, and whether most of that is drawn over most of the text."""
    texts = [place for place, each in enumerate(objects) if each.kind == raw.FPDF_PAGEOBJ_TEXT]
    middle = texts[len(texts) // 2] if texts else len(objects)
    areas = {
        place: each.box().overlap(bounds)
        for place, each in enumerate(objects)
        if each.kind == raw.FPDF_PAGEOBJ_IMAGE
    }
    total = sum(areas.values())
    over = sum(area for place, area in areas.items() if place > middle)
    return total / (bounds.width * bounds.height or 1), over > total / 2


def _is_mostly_invisible(objects: list[Drawn]) -> bool:
    hidden = [_is_invisible(each.handle) for each in objects if each.kind == raw.FPDF_PAGEOBJ_TEXT]
    return sum(hidden) > len(hidden) / 2


def _is_invisible(handle: Handle) -> bool:
    return bool(raw.FPDFTextObj_GetTextRenderMode(handle) == raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def _letters_in_body(page: TextPage) -> int:
    """Vendors hide their notices under the scan too, but keep them to the margins."""
    left, bottom, right, top = page.bounds
    side, end = _MARGIN * page.bounds.width, _MARGIN * page.bounds.height
    body = Box(left + side, bottom + end, right - side, top - end)
    words = (word for _, word in placed_words(page) if body.holds(word.left, word.baseline))
    return sum(char.isalpha() for word in words for char in word.text)


def _outlined_letters(objects: list[Drawn]) -> float:
    counts = (raw.FPDFPath_CountSegments(each.handle) for each in objects if _is_filled_path(each))
    return float(sum(count for count in counts if count > _SEGMENTS_OF_A_FRAME) / _SEGMENTS_OF_A_LETTER)


def _is_filled_path(drawn: Drawn) -> bool:
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    return bool(raw.FPDFPath_GetDrawMode(drawn.handle, fill, stroke) and fill.value)
