"""A page as a picture."""

import ctypes
import math
from contextlib import closing

from PIL import Image

from extractors.formats.pdf.annotations import Annotations
from extractors.formats.pdf.document import Pdf
from extractors.formats.pdf.native.objects import Point, drawn_on
from extractors.formats.pdf.native.page import Box
from extractors.formats.pdf.native.pdfium import Handle, raw

_POINTS_PER_INCH = 72
_MOST_PIXELS_OF_A_GLANCE = 4_000_000
# PDFium maps to whole pixels, so the picture is given a great many.
_GRID = 100_000
_WHITE = 0xFFFFFFFF


def render_for_ocr(
    pdf: Pdf, number: int, dpi: int, most_pixels: int, with_text: bool
) -> tuple[Image.Image, float]:
    """In grey, without annotations, whose text is read apart; and the resolution that it could have."""
    with pdf.page(number) as page:
        if not with_text:
            _hide_text(page)
        scale = _fitting(page, dpi / _POINTS_PER_INCH, most_pixels)
        return _render(page, scale, None), scale * _POINTS_PER_INCH


def render_for_display(pdf: Pdf, number: int, width: int, most_pixels: int) -> Image.Image:
    with closing(Annotations(pdf)) as annotations, pdf.page(number) as page:
        scale = _fitting(page, width / raw.FPDF_GetPageWidthF(page), most_pixels)
        return _render(page, scale, annotations.form)


def render_regions(page: Handle, boxes: list[Box], dpi: int) -> list[Image.Image]:
    """In grey, and without the page's text."""
    _hide_text(page)
    image = _render(page, _fitting(page, dpi / _POINTS_PER_INCH, _MOST_PIXELS_OF_A_GLANCE), None)
    return [image.crop(_region(page, box, image)) for box in boxes]


def render_only(page: Handle, boxes: list[Box], dpi: int, most_pixels: int) -> tuple[Image.Image, float]:
    """As `render_for_ocr` without text, and blank outside the boxes."""
    _hide_text(page)
    scale = _fitting(page, dpi / _POINTS_PER_INCH, most_pixels)
    whole = _render(page, scale, None)
    image = Image.new("L", whole.size, "white")
    for region in (_region(page, box, whole) for box in boxes):
        image.paste(whole.crop(region), region)
    return image, scale * _POINTS_PER_INCH


def corners_of(page: Handle, box: Box) -> list[Point]:
    """As shares of the sides of the page's picture, from its top left corner."""
    x, y = ctypes.c_int(), ctypes.c_int()
    corners = []
    for point in (box.left, box.top), (box.right, box.top), (box.right, box.bottom), (box.left, box.bottom):
        raw.FPDF_PageToDevice(page, 0, 0, _GRID, _GRID, 0, *point, x, y)
        corners.append((x.value / _GRID, y.value / _GRID))
    return corners


def _region(page: Handle, box: Box, image: Image.Image) -> tuple[int, int, int, int]:
    xs, ys = ([min(max(share, 0), 1) for share in axis] for axis in zip(*corners_of(page, box), strict=True))
    left, top = int(min(xs) * image.width), int(min(ys) * image.height)
    return left, top, int(max(xs) * image.width) + 1, int(max(ys) * image.height) + 1


def _hide_text(page: Handle) -> None:
    for drawn in drawn_on(page):
        if drawn.kind == raw.FPDF_PAGEOBJ_TEXT:
            raw.FPDFPageObj_SetIsActive(drawn.handle, False)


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
