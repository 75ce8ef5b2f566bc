"""PDF, a paged format. Pillow, Tesseract and pdfplumber are imported only for a page that needs them."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from extractors.formats.containers.unpacking import Unpacker
from extractors.formats.contents import absolute, make_outline, outgoing
from extractors.formats.pdf.annotations import Annotations, unpack_attachments
from extractors.formats.pdf.document import DamagedPageError, Pdf, TextPage, open_pdf
from extractors.formats.pdf.native.objects import Point
from extractors.formats.pdf.native.page import Box
from extractors.formats.pdf.properties import read_properties
from extractors.formats.pdf.scans.insets import pictured_writing, read_insets, with_inset
from extractors.formats.pdf.scans.survey import is_scanned, survey
from extractors.formats.pdf.text import flowing_text, head_and_foot, mend
from extractors.formats.pdf.words import placed_words
from extractors.model import Content, Page
from extractors.ocr import engine
from extractors.options import Limits, ReadOptions
from extractors.text.layout import lay_out

if TYPE_CHECKING:
    from PIL.Image import Image

_SAMPLE_PAGES = 6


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
    from extractors.formats.pdf.scans.rendering import render_for_ocr

    most_pixels = min(options.limits.max_pixels, engine.MOST_PIXELS)
    with open_pdf(file) as pdf, closing(Annotations(pdf)) as annotations:
        with pdf.text_page(page.number) as source:
            notes, _ = annotations.read(source.page)
            mend(source)
            text = flowing_text(source)
            found = survey(source, text)
            if found.is_typeset and (insets := pictured_writing(pdf, page.number, source)):
                return _with_insets(pdf, source, insets, page, options)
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
    from extractors.formats.pdf.scans.rendering import render_for_display

    with open_pdf(file) as pdf:
        return render_for_display(pdf, number, width, min(limits.max_pixels, engine.MOST_PIXELS))


def words_on(file: Path, number: int) -> list[tuple[str, list[Point]]]:
    """The words of a page's own text, with their corners in its picture."""
    from extractors.formats.pdf.scans.rendering import corners_of

    words = []
    with open_pdf(file) as pdf, pdf.text_page(number) as source:
        for indexes, word in placed_words(source):
            first, last = source.box(indexes[0]), source.box(indexes[-1])
            box = Box(*map(min, first[:2], last[:2]), *map(max, first[2:], last[2:]))
            words.append((word.text, corners_of(source.page, box)))
    return words


def is_scan(file: Path) -> bool:
    """Whether at least half of a few pages, from all through the file, are scanned."""
    with open_pdf(file) as pdf:
        if not pdf.has_pictures:
            return False
        verdicts = []
        for number in range(1, pdf.page_count + 1)[:: pdf.page_count // _SAMPLE_PAGES + 1]:
            with suppress(DamagedPageError), pdf.text_page(number) as source:
                verdicts.append(is_scanned(source))
    return 2 * sum(verdicts) >= len(verdicts) > 0


def _with_insets(pdf: Pdf, source: TextPage, insets: list[Box], page: Page, options: ReadOptions) -> Page:
    if not (reading := read_insets(pdf, page.number, insets, options)):
        return replace(page, method="text")
    text = with_inset(page.text, source, insets[0], reading.text)
    html = page.html and f"{page.html}<p>{escape(reading.text)}</p>"
    return replace(page, text=text, html=html, method="ocr", boxes=reading.boxes)


def _read_page(pdf: Pdf, number: int, source: TextPage, notes: str, options: ReadOptions) -> Page:
    mend(source, keep_line_numbers=options.layout)
    text = flowing_text(source)
    found = survey(source, text)
    page = Page(number, _joined(text, notes), pdf.label(number), "none" if found.wants_ocr else found.origin)
    if found.is_typeset and pictured_writing(pdf, number, source):
        page.method = "none"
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
