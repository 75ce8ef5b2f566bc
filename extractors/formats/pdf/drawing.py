"""The rules, shading and other shapes that a page draws, as the search for tables wants them."""

import ctypes
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from extractors.formats.pdf.native.objects import Drawn, Point, drawn_on
from extractors.formats.pdf.native.pdfium import Handle, raw
from extractors.tables.model import Area, Drawing, Rule

Colour = tuple[int, ...]

# In points. A filled box that is thinner is a rule.
_THICKEST_RULE = 3.5
_STRAIGHT = 0.6
# Word shades a cell, and then each line in it once more.
_SHADES_COMPARED = 12
_WHITE = (255, 255, 255)


def drawing_of(page: Handle) -> Drawing:
    level: list[Rule] = []
    upright: list[Rule] = []
    shapes: list[Area] = []
    shades: dict[Colour, list[Area]] = defaultdict(list)
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    for drawn in drawn_on(page):
        if drawn.kind != raw.FPDF_PAGEOBJ_PATH:
            continue
        raw.FPDFPath_GetDrawMode(drawn.handle, fill, stroke)
        for points in drawn.outlines():
            xs, ys = zip(*points, strict=True)
            left, bottom, right, top = area = Area(min(xs), min(ys), max(xs), max(ys))
            if min(right - left, top - bottom) <= _THICKEST_RULE:
                if right - left >= top - bottom:
                    level.append(Rule((bottom + top) / 2, left, right))
                else:
                    upright.append(Rule((left + right) / 2, bottom, top))
                continue
            steps = [(abs(x1 - x0), abs(y1 - y0)) for (x0, y0), (x1, y1) in pairwise(points)]
            slanting = sum(max(step) for step in steps if min(step) >= _STRAIGHT)
            # A frame may have round corners.
            is_square = slanting <= 0.15 * sum(map(max, steps))
            if not is_square:
                shapes.append(area)
            if stroke.value:
                _add_sides(points, level, upright)
            elif is_square and (colour := _colour(drawn)) != _WHITE:
                _add_shade(area, shades[colour])
    for areas in shades.values():
        level += _seen([(Rule(b, left, right), Rule(t, left, right)) for left, b, right, t in areas])
        upright += _seen([(Rule(left, b, t), Rule(right, b, t)) for left, b, right, t in areas])
    return Drawing(level, upright, shapes)


def _add_sides(points: list[Point], level: list[Rule], upright: list[Rule]) -> None:
    for (x0, y0), (x1, y1) in pairwise(points):
        if abs(y1 - y0) < _STRAIGHT:
            level.append(Rule(y0, min(x0, x1), max(x0, x1)))
        elif abs(x1 - x0) < _STRAIGHT:
            upright.append(Rule(x0, min(y0, y1), max(y0, y1)))


def _add_shade(area: Area, shades: list[Area]) -> None:
    if not any(each.overlap(area) > 0.95 * area.size for each in shades[-_SHADES_COMPARED:]):
        shades.append(area)


def _colour(drawn: Drawn) -> Colour:
    parts = [ctypes.c_uint() for _ in range(4)]
    raw.FPDFPageObj_GetFillColor(drawn.handle, *parts)
    return tuple(part.value for part in parts[:3])


def _seen(sides: list[tuple[Rule, Rule]]) -> Iterator[Rule]:
    """Of the opposite sides of boxes of one colour, those that no other box lies against."""
    for facing in (0, 1):
        opposite: dict[int, list[Rule]] = defaultdict(list)
        for pair in sides:
            opposite[round(pair[1 - facing].at)].append(pair[1 - facing])
        for pair in sides:
            side = pair[facing]
            near = (other for step in (-1, 0, 1) for other in opposite.get(round(side.at) + step, ()))
            if not any(
                abs(other.at - side.at) < 0.3 and min(other.end, side.end) - max(other.start, side.start) > 1
                for other in near
            ):
                yield side
