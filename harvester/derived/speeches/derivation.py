"""Splits every transcript into turns, whatever its source, and each only once."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from extractors.errors import ExtractionError
from extractors.hearings.cover import read_cover
from extractors.hearings.detection import may_be_transcript
from extractors.hearings.model import Turn
from extractors.hearings.transcript import read_turns
from extractors.model import Document, Page
from extractors.options import Limits
from extractors.types import mimes
from extractors.workers.pool import Pool
from harvester.archive.db.catalog import Db
from harvester.archive.derivations import Derivation
from harvester.derived.speeches.store import turns
from harvester.items import Description, Job

logger = logging.getLogger(__name__)

# The rendition with pages to cite is preferred, unless it gives less than this share of another's speeches.
_LEAST_SHARE = 0.95


class Rendition(NamedTuple):
    record_id: str
    document: Document
    pages: list[Page]
    is_searched: bool


class Speeches(Derivation):
    name = turns.NAME
    version = 1
    gives = "the speeches"
    where_keys = ("speaker",)

    async def derive(self, job: Job, pool: Pool, limits: Limits) -> None:
        found = [(each, its) for each in _renditions(job) if (its := await _split(each, pool))]
        job.derived[self.name] = _each_once(found)
        for rendition, _ in found:
            # The file's own date is that of its printing. A source's or a listing's still outranks this.
            content = rendition.document.content
            content.date = min(read_cover(content.pages[0].text).days, default=content.date)

    def write(self, db: Db, document_pk: int, derived: dict[str, list[Turn]]) -> None:
        turns.keep(db, document_pk, derived)

    def withdraw(self, db: Db, document_pk: int) -> None:
        turns.forget(db, document_pk)

    def pack(self, db: Db, document_pk: int) -> dict[str, list[dict[str, Any]]]:
        return {name: list(map(asdict, its)) for name, its in turns.kept(db, document_pk).items()}

    def restore(self, db: Db, document_pk: int, packed: dict[str, list[dict[str, Any]]]) -> None:
        unpacked = {name: [Turn(**each) for each in its] for name, its in packed.items()}
        turns.keep(db, document_pk, unpacked)


def _renditions(job: Job) -> Iterator[Rendition]:
    assert job.document is not None
    for record_id, _, document in job.document.walk(job.id):
        if document.status == "stored" and may_be_transcript(document.content.pages):
            described = job.descriptions.get(record_id) or Description()
            pages = [page for page in document.content.pages if page.number not in described.repeated_pages]
            yield Rendition(record_id, document, pages, described.searchable)


async def _split(rendition: Rendition, pool: Pool) -> list[Turn]:
    file, mime = rendition.document.file, rendition.document.claims.content
    try:
        return await asyncio.wrap_future(pool.submit(read_turns, file, mime, rendition.pages))
    except ExtractionError as error:
        logger.warning("%s is stored without its speeches: %s", rendition.record_id, error)
        rendition.document.content.metadata[turns.UNREAD] = "yes"
        return []


def _each_once(found: list[tuple[Rendition, list[Turn]]]) -> dict[str, list[Turn]]:
    """A package holds its transcript as text and as PDF, and search reads one of them."""
    if all(rendition.is_searched for rendition, _ in found):
        # No source has chosen. Files that differ only in their endings are renditions of one text.
        by_stem = defaultdict(list)
        for rendition, its_turns in sorted(
            found, key=lambda each: each[0].document.claims.content != mimes.PDF
        ):
            stem = PurePosixPath(rendition.record_id).stem
            by_stem[stem, _first_words(its_turns)].append({rendition.record_id: its_turns})
        return {key: value for choices in by_stem.values() for key, value in _best(choices).items()}
    by_format: dict[str | None, dict[str, list[Turn]]] = {"searched": {}}
    for rendition, its_turns in found:
        group = "searched" if rendition.is_searched else rendition.document.claims.content
        by_format.setdefault(group, {})[rendition.record_id] = its_turns
    return _best(list(by_format.values()))


def _first_words(its_turns: list[Turn]) -> str:
    """Two hearings in one ZIP may have files of one name."""
    first = next(turn for turn in its_turns if turn.kind == "speech")
    return "".join(filter(str.isalnum, first.text.lower()))[:100]


def _best(choices: list[dict[str, list[Turn]]]) -> dict[str, list[Turn]]:
    counts = [sum(turn.kind == "speech" for each in choice.values() for turn in each) for choice in choices]
    return next(
        each for each, count in zip(choices, counts, strict=True) if count >= _LEAST_SHARE * max(counts)
    )


DERIVATION = Speeches()
