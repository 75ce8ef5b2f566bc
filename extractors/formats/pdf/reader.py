"""PDF, a paged format. Pillow, Tesseract and pdfplumber are imported only for a page that needs them."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from extractors.formats.containers.unpacking import Unpacker
from extractors.formats.contents import absolute, make_outline, outgoing
from extractors.formats.pdf.annotations import Annotations, unpack_attachments
from extractors.formats.pdf.document import Pdf, TextPage, open_pdf
from extractors.formats.pdf.properties import read_properties
from extractors.formats.pdf.survey import survey
from extractors.formats.pdf.text import flowing_text, head_and_foot, mend, placed_words
from extractors.model import Content, Page
from extractors.ocr import engine
from extractors.options import Limits, ReadOptions
from extractors.text.layout import lay_out

if TYPE_CHECKING:
    from PIL.Image import Image


def outline(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    unpacker = Unpacker(scratch, options.limits)
    with open_pdf(file) as pdf:
        unpack_attachments(pdf, file, unpacker)
        return make_outline(pdf.page_count, read_properties(pdf), unpacker.members)


def read_pages(file: Path, numbers: Sequence[int], options: ReadOptions) -> tuple[list[Page], list[str]]:
    pages, links = [], []
    with open_pdf(file) as pdf, closing(Annotations(pdf)) as annotations:
        for number in numbers:
            with pdf.text_page(number) as source:
                notes, addresses = annotations.read(source.page)
                pages.append(_read_page(pdf, number, source, notes, options))
            links += addresses
    return pages, outgoing(absolute(link, options.base_url) for link in links)


def ocr_page(file: Path, page: Page, options: ReadOptions) -> Page:
    if not engine.can_read(options):
        return page
    from extractors.formats.pdf.rendering import render_for_ocr

    most_pixels = min(options.limits.max_pixels, engine.MOST_PIXELS)
    with open_pdf(file) as pdf, closing(Annotations(pdf)) as annotations:
        with pdf.text_page(page.number) as source:
            notes, _ = annotations.read(source.page)
            mend(source)
            text = flowing_text(source)
            found = survey(source, text)
            head, foot = head_and_foot(source) if found.is_partial else ("", "")
        image, dpi = render_for_ocr(pdf, page.number, engine.DPI, most_pixels, with_text=not found.is_partial)
    reading = engine.recognize(image, dpi, options)
    recognized = replace(page, method="ocr", html=None, boxes=reading.boxes)
    if found.is_partial and (reading.text or not text):
        # A stamp is exact as it stands, and OCR would garble both it and what it covers.
        return replace(recognized, text=_joined(head, reading.text, foot, notes))
    if not found.is_partial and engine.is_better(reading, text):
        return replace(recognized, text=_joined(reading.text, notes))
    return replace(page, method=found.origin) if page.method == "none" else page


def render_page(file: Path, number: int, width: int, limits: Limits) -> "Image":
    from extractors.formats.pdf.rendering import render_for_display

    with open_pdf(file) as pdf:
        return render_for_display(pdf, number, width, min(limits.max_pixels, engine.MOST_PIXELS))


def _read_page(pdf: Pdf, number: int, source: TextPage, notes: str, options: ReadOptions) -> Page:
    mend(source)
    text = flowing_text(source)
    found = survey(source, text)
    page = Page(number, _joined(text, notes), pdf.label(number), "none" if found.wants_ocr else found.origin)
    if options.layout:
        page.text = _joined(lay_out(word for _, word in placed_words(source)), notes)
    if options.tables:
        from extractors.formats.pdf.tables import blocks_with_tables
        from extractors.text.blocks import make_page

        if blocks := blocks_with_tables(source):
            tabular = make_page([*blocks, notes], layout=False)
            page.html = tabular.html
            page.text = page.text if options.layout else tabular.text
    return page


def _joined(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
