"""Tesseract parts ink from paper at one shade for the whole page, and is sure of whatever that leaves.

Writing in a gutter's shadow, or on grey paper that lies on a white or black ground, is lost without a trace.
"""

import numpy as np
from PIL import Image, ImageChops, ImageFilter

# In pixels: a square that holds both ink and paper, if it holds writing.
_SQUARE = 16
# Between a square's darkest and lightest shade. Less is the grain of paper.
_LEAST_CONTRAST = 40
_MOST_LOST = 0.05
# Darker ground is not brightened further, or its noise would become specks.
_DARKEST_PAPER = 64
# The paper's shade is taken from a picture with about this many pixels to its longer side.
_COARSE = 300


def hides_writing(image: Image.Image) -> bool:
    """Whether much that looks like writing lies wholly on one side of Tesseract's shade."""
    rows, columns = image.height // _SQUARE, image.width // _SQUARE
    squares = np.asarray(image)[: rows * _SQUARE, : columns * _SQUARE].reshape(
        rows, _SQUARE, columns, _SQUARE
    )
    darkest, lightest = squares.min(1).min(2), squares.max(1).max(2)
    contrast, shade = lightest - darkest, _otsu(image.histogram())
    written = contrast >= _LEAST_CONTRAST
    lost = (darkest + contrast // 8 > shade) | (lightest - contrast // 8 <= shade)
    return bool((written & lost).sum() > _MOST_LOST * written.sum())


def evenly_lit(image: Image.Image) -> Image.Image:
    """Each pixel against the paper around it, which becomes white."""
    coarse = image.reduce(max(image.size) // _COARSE + 1)
    closed = coarse.filter(ImageFilter.MaxFilter(5)).filter(ImageFilter.MinFilter(5))
    paper = closed.resize(image.size, Image.Resampling.BILINEAR)
    ink = np.asarray(ImageChops.subtract(paper, image), np.uint16) * 255
    return Image.fromarray((255 - ink // np.maximum(np.asarray(paper), _DARKEST_PAPER)).astype(np.uint8))


def _otsu(histogram: list[int]) -> int:
    """The shade that parts the pixels into the two most distinct groups."""
    below = np.cumsum(histogram, dtype=float)
    sums = np.cumsum(np.arange(256.0) * histogram)
    spread = (sums[-1] * below - sums * below[-1]) ** 2 / np.maximum(below * (below[-1] - below), 1)
    return int(spread.argmax())
