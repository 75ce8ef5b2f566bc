"""Pictures, as a paged format. Each picture of a TIFF is a page."""

import math
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from PIL import Image, ImageOps, UnidentifiedImageError
from PIL.ExifTags import IFD, Base

from extractors.errors import ExtractionError, LimitError
from extractors.formats.contents import make_outline
from extractors.model import Content, Page
from extractors.ocr import engine
from extractors.options import Limits, ReadOptions

# Limits.max_pixels takes the place of Pillow's own limit.
Image.MAX_IMAGE_PIXELS = None

_FORMATS = ("JPEG", "PNG", "TIFF", "JPEG2000", "WEBP", "GIF", "BMP")
# Tesseract wants letters some 20 pixels high, which those of a screenshot are not.
_SMALL_PICTURE = 1_000_000
_LOWEST_TRUE_DPI = 100
# A large page at this resolution reads as well at half of it, and faster.
_FINE_DPI = 590
_LARGE_PICTURE = 10_000_000


def outline(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    with opened(file) as image:
        if not options.metadata_only:
            check_size(image, options.limits)
        size = {"width": image.width, "height": image.height}
        # A PNG's EXIF may follow its pixels, and Pillow would decode them all to look for it.
        exif = Image.Exif() if image.format == "PNG" and "exif" not in image.info else image.getexif()
        facts = {
            "title": _text(
                image.info.get("Title") or exif.get(Base.DocumentName) or exif.get(Base.ImageDescription)
            ),
            "author": _text(image.info.get("Author") or exif.get(Base.Artist)),
            "created": _time(exif.get_ifd(IFD.Exif).get(Base.DateTimeOriginal)),
            "modified": _time(exif.get(Base.DateTime)),
        }
        content = make_outline(count_pages(image), facts)
    content.metadata |= size
    return content


def read_pages(file: Path, numbers: Sequence[int], options: ReadOptions) -> tuple[list[Page], list[str]]:
    return [Page(number, "", method="none") for number in numbers], []


def ocr_page(file: Path, page: Page, options: ReadOptions) -> Page:
    return ocr_picture(file, page.number, page, options)


def ocr_picture(file: Path | BinaryIO, number: int, page: Page, options: ReadOptions) -> Page:
    """`number` counts within `file`, which may be one of several that hold the document's pages."""
    if not engine.can_read(options):
        return page
    image, dpi = _picture(file, number, "L", options.limits)
    pixels = image.width * image.height
    scale = 2 if pixels < _SMALL_PICTURE else min(math.sqrt(engine.MOST_PIXELS / pixels), 1)
    if dpi >= _FINE_DPI and pixels >= _LARGE_PICTURE:
        scale = min(scale, 0.5)
    reading = engine.recognize(
        _scaled(image, scale), dpi * scale if dpi >= _LOWEST_TRUE_DPI else engine.DPI, options
    )
    if not engine.is_better(reading, page.text):
        return page
    return replace(page, text=reading.text, method="ocr", boxes=reading.boxes)


def render_page(file: Path | BinaryIO, number: int, width: int, limits: Limits) -> Image.Image:
    image, _ = _picture(file, number, "RGB", limits)
    largest = math.sqrt(min(limits.max_pixels, engine.MOST_PIXELS) / (image.width * image.height))
    return _scaled(image, min(width / image.width, largest))


def count_pages(image: Image.Image) -> int:
    """The further frames of any format but TIFF are an animation or previews."""
    return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


@contextmanager
def opened(file: Path | BinaryIO) -> Iterator[Image.Image]:
    source = file.open("rb") if isinstance(file, Path) else nullcontext(file)
    with source as stream, warnings.catch_warnings(action="ignore"):
        try:
            yield Image.open(stream, formats=_FORMATS)
        except (UnidentifiedImageError, OSError, SyntaxError, EOFError) as error:
            raise ExtractionError("The picture is damaged or cut off. Get another copy.") from error


def _picture(file: Path | BinaryIO, number: int, mode: str, limits: Limits) -> tuple[Image.Image, float]:
    """A page the right way up, on white, with square pixels; and the resolution that it claims."""
    with opened(file) as image:
        image.seek(number - 1)
        check_size(image, limits)
        across, down = (float(value) for value in image.info.get("dpi", (0, 0)))
        ImageOps.exif_transpose(image, in_place=True)
        image = flattened(image, mode)
    # A fax has half as many lines to the inch as it has dots along them.
    if down > 0 and 1.5 < across / down < 4:
        image = image.resize((image.width, round(image.height * across / down)))
    return image, across


def flattened(image: Image.Image, mode: str) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        # Conversion would clip deep samples to white instead of scaling them.
        image = image.convert("F")
        factor = 255 / (image.getextrema()[1] or 1)  # type: ignore[operator]
        return image.point(lambda value: value * factor).convert("L").convert(mode)
    if not image.has_transparency_data:
        return image.convert(mode)
    layer = image.convert("RGBA")
    paper = Image.new(mode, image.size, "white")
    paper.paste(layer, mask=layer)
    return paper


def check_size(image: Image.Image, limits: Limits) -> None:
    if image.width * image.height > limits.max_pixels:
        raise LimitError(
            f"The picture has {image.width:,} by {image.height:,} pixels. "
            "Raise HARVESTER_MAX_PIXELS to have it read."
        )


def _scaled(image: Image.Image, scale: float) -> Image.Image:
    size = max(round(image.width * scale), 1), max(round(image.height * scale), 1)
    return image if size == image.size else image.resize(size, reducing_gap=2)


def _text(value: object) -> str | None:
    return value if isinstance(value, str) else None


def _time(value: object) -> str | None:
    """EXIF writes 2024:01:31 12:00:00."""
    return re.sub(r"^(\d{4}):(\d\d):", r"\1-\2-", value.strip("\0 ")) if isinstance(value, str) else None
