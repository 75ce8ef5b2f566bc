"""The registry of formats: which module reads which type. A module is imported when it is first needed."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, cast

from extractors.errors import UnsupportedError
from extractors.model import Content, Page
from extractors.options import Limits, ReadOptions
from extractors.types import mimes

if TYPE_CHECKING:
    from PIL.Image import Image

# "text/*" stands for every text type that has no entry of its own.
_TYPES_BY_MODULE = {
    "textual.csv": [mimes.CSV, mimes.TSV],
    "epub": [mimes.EPUB],
    "html": [mimes.HTML, mimes.XHTML],
    "image": ["image/jpeg", "image/png", "image/tiff"],
    "textual.json": [mimes.JSON],
    "textual.latex": [mimes.LATEX],
    "containers.libarchive": [mimes.RAR, mimes.SEVEN_ZIP],
    "mail.mime": [mimes.EML, mimes.MBOX],
    "textual.markdown": [mimes.MARKDOWN],
    "office.microsoft": [
        *(mimes.DOC, mimes.DOCX, mimes.XLS, mimes.XLSX, mimes.PPT, mimes.PPTX),
        *(mimes.LOCKED_OFFICE, mimes.OLE),
    ],
    "office.opendocument": [mimes.ODT, mimes.ODS, mimes.ODP],
    "mail.outlook": [mimes.MSG],
    "pdf.reader": [mimes.PDF],
    "office.rtf": [mimes.RTF],
    "containers.tar": [mimes.TAR, mimes.GZIP, mimes.BZIP2, mimes.XZ],
    "textual.text": ["text/*"],
    "textual.xml": [mimes.XML, mimes.RSS, mimes.ATOM, mimes.SVG],
    "containers.zip": [mimes.ZIP],
}
_MODULES = {mime: module for module, types in _TYPES_BY_MODULE.items() for mime in types}
# Known without importing their modules, which only workers do.
PAGED_TYPES = frozenset(_TYPES_BY_MODULE["pdf.reader"] + _TYPES_BY_MODULE["image"])


class Format(Protocol):
    """A module that reads a file in one go, and unpacks its members under `scratch`, which need not exist."""

    def read(self, file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content: ...


class PagedFormat(Protocol):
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


def format_for(mime: str) -> Format:
    return cast(Format, _module_for(mime))


def paged_format_for(mime: str) -> PagedFormat:
    if mime not in PAGED_TYPES:
        raise UnsupportedError(f"Files of type {mime} have no page images.")
    return cast(PagedFormat, _module_for(mime))


def _module_for(mime: str) -> object:
    module = _MODULES.get(mime) or _MODULES.get(f"{mime.partition('/')[0]}/*")
    if module is None:
        raise UnsupportedError(f"Files of type {mime} are not supported.")
    return import_module(f"{__name__}.{module}")
