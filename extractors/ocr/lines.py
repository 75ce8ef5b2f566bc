"""Sees lines of writing in a grey picture without reading them: whether there are any, and how they slope."""

import math
import re
from collections.abc import Iterable
from itertools import groupby

from PIL import Image, ImageChops, ImageStat

_THUMBNAIL = 1000
_STRIPS = 48
# The difference between neighbouring pixels that marks the edge of a stroke, and not the grain of paper.
_EDGE = 24
# In degrees. Tesseract follows a slighter slope by itself.
_STEEPEST = 15
_SLIGHTEST = 1.0
# How much more sharply the rows must stand out at an angle than they do at most angles.
_CLEAR_PEAK = 2.0
# In pixels at 100 dpi: type of some 5 to 30 points.
_LINE_HEIGHTS = range(4, 36)
# The share of a row's pixels that are edges, out of 255, in a line of writing.
_DENSE = 40
# Type with an x of this many pixels has detail to spare.
LARGE_LETTER = 21
# In degrees. For so slight a turn, large type bears a shift by whole pixels, which is ten times as fast.
_SLIGHT = 2
# In pixels: lower marks are specks, dots and accents.
_LOWEST_LETTER = 9
_FEWEST_LETTERS = 100


def skew_of(image: Image.Image) -> float:
    """The degrees to turn a page counter-clockwise, so that its lines are level. 0 if it needs no turn."""
    strokes = _strokes(image.reduce(max(image.size) // _THUMBNAIL + 1))
    strips = strokes.resize((_STRIPS, strokes.height), Image.Resampling.BOX).convert("F")

    def sharpness(degrees: float) -> float:
        rise = math.tan(math.radians(degrees)) * strokes.width / _STRIPS
        # A margin keeps every row in the picture, and whole rows are moved so that no angle blurs them.
        margin = math.ceil(abs(rise) * _STRIPS / 2) + 1
        shear = (1, 0, 0, rise, 1, -margin - rise * _STRIPS / 2)
        rows = strips.transform((_STRIPS, strips.height + 2 * margin), Image.Transform.AFFINE, shear)
        means = _row_means(rows)
        return math.dist(means[:-1], means[1:]) ** 2

    coarse = {half / 2: sharpness(half / 2) for half in range(-2 * _STEEPEST, 2 * _STEEPEST + 1)}
    best = max(coarse, key=coarse.__getitem__)
    if abs(best) < _SLIGHTEST or coarse[best] <= _CLEAR_PEAK * sorted(coarse.values())[len(coarse) // 2]:
        return 0
    return round(max((best + step / 20 for step in range(-7, 8)), key=sharpness), 2)


def turned(image: Image.Image, degrees: float) -> Image.Image:
    """Counter-clockwise, with the new corners in the colour of the paper."""
    if not degrees:
        return image
    paper = ImageStat.Stat(image).median[0]
    may_shift = abs(degrees) < _SLIGHT and letter_height(image) >= LARGE_LETTER
    resampling = Image.Resampling.NEAREST if may_shift else Image.Resampling.BICUBIC
    return image.rotate(degrees, resampling, expand=True, fillcolor=paper)


def letter_height(image: Image.Image) -> int:
    """Of a level page: about the pixels of an x in its smaller type. 0 if it has too little writing."""
    strips = _strokes(image.reduce((2, 1))).resize((_STRIPS, image.height), Image.Resampling.BOX)
    columns = strips.transpose(Image.Transpose.TRANSPOSE).tobytes()
    heights = sorted(map(len, re.findall(rb"[^\0-\x10]{%d,}" % _LOWEST_LETTER, columns)))
    return heights[len(heights) // 5] if len(heights) >= _FEWEST_LETTERS else 0


def shows_writing(image: Image.Image) -> bool:
    """Of a picture at 100 dpi. Writing is bands that are dense with strokes, with quiet rows between."""
    strokes = _strokes(image)
    # In a narrow strip, the lines of a skewed scan stay apart.
    width = max(strokes.width // 5, 1)
    strips = (strokes.crop((left, 0, left + width, strokes.height)) for left in range(0, 5 * width, width))
    return sum(_count_lines(_row_means(strip.convert("F"))) >= 2 for strip in strips) >= 3


def _count_lines(rows: Iterable[float]) -> int:
    bands = [list(band) for is_inked, band in groupby(rows, lambda row: row > _DENSE / 2) if is_inked]
    lines = [band for band in bands if len(band) in _LINE_HEIGHTS and max(band) > _DENSE]
    # A photograph or a drawing has a few such bands too, among others of any height.
    return len(lines) if sum(map(len, lines)) > sum(map(len, bands)) / 2 else 0


def _strokes(image: Image.Image) -> Image.Image:
    """The upright edges. Letters have many, while rules, borders and shadows have next to none."""
    edges = ImageChops.difference(image, ImageChops.offset(image, 1, 0))
    return edges.point(lambda difference: 255 if difference > _EDGE else 0)


def _row_means(image: Image.Image) -> "memoryview[float]":
    return memoryview(image.resize((1, image.height), Image.Resampling.BOX).tobytes()).cast("f")
