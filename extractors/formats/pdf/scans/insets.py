"""Pictures of writing on a page that has text of its own, such as a letter shown as an exhibit."""

from extractors.formats.pdf.document import Pdf
from extractors.formats.pdf.native.objects import drawn_on
from extractors.formats.pdf.native.page import LINE, Box, TextPage
from extractors.formats.pdf.native.pdfium import kinds_at, raw
from extractors.formats.pdf.text import flowing_text
from extractors.ocr import engine
from extractors.options import ReadOptions

# As shares of the page's area and width. Smaller pictures are logos, signatures and formulas.
_LEAST_COVER = 0.03
_LEAST_WIDTH = 0.25
# A picture with more of the page's characters on it is a background, or has been read already.
_MOST_CHARACTERS_ON_IT = 40
_GLANCE_DPI = 100
_LEAST_CONFIDENCE = 0.6
_FEWEST_WORDS = 4


def pictured_writing(pdf: Pdf, number: int, page: TextPage) -> list[Box]:
    """Only a large picture is decoded, and none is read."""
    if not pdf.has_pictures or not _large_pictures(page):
        return []
    from extractors.formats.pdf.scans.rendering import render_regions
    from extractors.ocr.lines import shows_writing

    # Mending may have turned the page.
    with pdf.text_page(number) as untouched:
        pictures = _large_pictures(untouched)
        glances = render_regions(untouched.page, pictures, _GLANCE_DPI)
    return [box for box, glance in zip(pictures, glances, strict=True) if shows_writing(glance)]


def read_insets(pdf: Pdf, number: int, insets: list[Box], options: ReadOptions) -> engine.Reading | None:
    """None if they hold no words after all."""
    from extractors.formats.pdf.scans.rendering import render_only

    most_pixels = min(options.limits.max_pixels, engine.MOST_PIXELS)
    with pdf.page(number) as page:
        image, dpi = render_only(page, insets, engine.DPI, most_pixels)
    reading = engine.recognize(image, dpi, options)
    words = sum(word.isalpha() and len(word) > 2 for word in reading.text.split())
    return reading if reading.confidence >= _LEAST_CONFIDENCE and words >= _FEWEST_WORDS else None


def with_inset(text: str, page: TextPage, inset: Box, writing: str) -> str:
    """The page's `text`, with the writing before the first line under its picture; or else at the end."""
    for line in LINE.finditer(page.chars):
        x, y = page.origin(line.start())
        if y < inset.bottom and x < inset.right and page.origin(line.end() - 1)[0] > inset.left:
            if text.startswith(head := flowing_text(page, 0, line.start())):
                return "\n\n".join(filter(None, (head, writing, text.removeprefix(head).lstrip())))
            break
    return f"{text}\n\n{writing}"


def _large_pictures(page: TextPage) -> list[Box]:
    kinds = kinds_at(page.page, range(raw.FPDFPage_CountObjects(page.page)))
    if raw.FPDF_PAGEOBJ_IMAGE not in kinds and raw.FPDF_PAGEOBJ_FORM not in kinds:
        return []
    bounds = page.bounds
    boxes = (each.box() for each in drawn_on(page.page) if each.kind == raw.FPDF_PAGEOBJ_IMAGE)
    return [
        box
        for box in boxes
        if box.overlap(bounds) >= _LEAST_COVER * bounds.width * bounds.height
        and box.width >= _LEAST_WIDTH * bounds.width
        and _characters_on(page, box) <= _MOST_CHARACTERS_ON_IT
    ]


def _characters_on(page: TextPage, box: Box) -> int:
    return int(raw.FPDFText_GetBoundedText(page.handle, box.left, box.top, box.right, box.bottom, None, 0))
