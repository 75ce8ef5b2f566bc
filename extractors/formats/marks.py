"""Marks words on the picture of a page."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw

from extractors.model import Hit
from extractors.ocr.boxes import unpack_boxes
from extractors.types import mimes

_MARKER = (255, 222, 80)


def with_marks(image: Image.Image, file: Path, mime: str, number: int, hit: Hit) -> Image.Image:
    """The ink shows through a mark."""
    words = list(unpack_boxes(hit.boxes).outlines()) if hit.boxes else []
    if mime == mimes.PDF:
        from extractors.formats.pdf.reader import words_on

        words += words_on(file, number)
    pieces = [(piece, corners) for text, corners in words for piece in _pieces(text)]
    marker = Image.new("RGB", image.size, "white")
    pen = ImageDraw.Draw(marker)
    for place in _places([piece for piece, _ in pieces], hit.phrases):
        pen.polygon([(x * image.width, y * image.height) for x, y in pieces[place][1]], _MARKER)
    return ImageChops.multiply(image.convert("RGB"), marker)


def _places(pieces: Sequence[str], phrases: Collection[str]) -> Iterator[int]:
    """Spaces and hyphens are left out, so that a word is found though the end of a line breaks it."""
    text = "".join(pieces)
    starts = {start: place for place, start in enumerate(accumulate(map(len, pieces), initial=0))}
    for phrase in {"".join(_pieces(phrase)) for phrase in phrases} - {""}:
        for start, place in starts.items():
            if text.startswith(phrase, start) and start + len(phrase) in starts:
                yield from range(place, starts[start + len(phrase)])


def _pieces(text: str) -> list[str]:
    # Chinese and Japanese have no spaces, so each of their characters is a piece.
    folded = unicodedata.normalize("NFKC", text).casefold()
    return list(filter(None, re.split(r"[\W_]+|([\u3040-\u9fff])", folded)))
