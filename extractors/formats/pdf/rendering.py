"""A page as a picture."""

import ctypes
import math
from contextlib import closing

from PIL import Image

from extractors.formats.pdf.annotations import Annotations
from extractors.formats.pdf.document import Pdf
from extractors.formats.pdf.objects import drawn_on
from extractors.formats.pdf.pdfium import Handle, raw

_POINTS_PER_INCH = 72
_WHITE = 0xFFFFFFFF


def render_for_ocr(
    pdf: Pdf, number: int, dpi: int, most_pixels: int, with_text: bool
) -> tuple[Image.Image, float]:
    """In grey, without annotations, whose text is read apart; and the resolution that it could have."""
    with pdf.page(number) as page:
        if not with_text:
            for drawn in drawn_on(page):
                if drawn.kind == raw.FPDF_PAGEOBJ_TEXT:
                    raw.FPDFPageObj_SetIsActive(drawn.handle, False)
        scale = _fitting(page, dpi / _POINTS_PER_INCH, most_pixels)
        return _render(page, scale, None), scale * _POINTS_PER_INCH


def render_for_display(pdf: Pdf, number: int, width: int, most_pixels: int) -> Image.Image:
    with closing(Annotations(pdf)) as annotations, pdf.page(number) as page:
        scale = _fitting(page, width / raw.FPDF_GetPageWidthF(page), most_pixels)
        return _render(page, scale, annotations.form)


def _fitting(page: Handle, scale: float, most_pixels: int) -> float:
    area = raw.FPDF_GetPageWidthF(page) * raw.FPDF_GetPageHeightF(page)
    return min(scale, math.sqrt(most_pixels / area))


def _render(page: Handle, scale: float, form: Handle | None) -> Image.Image:
    size = [max(round(side(page) * scale), 1) for side in (raw.FPDF_GetPageWidthF, raw.FPDF_GetPageHeightF)]
    width, height = size
    depth, kind = (4, raw.FPDFBitmap_BGRx) if form else (1, raw.FPDFBitmap_Gray)
    pixels = ctypes.create_string_buffer(width * height * depth)
    bitmap = raw.FPDFBitmap_CreateEx(width, height, kind, pixels, width * depth)
    raw.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, _WHITE)
    raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, raw.FPDF_ANNOT if form else 0)
    if form:
        raw.FPDF_FFLDraw(form, bitmap, page, 0, 0, width, height, 0, 0)
    raw.FPDFBitmap_Destroy(bitmap)
    if form:
        return Image.frombytes("RGB", (width, height), pixels.raw, "raw", "BGRX")
    return Image.frombytes("L", (width, height), pixels.raw)
