"""Lays invisible words over the pages of a PDF. What a page shows is neither drawn nor encoded again."""

import ctypes
from collections.abc import Mapping
from contextlib import closing
from functools import partial
from pathlib import Path

import pypdfium2

from extractors.formats.pdf.native.pdfium import raw
from extractors.ocr.boxes import Point, unpack_boxes
from extractors.searchable.text_layer import text_layer

# PDFium maps from whole pixels, so the picture is given a great many.
_GRID = 100_000


def lay_words_over(file: Path, boxes: Mapping[int, bytes], out: Path) -> None:
    """`boxes` are by the numbers of their pages."""
    with closing(pypdfium2.PdfDocument(file)) as pdf:
        for number, packed in boxes.items():
            with closing(pdf[number - 1]) as page:
                if _hidden_text(page) and _looks_alike_without_it(pdf, number):
                    _remove_hidden_text(page)
                layer = text_layer(unpack_boxes(packed), partial(_to_page, page))
                with closing(pypdfium2.PdfDocument(layer)) as words:
                    page.insert_obj(words.page_as_xobject(0, pdf).as_pageobject())
                page.gen_content()
        pdf.save(out)


def _to_page(page: pypdfium2.PdfPage, point: Point) -> Point:
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDF_DeviceToPage(page, 0, 0, _GRID, _GRID, 0, round(point[0] * _GRID), round(point[1] * _GRID), x, y)
    return x.value, y.value


def _hidden_text(page: pypdfium2.PdfPage) -> list[pypdfium2.PdfObject]:
    """An earlier OCR layer, which was too poor to keep."""
    return [each for each in page.get_objects(max_depth=1) if _is_hidden(page, each)]


def _is_hidden(page: pypdfium2.PdfPage, drawn: pypdfium2.PdfObject) -> bool:
    if drawn.type == raw.FPDF_PAGEOBJ_FORM:
        return all(_is_hidden(page, each) for each in page.get_objects(max_depth=1, form=drawn))
    return bool(raw.FPDFTextObj_GetTextRenderMode(drawn) == raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def _remove_hidden_text(page: pypdfium2.PdfPage) -> None:
    for hidden in _hidden_text(page):
        page.remove_obj(hidden)
        hidden.close()


def _looks_alike_without_it(pdf: pypdfium2.PdfDocument, number: int) -> bool:
    """To remove anything, PDFium writes a page's commands anew, and it drops those that it cannot write."""
    with closing(pypdfium2.PdfDocument.new()) as trial:
        trial.import_pages(pdf, [number - 1])
        with closing(trial[0]) as page:
            before = _glimpse(page)
            _remove_hidden_text(page)
            page.gen_content()
        with closing(trial[0]) as page:
            return _glimpse(page) == before


def _glimpse(page: pypdfium2.PdfPage) -> bytes:
    return bytes(page.render(400 / max(page.get_size())).to_pil().tobytes())
