"""The steps of reading that run in a worker process. All that they return is clean and scored."""

import errno
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from extractors.digests import digest_file
from extractors.errors import ExtractionError, InputError, LimitError, UnsupportedError
from extractors.formats import format_for, paged_format_for, paged_types
from extractors.model import Content, Digest, Document, Hit, Page, TypeClaims
from extractors.ocr.quality import detect_language, score_text
from extractors.options import Limits, ReadOptions
from extractors.text.cleaning import clean_line, clean_text, clean_value
from extractors.types.mimes import PDF

T = TypeVar("T")

# A file with no more pages than this is read by the task that opens it.
SHORT_FILE_PAGES = 48
_SAMPLE_PAGES = 8
_FAULTS_OF_THE_MACHINE = {errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EMFILE, errno.ENFILE}


def call_each(function: Callable[..., T], calls: Sequence[tuple[Any, ...]]) -> list[T]:
    return [function(*arguments) for arguments in calls]


def identify(file: Path, name: str) -> TypeClaims:
    from extractors.types.claims import gather_claims

    return gather_claims(file, name)


def get_ready(mime: str) -> None:
    """While another worker opens a long file, this one has time to load the reader for its share of pages."""
    format_for(mime)


def open_document(
    file: Path,
    name: str,
    claims: TypeClaims | None,
    digest: Digest | None,
    options: ReadOptions,
    scratch: Path,
    verify: bool,
    with_pages: bool,
) -> tuple[Document, int]:
    """All of a short file but its OCR, or the outline of a long one; and how many bytes were unpacked."""
    from extractors.types.claims import disagreement

    digest = digest or (Digest(file.stat().st_size, "", "") if options.text_only else digest_file(file))
    document = Document(name, file, digest, claims or identify(file, name))
    verify = verify and document.digest.sha256 not in options.released
    if verify and document.digest.size and (reason := disagreement(document.claims)):
        document.status, document.reason = "quarantined", clean_line(reason)
        return document, 0
    folder = scratch / os.urandom(8).hex()
    try:
        document.content = _read(document, options, folder, with_pages)
    except Exception as error:
        record_error(document, error)
    return document, _tidy(folder, keep=bool(document.content.members))


def read_plain_text(
    file: Path, name: str, claims: TypeClaims, digest: Digest, options: ReadOptions
) -> Document:
    """It has no members and needs no OCR, so one step reads all of it."""
    return open_document(file, clean_line(name), claims, digest, options, file.parent, False, True)[0]


def read_pages(
    file: Path, mime: str, numbers: Sequence[int], options: ReadOptions
) -> tuple[list[Page], list[str]]:
    pages, links = paged_format_for(mime).read_pages(file, numbers, options)
    if [page.number for page in pages] != list(numbers):
        raise ExtractionError("The parser lost pages.")
    return [_finish_page(page, options) for page in pages], _clean_links(links)


def ocr_page(file: Path, mime: str, page: Page, options: ReadOptions) -> Page:
    return _finish_page(paged_format_for(mime).ocr_page(file, page, options), options)


def get_ready_to_draw() -> None:
    paged_format_for(PDF)
    import_module("extractors.formats.marks")
    import_module("extractors.formats.pictures")


def render_page(
    file: Path, mime: str, number: int, width: int, limits: Limits, trim: bool, hit: Hit | None = None
) -> bytes:
    from extractors.formats.pictures import as_png, trimmed

    image = paged_format_for(mime).render_page(file, number, width, limits)
    if hit:
        from extractors.formats.marks import with_marks

        image = with_marks(image, file, mime, number, hit)
    return as_png(trimmed(image) if trim else image)


def record_error(document: Document, error: Exception) -> None:
    document.reason = explain(error)
    document.status = "skipped" if isinstance(error, UnsupportedError | LimitError) else "failed"


def is_fault_of_the_file(error: Exception) -> bool:
    from concurrent.futures import BrokenExecutor, CancelledError

    if isinstance(error, OSError):
        return error.errno not in _FAULTS_OF_THE_MACHINE
    return not isinstance(error, MemoryError | InputError | CancelledError | BrokenExecutor)


def explain(error: Exception) -> str:
    """The reason to show a person. An error that is not the file's fault is raised again instead."""
    if not is_fault_of_the_file(error):
        raise error
    if isinstance(error, ExtractionError):
        return clean_line(str(error))
    if isinstance(error, OSError) and error.strerror:
        return f"The file could not be read: {error.strerror}."
    detail = clean_line(f"{type(error).__name__}: {error}")[:300]
    return f"The file could not be parsed, and may be damaged ({detail})."


def sample_of(pages: Sequence[Page]) -> str:
    """Enough text, from all through a document, to tell its language."""
    texts = [page.text for page in pages if page.text and page.method != "none"]
    if len(texts) == 1:
        return texts[0]
    chosen = texts[:: len(texts) // _SAMPLE_PAGES + 1]
    share = 4000 // max(len(chosen), 1)
    return "\n".join(text[max(len(text) - share, 0) // 2 :][:share] for text in chosen)


def _read(document: Document, options: ReadOptions, scratch: Path, with_pages: bool) -> Content:
    if not document.digest.size:
        raise UnsupportedError("The file is empty.")
    mime = document.claims.content or "application/octet-stream"
    read = paged_format_for(mime).outline if mime in paged_types() else format_for(mime).read
    content = read(document.file, mime, options, scratch)
    content.page_count = content.page_count or len(content.pages)
    if options.metadata_only:
        if with_pages and mime in paged_types():
            # A few pages tell the language. Their faults matter only to those who ask for the text.
            with suppress(Exception):
                numbers = range(1, content.page_count + 1)[:: content.page_count // _SAMPLE_PAGES + 1]
                content.pages, _ = read_pages(document.file, mime, numbers, replace(options, tables=False))
        _date_scan(document, mime, content)
        return replace(_finish_content(content, options), pages=[])
    if content.page_count > options.limits.max_pages:
        raise LimitError(
            f"The file has {content.page_count:,} pages. Raise HARVESTER_MAX_PAGES to have it read."
        )
    if mime not in paged_types():
        content.pages = [_finish_page(page, options) for page in content.pages]
    elif with_pages and 0 < content.page_count <= SHORT_FILE_PAGES:
        # If this fails, the pages are tried again one by one.
        with suppress(Exception):
            content.pages, links = read_pages(document.file, mime, range(1, content.page_count + 1), options)
            content.links += links
    if not options.text_only:
        _date_scan(document, mime, content)
    return _finish_content(content, options)


def _date_scan(document: Document, mime: str, content: Content) -> None:
    """The day on which a scan was made is not that of its document. It stays in `metadata.created`."""
    if 2 * sum(page.method == "text" for page in content.pages) > len(content.pages):
        return
    if mime == PDF:
        from extractors.formats.pdf.reader import is_scan

        if not is_scan(document.file):
            return
    elif not content.pages and mime not in paged_types():
        return
    from extractors.text.dates import date_in_name

    named = date_in_name(document.name.rpartition("/")[2])
    content.date = None if named == content.date else named


def _finish_content(content: Content, options: ReadOptions) -> Content:
    content.title = clean_line(content.title or "") or None
    content.date = clean_line(content.date or "") or None
    content.links = _clean_links(content.links)
    content.metadata = clean_value(content.metadata)
    if not options.text_only and (language := detect_language(sample_of(content.pages))):
        content.metadata["language"] = language
    return content


def _finish_page(page: Page, options: ReadOptions) -> Page:
    page.text = clean_text(page.text)
    page.label = clean_line(page.label or "") or None
    page.html = page.html and clean_text(page.html)
    page.quality = None if options.text_only else score_text(page.text)
    return page


def _clean_links(links: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(clean_line, links))))


def _tidy(folder: Path, keep: bool) -> int:
    """Remove a scratch folder that holds no members, and return the size of what was in it."""
    if not folder.exists():
        return 0
    import shutil

    size = sum(os.lstat(f"{parent}/{name}").st_size for parent, _, names in os.walk(folder) for name in names)
    if not keep:
        shutil.rmtree(folder)
    return size
