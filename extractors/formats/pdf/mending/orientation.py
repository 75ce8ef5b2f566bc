"""Turns a page so that its text runs left to right. PDFium scrambles lines that run any other way."""

from collections import Counter

from extractors.formats.pdf.native.page import Box, TextPage
from extractors.formats.pdf.native.pdfium import raw

# The parts a, b, c, d of a matrix, for a turn by right angles, a mirroring, or both.
Axes = tuple[int, int, int, int]
_UPRIGHT: Axes = (1, 0, 0, 1)


def turn_upright(page: TextPage) -> None:
    """Changes only the page in memory."""
    # Nearly every page is settled by a glance at three characters.
    axes = _UPRIGHT if set(_sample(page, 3)) <= {_UPRIGHT} else _prevailing(page)
    rotation = raw.FPDFPage_GetRotation(page.page)
    if not page.chars or (axes == _UPRIGHT and not rotation):
        return
    a, c, b, d = axes  # Transposed, which undoes it.
    for index in range(raw.FPDFPage_CountObjects(page.page)):
        raw.FPDFPageObj_Transform(raw.FPDFPage_GetObject(page.page, index), a, b, c, d, 0, 0)
    left, bottom, right, top = page.bounds
    xs = sorted((a * left + c * bottom, a * right + c * top))
    ys = sorted((b * left + d * bottom, b * right + d * top))
    page.bounds = Box(xs[0], ys[0], xs[1], ys[1])
    raw.FPDFPage_SetRotation(page.page, 0)
    page.reload()
    raw.FPDFPage_SetRotation(page.page, rotation)


def axes_of(page: TextPage, index: int) -> Axes:
    size, a, b, c, d = page.setting(index)
    # A negative size is another way to write a half turn.
    sign = -1 if size < 0 else 1
    if abs(a) >= abs(b):
        return sign if a >= 0 else -sign, 0, 0, sign if d >= 0 else -sign
    return 0, sign if b >= 0 else -sign, sign if c >= 0 else -sign, 0


def _prevailing(page: TextPage) -> Axes:
    return Counter(_sample(page, 41) or [_UPRIGHT]).most_common(1)[0][0]


def _sample(page: TextPage, count: int) -> list[Axes]:
    length = len(page.chars)
    starts = (length * step // (count + 1) for step in range(1, count + 1))
    # Spaces and line breaks that PDFium inferred have no direction.
    indexes = (start + len(text := page.chars[start : start + 4]) - len(text.lstrip()) for start in starts)
    return [axes_of(page, index) for index in indexes if page.chars[index : index + 1].strip()]
