"""Pictures as the pages of a PDF. None loses a pixel: JPEG and JPEG 2000 go in as they are."""

import io
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from PIL import Image, ImageOps
from PIL.ExifTags import Base

from extractors.formats.known.images import PAGE_IMAGES
from extractors.formats.pdf.writing import stream, write_objects
from extractors.formats.scans import folder, image
from extractors.ocr.engine import DPI
from extractors.options import Limits

_POINTS_PER_INCH = 72
# A lower resolution is a placeholder.
_LOWEST_DPI = 50
# In points. PDF allows no larger page.
_LONGEST_SIDE = 14_400
_SPACES = {"1": b"/DeviceGray", "L": b"/DeviceGray", "RGB": b"/DeviceRGB", "CMYK": b"/DeviceCMYK"}
# For each EXIF orientation, the matrix that sets the picture upright in a square of side 1.
_UPRIGHT = {
    1: b"1 0 0 1 0 0",
    2: b"-1 0 0 1 1 0",
    3: b"-1 0 0 -1 1 1",
    4: b"1 0 0 -1 0 1",
    5: b"0 -1 -1 0 1 1",
    6: b"0 -1 1 0 0 1",
    7: b"0 1 1 0 0 0",
    8: b"0 1 -1 0 1 0",
}
_FIRST_ON_ITS_SIDE = 5


class Embedded(NamedTuple):
    """A PDF's image object, and the page that it fills."""

    picture: bytes
    width: float
    height: float
    matrix: bytes


def embed_page(file: Path, mime: str, number: int, limits: Limits) -> Embedded:
    if mime == PAGE_IMAGES:
        return _embed(*folder.picture_of(file, number, limits), limits)
    with file.open("rb") as source:
        return _embed(source, number, limits)


def write_pictures(pictures: Iterable[Embedded], count: int, out: Path) -> None:
    def objects() -> Iterator[bytes]:
        numbers = range(4, 4 + 3 * count, 3)
        yield b"<< /Type /Catalog /Pages 3 0 R >>"
        yield b"<< >>"
        kids = b" ".join(b"%d 0 R" % number for number in numbers)
        yield b"<< /Type /Pages /Kids [%s] /Count %d >>" % (kids, count)
        for number, (picture, width, height, matrix) in zip(numbers, pictures, strict=True):
            yield (
                b"<< /Type /Page /Parent 3 0 R /MediaBox [0 0 %.3f %.3f] /Contents %d 0 R "
                b"/Resources << /XObject << /Scan %d 0 R >> >> >>" % (width, height, number + 1, number + 2)
            )
            yield stream(b"q %.3f 0 0 %.3f 0 0 cm %s cm /Scan Do Q" % (width, height, matrix))
            yield picture

    with out.open("wb") as target:
        write_objects(objects(), target)


def _embed(source: BinaryIO, number: int, limits: Limits) -> Embedded:
    with image.opened(source) as picture:
        picture.seek(number - 1)
        image.check_size(picture, limits)
        stated = [float(dpi) for dpi in picture.info.get("dpi", (0, 0))]
        across, down = stated if all(dpi >= _LOWEST_DPI for dpi in stated) else (DPI, DPI)
        if entries := _entries_as_it_is(picture):
            orientation, size = picture.getexif().get(Base.Orientation, 1), picture.size
            source.seek(0)
            data = source.read()
        else:
            ImageOps.exif_transpose(picture, in_place=True)
            orientation, size = 1, picture.size
            data, entries = _encoded(picture)
    width, height = size[0] * _POINTS_PER_INCH / across, size[1] * _POINTS_PER_INCH / down
    if orientation in _UPRIGHT and orientation >= _FIRST_ON_ITS_SIDE:
        width, height = height, width
    scale = min(_LONGEST_SIDE / max(width, height), 1)
    embedded = stream(data, b"/Type /XObject /Subtype /Image /Width %d /Height %d %s " % (*size, entries))
    return Embedded(embedded, width * scale, height * scale, _UPRIGHT.get(orientation, _UPRIGHT[1]))


def _entries_as_it_is(picture: Image.Image) -> bytes | None:
    """For a file that a PDF can hold unchanged."""
    if picture.format == "JPEG2000" and picture.mode in ("L", "RGB"):
        return b"/Filter /JPXDecode /ColorSpace %s" % _SPACES[picture.mode]
    if picture.format not in ("JPEG", "MPO"):
        return None
    # Adobe's programs write the inks inverted.
    inverted = b" /Decode [1 0 1 0 1 0 1 0]" if picture.mode == "CMYK" and "adobe" in picture.info else b""
    return b"/Filter /DCTDecode /BitsPerComponent 8 /ColorSpace %s%s" % (_SPACES[picture.mode], inverted)


def _encoded(picture: Image.Image) -> tuple[bytes, bytes]:
    if picture.mode == "1":
        entries = b"/Filter /CCITTFaxDecode /DecodeParms << /K -1 /BlackIs1 true /Columns %d /Rows %d >>"
        return _as_fax(picture), entries % picture.size + b" /BitsPerComponent 1 /ColorSpace /DeviceGray"
    flat = image.flattened(picture, "L" if picture.mode.startswith(("L", "I", "F")) else "RGB")
    entries = b"/Filter /FlateDecode /BitsPerComponent 8 /ColorSpace %s" % _SPACES[flat.mode]
    return zlib.compress(flat.tobytes(), 4), entries


def _as_fax(picture: Image.Image) -> bytes:
    """Group 4, which Pillow writes only as the strip of a TIFF."""
    tiff = io.BytesIO()
    # A bare copy, since the tags of a TIFF that was read would be written again.
    bare = Image.frombytes("1", picture.size, picture.tobytes())
    bare.save(tiff, "TIFF", compression="group4", strip_size=picture.width * picture.height)
    with Image.open(tiff) as written:
        tags = written.getexif()
        start, length = tags[Base.StripOffsets], tags[Base.StripByteCounts]
    return tiff.getvalue()[start : start + length]
