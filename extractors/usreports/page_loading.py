"""Has a pool read the pages of a PDF of the U.S. Reports. The caller's process does not import PDFium."""

from pathlib import Path

from extractors.errors import ExtractionError, LimitError, UnsupportedError
from extractors.options import Limits
from extractors.usreports.known import Known, from_file
from extractors.usreports.model import Leaf
from extractors.workers.pool import Pool

# Each share opens the file and loads its fonts anew, so more of them would gain nothing.
_MOST_SHARES = 8
# The shares take turns by runs of this many pages, since some sections are slower to read than others.
_RUN = 64


def read_pages(file: Path, pool: Pool, limits: Limits) -> list[Leaf]:
    """ExtractionError says why a file cannot be read."""
    shares = min(pool.workers, _MOST_SHARES)
    tasks = [pool.submit(_read_share, file, share, shares, limits.max_pages) for share in range(shares)]
    return sorted((leaf for task in tasks for leaf in task.result()), key=lambda leaf: leaf.pdf_page)


def read_known(file: Path, name: str) -> Known:
    """What the file's name and properties say. For the pool, once its pages have been read."""
    from extractors.formats.pdf.document import open_pdf
    from extractors.formats.pdf.properties import read_properties

    with open_pdf(file) as pdf:
        properties = read_properties(pdf)
    return from_file(name, properties["title"] or "", properties["modified"] or properties["created"] or "")


def _read_share(file: Path, share: int, shares: int, max_pages: int) -> list[Leaf]:
    from extractors.formats.pdf.document import open_pdf
    from extractors.usreports.typeset import read_leaf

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
