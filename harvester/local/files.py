"""Reads plain files into records, with no archive: the work of `extract` and `detect`."""

import shutil
import tempfile
import threading
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path

from extractors.errors import ExtractionError
from extractors.model import Digest, Document, TypeClaims
from extractors.options import ReadOptions
from extractors.reading import SMALL_BYTES, identify_type, read_document, read_small_documents
from extractors.tasks import explain
from extractors.workers.ordering import map_in_order
from extractors.workers.pool import Pool
from harvester.local.inputs import Input
from harvester.records import Record

SOURCE = "files"
_LARGEST_BATCH = 24


def extract_inputs(
    inputs: Sequence[Input], pool: Pool, options: ReadOptions
) -> Generator[tuple[Input, list[Record]], None, None]:
    """Each input, in order, with its own record and then those of its members."""
    with tempfile.TemporaryDirectory(prefix="harvester-", ignore_cleanup_errors=True) as temporary:

        def extract(batch: list[Input]) -> list[tuple[Input, list[Record]]]:
            if problem := batch[0].problem:
                return [(batch[0], [_failure(batch[0], problem)])]
            scratch = Path(temporary, str(threading.get_ident()))
            files = [(Path(given.path), given.name) for given in batch]
            if batch[0].pages:
                documents = [read_folder(batch[0], pool, options, scratch)]
            elif len(files) > 1:
                documents = read_small_documents(files, pool=pool, options=options, scratch=scratch)
            else:
                documents = [read_document(*files[0], pool=pool, options=options, scratch=scratch)]
            shutil.rmtree(scratch, ignore_errors=True)
            return [
                (given, [_record(*each) for each in document.walk(given.id)])
                for given, document in zip(batch, documents, strict=True)
            ]

        # A short list goes file by file, so that every worker gets a share.
        most = min(_LARGEST_BATCH, len(inputs) // (4 * pool.workers))
        batches = _batches(inputs, most, min(SMALL_BYTES, options.limits.max_file_size))
        for results in map_in_order(extract, batches, 2 * pool.workers):
            yield from results


def read_folder(given: Input, pool: Pool, options: ReadOptions, scratch: Path) -> Document:
    """Its page images as one document, whose file lies in `scratch`."""
    from extractors.formats.scans.folder import pack

    scratch.mkdir(exist_ok=True)
    file = scratch / "pages.zip"
    try:
        pack([Path(given.path, name) for name in given.pages], file)
    except ExtractionError as error:
        return Document(given.name, file, Digest(0, "", ""), TypeClaims(), "failed", explain(error))
    return read_document(file, given.name, pool=pool, options=options, scratch=scratch)


def detect_inputs(inputs: Iterable[Input], pool: Pool) -> Iterator[Record]:
    """Records that hold only the name and the type, or the reason why that cannot be told."""

    def detect(given: Input) -> Record:
        if given.problem:
            return _failure(given, given.problem)
        claims, reason = identify_type(Path(given.path), given.name, pool=pool)
        if reason:
            return _failure(given, reason)
        return Record(
            id=given.id,
            source=SOURCE,
            name=given.name,
            status="stored",
            mime=claims.content,
            type_claims=claims,
        )

    return map_in_order(detect, inputs, 2 * pool.workers)


def _batches(inputs: Iterable[Input], most: int, small: int) -> Iterator[list[Input]]:
    """Small files that follow each other go together. Any other input goes alone."""
    for is_small, run in groupby(
        inputs, lambda given: given.size <= small and not (given.problem or given.pages)
    ):
        while batch := list(islice(run, max(most, 1) if is_small else 1)):
            yield batch


def _failure(given: Input, reason: str) -> Record:
    return Record(id=given.id, source=SOURCE, name=given.name, status="failed", reason=reason)


def _record(record_id: str, parent_id: str | None, document: Document) -> Record:
    content = document.content
    return Record(
        id=record_id,
        source=SOURCE,
        parent=parent_id,
        name=document.name.rpartition("/")[2],
        status=document.status,
        reason=document.reason,
        size=document.digest.size,
        sha256=document.digest.sha256 or None,
        md5=document.digest.md5 or None,
        mime=document.claims.content,
        type_claims=document.claims,
        title=content.title,
        date=content.date,
        metadata=content.metadata,
        links=content.links,
        page_count=content.page_count,
        pages=content.pages,
    )
