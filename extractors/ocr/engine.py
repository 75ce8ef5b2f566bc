"""Reads a picture of a page, and judges the reading against the text that the page had."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from extractors.ocr.boxes import Line
from extractors.ocr.hyphens import join_broken_words, mark_breaks
from extractors.ocr.junk import is_junk
from extractors.ocr.languages import installed_languages
from extractors.ocr.quality import score_text
from extractors.options import AUTO_LANGUAGE, ReadOptions
from extractors.text.layout import Word, lay_out

if TYPE_CHECKING:
    from PIL.Image import Image

    from extractors.ocr.attempts import Recognizer

DPI = 300
# Pictures are scaled down to this. It is a broadsheet newspaper at 300 dpi, and takes about 1 GB to read.
MOST_PIXELS = 40_000_000

_LONGEST_SIDE = 32_000
_FAINTEST_INK = 24
_GREYS = slice(32, 240)
_LEAST_GREY = 0.1
# A photograph, evenly lit, gives letters of less confidence.
_LEGIBLE = 0.5


class Reading(NamedTuple):
    text: str
    # Tesseract's own, from 0 to 1.
    confidence: float
    # For Page.boxes.
    boxes: bytes | None = None


def can_read(options: ReadOptions) -> bool:
    if options.ocr == "never":
        return False
    installed = installed_languages()
    return bool(installed) and set(options.ocr_languages) <= {*installed, *AUTO_LANGUAGE}


def recognize(image: "Image", dpi: float, options: ReadOptions) -> Reading:
    """Read a grey picture of a page, however it is turned."""
    darkest, lightest = image.getextrema()
    if lightest - darkest < _FAINTEST_INK:  # type: ignore[operator]
        return Reading("", 1)
    if max(image.size) > _LONGEST_SIDE:
        image = image.reduce(max(image.size) // _LONGEST_SIDE + 1)
    reading, as_read = _read(image, dpi, options)
    if sum(image.histogram()[_GREYS]) < _LEAST_GREY * image.width * image.height:
        return reading
    # It needs numpy, which a page in black and white does not.
    from extractors.ocr.lighting import evenly_lit, hides_writing

    if hides_writing(as_read):
        second, _ = _read(evenly_lit(image), dpi, options)
        if second.confidence >= _LEGIBLE and is_better(second, reading.text):
            return second
    return reading


def _read(image: "Image", dpi: float, options: ReadOptions) -> tuple[Reading, "Image"]:
    """Also gives the picture as it was turned for Tesseract."""
    languages = None if options.ocr_languages == AUTO_LANGUAGE else "+".join(options.ocr_languages)
    best, boxes = _recognizer().read(image, dpi, languages)
    text = (
        lay_out(_words(boxes.lines)) if options.layout else join_broken_words(mark_breaks(best.result.text))
    )
    return Reading(text, best.confidence, boxes.packed()), best.image


def is_better(reading: Reading, text: str) -> bool:
    """Whether OCR found clearly more good text than a page already had."""
    if not text.strip() or is_junk(text):
        return bool(reading.text) or not text.strip()
    new, old = score_text(reading.text), score_text(text)
    if new is None or old is None:
        # Too few words to judge, or a language with no word list: the old text has the benefit of the doubt.
        return _amount(reading.text) * reading.confidence > 1.1 * _amount(text)
    return _amount(reading.text) * new**2 > 1.05 * _amount(text) * old**2


def _amount(text: str) -> int:
    return sum(map(str.isalnum, text))


def _words(lines: list[Line]) -> Iterator[Word]:
    for top, bottom, words in lines:
        yield from (Word(*word, -bottom, bottom - top) for word in words)


@cache
def _recognizer() -> "Recognizer":
    # It needs Pillow, which a page with text does not.
    from extractors.ocr.attempts import Recognizer

    return Recognizer()
