"""Has a pool read the pages of a PDF of the U.S. Reports. The caller's process does not import PDFium."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from itertools import chain, pairwise
from pathlib import Path

from extractors.digests import digest_file
from extractors.errors import ExtractionError, LimitError, UnsupportedError
from extractors.options import Limits
from extractors.usreports.model import Leaf
from extractors.usreports.pages.known import Known, from_file
from extractors.workers.pool import Pool

# Each share opens the file and loads its fonts anew, so more of them would gain nothing.
_MOST_SHARES = 8
# The shares take turns by runs of this many pages, since some sections are slower to read than others.
_RUN = 64


class Reading:
    """It starts at once, and the caller is free until it asks. ExtractionError says why it failed."""

    def __init__(self, file: Path, pool: Pool, limits: Limits) -> None:
        self._shares = _submit_shares(file, pool, limits)
        self._known = pool.submit(read_known, file, file.name)
        self._digest = pool.submit(digest_file, file)

    def leaves(self) -> list[Leaf]:
        return _in_order(self._shares)

    def known(self) -> Known:
        return self._known.result()

    def md5(self) -> str:
        return self._digest.result().md5


def read_ahead(files: Sequence[Path], pool: Pool, limits: Limits) -> Iterator[Reading]:
    """The first starts at once, and each of the others when the one before it is handed out."""
    readings = (Reading(file, pool, limits) for file in files)
    first = next(readings, None)
    return (reading for reading, _ in pairwise(chain([first], readings, [None])) if reading)


def read_pages(file: Path, pool: Pool, limits: Limits) -> list[Leaf]:
    """ExtractionError says why a file cannot be read."""
    return _in_order(_submit_shares(file, pool, limits))


def read_known(file: Path, name: str) -> Known:
    """What the file's name and properties say. For the pool."""
    from extractors.formats.pdf.document import open_pdf
    from extractors.formats.pdf.properties import read_properties

    with open_pdf(file) as pdf:
        properties = read_properties(pdf)
    return from_file(name, properties["title"] or "", properties["modified"] or properties["created"] or "")


def _submit_shares(file: Path, pool: Pool, limits: Limits) -> list[Future[list[Leaf]]]:
    shares = min(pool.workers, _MOST_SHARES)
    return [pool.submit(_read_share, file, share, shares, limits.max_pages) for share in range(shares)]


def _in_order(shares: list[Future[list[Leaf]]]) -> list[Leaf]:
    return sorted((leaf for share in shares for leaf in share.result()), key=lambda leaf: leaf.pdf_page)


def _read_share(file: Path, share: int, shares: int, max_pages: int) -> list[Leaf]:
    from extractors.formats.pdf.document import open_pdf
    from extractors.usreports.pages.typeset import read_leaf

    try:
        with file.open("rb") as stream:
            if b"%PDF" not in stream.read(1024):
                raise UnsupportedError("It is not a PDF.")
    except OSError as error:
        raise ExtractionError(f"It could not be read: {error.strerror}.") from None
    with open_pdf(file) as pdf:
        if (count := pdf.page_count) > max_pages:
            raise LimitError(f"The file has {count:,} pages. Raise HARVESTER_MAX_PAGES to have it read.")
        return [read_leaf(pdf, index + 1) for index in range(count) if index // _RUN % shares == share]
