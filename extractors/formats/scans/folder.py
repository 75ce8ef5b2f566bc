"""A folder of page images as one file: a ZIP of the untouched pictures, in the order of their pages."""

import io
import os
import shutil
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, cast

from extractors.errors import ExtractionError, LimitError
from extractors.formats.contents import make_outline
from extractors.formats.known.images import PAGE_IMAGES, PAGE_IMAGES_MARK
from extractors.formats.scans import image
from extractors.model import Content, Page
from extractors.options import Limits, ReadOptions

if TYPE_CHECKING:
    from PIL.Image import Image

read_pages = image.read_pages


def pack(pictures: Sequence[Path], target: Path) -> None:
    """The same pictures always give the same bytes."""
    with zipfile.ZipFile(target, "w") as package:
        package.writestr(zipfile.ZipInfo(PAGE_IMAGES_MARK), PAGE_IMAGES)
        for picture in pictures:
            entry = zipfile.ZipInfo(os.fsencode(picture.name).decode(errors="backslashreplace"))
            with _open_picture(picture) as source:
                entry.file_size = picture.stat().st_size
                with package.open(entry, "w") as copy:
                    shutil.copyfileobj(source, copy)


def _open_picture(picture: Path) -> BinaryIO:
    try:
        return picture.open("rb")
    except OSError as error:
        raise ExtractionError(f"{picture.name} could not be read: {error.strerror}.") from error


def outline(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    content = make_outline(len(_pages(file)), {})
    content.metadata["page_files"] = [entry.filename for entry, _ in _pages(file)]
    return content


def ocr_page(file: Path, page: Page, options: ReadOptions) -> Page:
    return image.ocr_picture(*picture_of(file, page.number, options.limits), page, options)


def render_page(file: Path, number: int, width: int, limits: Limits) -> "Image":
    return image.render_page(*picture_of(file, number, limits), width, limits)


def picture_of(file: Path, number: int, limits: Limits) -> tuple[BinaryIO, int]:
    """The picture that holds a page, and the page's number within it."""
    entry, frame = _pages(file)[number - 1]
    if entry.file_size > limits.max_parse_memory:
        raise LimitError(f"{entry.filename} is too large. Raise HARVESTER_MAX_PARSE_MEMORY to have it read.")
    with zipfile.ZipFile(file) as package:
        return io.BytesIO(package.read(entry)), frame


def _pages(file: Path) -> list[tuple[zipfile.ZipInfo, int]]:
    status = file.stat()
    return _remembered_pages(file, status.st_size, status.st_ctime_ns)


@lru_cache(maxsize=4)
def _remembered_pages(file: Path, size: int, changed: int) -> list[tuple[zipfile.ZipInfo, int]]:
    with zipfile.ZipFile(file) as package:
        return list(_list_pages(package))


def _list_pages(package: zipfile.ZipFile) -> Iterator[tuple[zipfile.ZipInfo, int]]:
    for entry in package.infolist():
        if entry.filename == PAGE_IMAGES_MARK:
            continue
        # A damaged picture keeps its place, and its fault is reported when that page is read.
        count = 1
        with suppress(ExtractionError), package.open(entry) as stream:
            if stream.read(2) in (b"II", b"MM"):
                with image.opened(cast(BinaryIO, stream)) as picture:
                    count = image.count_pages(picture)
        yield from ((entry, frame) for frame in range(1, count + 1))
