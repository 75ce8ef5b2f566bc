"""A page's words in invisible type, as a PDF of their own."""

import math
import zlib
from collections.abc import Callable, Iterator
from itertools import groupby

from extractors.formats.pdf.bidi import RIGHT_TO_LEFT
from extractors.formats.pdf.writing import assemble, stream
from extractors.ocr.boxes import Boxes, Line, Point

# Every viewer has Courier, and its letters are all as wide, so a word can be stretched to fit its box.
_ADVANCE = 0.6
# The share of a line's height that lies below its baseline.
_DESCENT = 0.22
# Codes that have a glyph in any encoding. A map in each font says which characters they stand for.
_CODES = range(33, 127)
_SPACE = 32

# A font's number and a code in it.
Glyph = tuple[int, int]


def text_layer(boxes: Boxes, to_page: Callable[[Point], Point]) -> bytes:
    """`to_page` gives the coordinates in the scanned page of a point in its picture."""
    letters = sorted({char for line in boxes.lines for word in line.words for char in word.text} - {" "})
    alphabets = [letters[start : start + len(_CODES)] for start in range(0, len(letters), len(_CODES))]
    glyphs = {
        char: (font, code)
        for font, alphabet in enumerate(alphabets)
        for char, code in zip(alphabet, _CODES, strict=False)
    }
    content = "\n".join(["BT 3 Tr", *_commands(boxes, to_page, glyphs), "ET"]).encode()
    fonts = " ".join(f"/F{font} {6 + 2 * font} 0 R" for font in range(len(alphabets)))
    (left, right), (bottom, top) = map(sorted, zip(to_page((0, 0)), to_page((1, 1)), strict=True))
    objects = [
        b"<< /Type /Catalog /Pages 3 0 R >>",
        b"<< >>",
        b"<< /Type /Pages /Kids [4 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 3 0 R /MediaBox [{left:.2f} {bottom:.2f} {right:.2f} {top:.2f}] "
        f"/Contents 5 0 R /Resources << /Font << {fonts} >> >> >>".encode(),
        stream(zlib.compress(content), b"/Filter /FlateDecode "),
    ]
    for alphabet in alphabets:
        objects += [
            b"<< /Type /Font /Subtype /Type1 /BaseFont /Courier /ToUnicode %d 0 R >>" % (len(objects) + 2),
            stream(zlib.compress(_unicode_map(alphabet)), b"/Filter /FlateDecode "),
        ]
    return assemble(objects)


def _commands(boxes: Boxes, to_page: Callable[[Point], Point], glyphs: dict[str, Glyph]) -> Iterator[str]:
    def place(x: float, y: float) -> Point:
        return to_page(boxes.frame.on_page(x, y))

    for top, bottom, words in _level_runs(boxes):
        left, right, middle = words[0].left, words[-1].right, (top + bottom) / 2
        centre = (left + right) / 2
        x, y = place(centre, middle)
        across = _level(place(left, middle), place(right, middle))
        up = _level(place(centre, bottom), place(centre, top))
        x, y = x - (0.5 - _DESCENT) * up[0], y - (0.5 - _DESCENT) * up[1]
        for word in words:
            start = (word.left - centre) / max(right - left, 1)
            stretch = max(word.right - word.left, 1) / max(right - left, 1) / (_ADVANCE * len(word.text))
            origin = x + start * across[0], y + start * across[1]
            matrix = (stretch * across[0], stretch * across[1], *up, *origin)
            yield " ".join(f"{part:.3f}" for part in matrix) + " Tm"
            yield from _shown(word.text, glyphs)


def _level_runs(boxes: Boxes) -> Iterator[Line]:
    """Poppler breaks a sloping word into its letters. So a line lies level, or if steep, each word of it."""
    slope = abs(math.tan(math.radians((boxes.frame.degrees + 45) % 90 - 45)))
    for line in boxes.lines:
        words = sorted(line.words, key=lambda word: word.left)
        if slope * (words[-1].right - words[0].left) <= line.bottom - line.top:
            yield line._replace(words=words)
        else:
            yield from (line._replace(words=[word]) for word in words)


def _shown(word: str, glyphs: dict[str, Glyph]) -> Iterator[str]:
    drawn = word[::-1] if RIGHT_TO_LEFT.search(word) else word
    for font, run in groupby((glyphs.get(char, (0, _SPACE)) for char in f"{drawn} "), lambda glyph: glyph[0]):
        yield f"/F{font} 1 Tf <{bytes(code for _, code in run).hex()}> Tj"


def _level(start: Point, end: Point) -> Point:
    """The step from one point to the other, turned to the nearest axis."""
    x, y = end[0] - start[0], end[1] - start[1]
    length = max(math.hypot(x, y), 0.1)
    return (math.copysign(length, x), 0) if abs(x) > abs(y) else (0, math.copysign(length, y))


def _unicode_map(alphabet: list[str]) -> bytes:
    pairs = [(_SPACE, " "), *zip(_CODES, alphabet, strict=False)]
    entries = "\n".join(f"<{code:02x}> <{char.encode('utf-16-be').hex()}>" for code, char in pairs)
    return (
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
        "/CMapName /Words def /CMapType 2 def\n1 begincodespacerange <00> <ff> endcodespacerange\n"
        f"{len(pairs)} beginbfchar\n{entries}\nendbfchar\n"
        "endcmap CMapName currentdict /CMap defineresource pop end end"
    ).encode()
