"""The readers. A module of `known` names the one for each type, which is imported when first needed."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, cast

from extractors.errors import UnsupportedError
from extractors.model import Content, Page
from extractors.options import Limits, ReadOptions
from extractors.types import mimes
from extractors.types.registry import format_of, known_formats

if TYPE_CHECKING:
    from PIL.Image import Image


class Reader(Protocol):
    """A module that reads a file in one go, and unpacks its members under `scratch`, which need not exist."""

    def read(self, file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content: ...


class PagedReader(Protocol):
    """A module whose pages can be read apart from each other, and so by several workers."""

    def outline(self, file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
        """Everything but the pages."""

    def read_pages(
        self, file: Path, numbers: Sequence[int], options: ReadOptions
    ) -> tuple[list[Page], list[str]]:
        """The pages and their links. A page that wants OCR has the method "none"."""

    def ocr_page(self, file: Path, page: Page, options: ReadOptions) -> Page:
        """The better of two readings, or the page unchanged when OCR is missing."""

    def render_page(self, file: Path, number: int, width: int, limits: Limits) -> "Image":
        """A picture of the page."""


@cache
def paged_types() -> frozenset[str]:
    return frozenset(mime for mime, known in known_formats().items() if known.paged)


def format_for(mime: str) -> Reader:
    return cast(Reader, _module_for(mime))


def paged_format_for(mime: str) -> PagedReader:
    if mime not in paged_types():
        raise UnsupportedError(f"Files of type {mime} have no page images.")
    return cast(PagedReader, _module_for(mime))


def _module_for(mime: str) -> object:
    # Any kind of text that is not declared is read as plain text.
    is_other_text = mime.startswith("text/") and mime not in known_formats()
    module = format_of(mimes.TEXT if is_other_text else mime).reader
    if module is None:
        raise UnsupportedError(f"Files of type {mime} are not supported.")
    return import_module(module)
