"""Where the words of a scanned page stand. They are stored with its text, so that OCR is done once."""

import json
import math
import zlib
from collections.abc import Iterator
from typing import NamedTuple

Point = tuple[float, float]


class WordBox(NamedTuple):
    text: str
    left: int
    right: int


class Line(NamedTuple):
    top: int
    bottom: int
    words: list[WordBox]


class Frame(NamedTuple):
    """The picture that was read: the page, turned counter-clockwise about its centre, on a canvas."""

    page: tuple[int, int]
    canvas: tuple[int, int]
    degrees: float = 0

    def on_page(self, x: float, y: float) -> Point:
        """A pixel of the canvas, as shares of the page's width and height from its top left corner."""
        cos, sin = math.cos(math.radians(self.degrees)), math.sin(math.radians(self.degrees))
        x, y = x - self.canvas[0] / 2, y - self.canvas[1] / 2
        return (x * cos - y * sin) / self.page[0] + 0.5, (x * sin + y * cos) / self.page[1] + 0.5


class Boxes(NamedTuple):
    """Lines in the order of reading, in pixels of the frame's canvas."""

    frame: Frame
    lines: list[Line]
    # Tesseract's code of the page's language, if that was not installed.
    missing_language: str | None = None

    def outlines(self) -> Iterator[tuple[str, list[Point]]]:
        """Each word with its four corners on the page."""
        for top, bottom, words in self.lines:
            for text, left, right in words:
                corners = (left, top), (right, top), (right, bottom), (left, bottom)
                yield text, [self.frame.on_page(*corner) for corner in corners]

    def packed(self) -> bytes:
        """About ten bytes a word."""
        return zlib.compress(json.dumps(self, ensure_ascii=False, separators=(",", ":")).encode())


def unpack_boxes(packed: bytes) -> Boxes:
    (page, canvas, degrees), lines, missing_language = json.loads(zlib.decompress(packed))
    return Boxes(
        Frame(tuple(page), tuple(canvas), degrees),
        [Line(top, bottom, [WordBox(*word) for word in words]) for top, bottom, words in lines],
        missing_language,
    )
