"""An open PDF."""

import mmap
import os
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from functools import cached_property
from pathlib import Path

from extractors.errors import ExtractionError, UnsupportedError
from extractors.formats.pdf.mending.ligatures import FontCheck, mended_copy
from extractors.formats.pdf.native.page import TextPage
from extractors.formats.pdf.native.pdfium import Handle, raw, read_string
from extractors.ocr.hyphens import LINE_END_HYPHEN

__all__ = ["LINE_END_HYPHEN", "DamagedPageError", "Pdf", "TextPage", "open_pdf"]

# Pages share their fonts, so it is cheaper to mend many at once.
_PAGES_MENDED_TOGETHER = 64
# The dictionary of a stream is never compressed.
_PICTURE = re.compile(rb"/Subtype\s*/Image")


class DamagedPageError(ExtractionError):
    """One page cannot be loaded, though the others may be."""


class Pdf:
    """Pages are numbered from 1. `handle` is PDFium's FPDF_DOCUMENT."""

    def __init__(self, path: Path) -> None:
        self.handle: Handle = raw.FPDF_LoadDocument(os.fsencode(path), None)
        if not self.handle:
            raise _refusal(raw.FPDF_GetLastError())
        self.page_count: int = raw.FPDF_GetPageCount(self.handle)
        self._path = path
        self._fonts = FontCheck(self.handle)
        self._mended: list[_MendedPages] = []

    @cached_property
    def has_pictures(self) -> bool:
        """One search of the file spares most documents the search of every page."""
        with self._path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            return bool(_PICTURE.search(data))

    def label(self, number: int) -> str | None:
        """The printed page number, where the file states it."""
        return read_string(raw.FPDF_GetPageLabel, self.handle, number - 1).strip() or None

    @contextmanager
    def page(self, number: int) -> Iterator[Handle]:
        page = _load_page(self.handle, number - 1, number)
        try:
            yield page
        finally:
            raw.FPDF_ClosePage(page)

    def text_page(self, number: int) -> AbstractContextManager[TextPage]:
        """A page with its text, in which lost ligatures are restored. Use it in a `with` statement."""
        mended = next((pages for pages in self._mended if number in pages.numbers), None)
        if mended and mended.handle:
            return closing(mended.text_page(number))
        page = TextPage(_load_page(self.handle, number - 1, number))
        if mended or not self._fonts.suspects(page):
            return closing(page)
        page.close()
        stop = min(number + _PAGES_MENDED_TOGETHER, self.page_count + 1)
        self._mended.append(_MendedPages(self.handle, range(number, stop)))
        return self.text_page(number)

    def close(self) -> None:
        for pages in self._mended:
            pages.close()
        self._fonts.close()
        raw.FPDF_CloseDocument(self.handle)


class _MendedPages:
    """A copy of some pages with their ligatures restored. It has no `handle` if they had lost none."""

    def __init__(self, original: Handle, numbers: range) -> None:
        self.numbers = numbers
        # PDFium reads from these bytes for as long as the copy is open.
        self._data = mended_copy(original, numbers)
        self.handle: Handle = self._data and raw.FPDF_LoadMemDocument64(self._data, len(self._data), None)

    def text_page(self, number: int) -> TextPage:
        return TextPage(_load_page(self.handle, self.numbers.index(number), number))

    def close(self) -> None:
        if self.handle:
            raw.FPDF_CloseDocument(self.handle)


def open_pdf(path: Path) -> AbstractContextManager[Pdf]:
    return closing(Pdf(path))


def _load_page(document: Handle, index: int, number: int) -> Handle:
    page = raw.FPDF_LoadPage(document, index)
    if not page:
        raise DamagedPageError(f"Page {number} of the PDF is missing or damaged. Get another copy.")
    return page


def _refusal(code: int) -> ExtractionError:
    if code == raw.FPDF_ERR_PASSWORD:
        return UnsupportedError("The PDF is locked with a password. Supply an unlocked copy.")
    if code == raw.FPDF_ERR_SECURITY:
        return UnsupportedError("The PDF is locked by a certificate or DRM. Supply an unlocked copy.")
    return ExtractionError("The PDF is damaged or cut off. Get another copy.")
