"""What is drawn on a page: runs of text, images and paths."""

import ctypes
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from extractors.formats.pdf.native.page import Box
from extractors.formats.pdf.native.pdfium import Handle, raw

Point = tuple[float, float]


class Drawn(NamedTuple):
    handle: Handle
    # One of PDFium's FPDF_PAGEOBJ constants.
    kind: int
    # The matrices of the forms that it lies in, innermost first.
    placement: tuple[Handle, ...]

    def box(self) -> Box:
        left, bottom, right, top = (ctypes.c_float() for _ in range(4))
        raw.FPDFPageObj_GetBounds(self.handle, left, bottom, right, top)
        corners = [_moved((x.value, y.value), self.placement) for x in (left, right) for y in (bottom, top)]
        xs, ys = zip(*corners, strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys))

    def outlines(self) -> list[list[Point]]:
        """Of a path: the points of each part of it. Those that steer a curve are among them."""
        matrices = (_matrix(self.handle), *self.placement)
        x, y = ctypes.c_float(), ctypes.c_float()
        outlines: list[list[Point]] = []
        for index in range(raw.FPDFPath_CountSegments(self.handle)):
            segment = raw.FPDFPath_GetPathSegment(self.handle, index)
            raw.FPDFPathSegment_GetPoint(segment, x, y)
            if not index or raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:
                outlines.append([])
            outlines[-1].append(_moved((x.value, y.value), matrices))
        return outlines


def drawn_on(page: Handle) -> Iterator[Drawn]:
    """In the order of drawing, with the contents of forms in place of the forms."""
    count = raw.FPDFPage_CountObjects(page)
    return _flattened((raw.FPDFPage_GetObject(page, index) for index in range(count)), ())


def _flattened(handles: Iterable[Handle], placement: tuple[Handle, ...]) -> Iterator[Drawn]:
    for handle in handles:
        kind = raw.FPDFPageObj_GetType(handle)
        if kind == raw.FPDF_PAGEOBJ_FORM:
            count = raw.FPDFFormObj_CountObjects(handle)
            inside = [raw.FPDFFormObj_GetObject(handle, index) for index in range(count)]
            yield from _flattened(inside, (_matrix(handle), *placement))
        else:
            yield Drawn(handle, kind, placement)


def _matrix(handle: Handle) -> Handle:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, matrix)
    return matrix


def _moved(point: Point, matrices: Iterable[Handle]) -> Point:
    x, y = point
    for m in matrices:
        x, y = m.a * x + m.c * y + m.e, m.b * x + m.d * y + m.f
    return x, y
