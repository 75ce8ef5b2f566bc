"""Searchable PDFs of an archive's scans, from the OCR that is stored."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from extractors.errors import ExtractionError
from extractors.formats import paged_types
from extractors.formats.known.images import PAGE_IMAGES
from extractors.model import Digest, Page, PagePlan
from extractors.options import ReadOptions
from extractors.reading import read_document
from extractors.searchable import lacks_boxes, missing_words, write_searchable
from extractors.tasks import explain
from extractors.types import mimes
from extractors.workers.ordering import map_in_order
from extractors.workers.pool import LocalPool
from harvester.archive import Archive
from harvester.archive.records import retrieval
from harvester.archive.records.filters import Filters
from harvester.exports.naming import Namer, name_of
from harvester.exports.originals import DamagedOriginalError, copy_original
from harvester.records import Record


def write_searchable_files(
    archive: Archive, filters: Filters, out: Path, pool: LocalPool
) -> Iterator[tuple[bool, list[str]]]:
    """For each PDF or picture: whether it was written, and what a person should know of it."""
    options, namer = archive.config.read_options, Namer()

    def write(chosen: tuple[Record, Path]) -> tuple[bool, list[str]]:
        record, target = chosen
        try:
            with TemporaryDirectory(prefix="harvester-") as scratch:
                original = Path(scratch, "original")
                copy_original(archive, record, original)
                with archive.catalog.read() as db:
                    stored = retrieval.record(db, record.id, with_pages=True) or record
                pages = _with_boxes(stored, original, pool, options)
                write_searchable(
                    original, str(record.mime), pages, target, pool, options.limits, Path(scratch)
                )
        except DamagedOriginalError as error:
            return False, [str(error)]
        except ExtractionError as error:
            return False, [f"{record.id}: {explain(error)}"]
        return True, [f"{record.id}: {problem}" for problem in missing_words(pages)]

    scans = (
        (record, out / _path_for(record, namer))
        for record in archive.select(filters)
        if record.status == "stored" and record.mime in paged_types()
    )
    return map_in_order(write, scans, pool.workers)


def _path_for(record: Record, namer: Namer) -> PurePosixPath:
    """A picture keeps its own ending, so that `1.jpg` and `1.tif` stay apart."""
    if record.mime == PAGE_IMAGES:
        record = replace(record, mime=mimes.PDF)
    return namer.path_for(record, "" if name_of(record).lower().endswith(".pdf") else ".pdf")


def _with_boxes(record: Record, original: Path, pool: LocalPool, options: ReadOptions) -> list[Page]:
    wanting = frozenset(page.number for page in record.pages if lacks_boxes(page))
    if not wanting or options.ocr == "never":
        return record.pages
    digest = Digest(record.size or 0, str(record.sha256), record.md5 or "")
    kept = {page.number: page for page in record.pages if page.number not in wanting}
    document = read_document(
        original,
        record.name or "",
        pool=pool,
        options=replace(options, text_only=True),
        scratch=original.parent,
        claims=record.type_claims,
        digest=digest,
        plans={digest.sha256: PagePlan(keep=kept, ocr=wanting)},
    )
    if document.status != "stored":
        raise ExtractionError(document.reason)
    return document.content.pages
