"""Compares two versions of a document.

The catalog has only the current version's text, so both originals are read anew, and in the same way.
"""

from dataclasses import dataclass, field, replace
from email.message import Message
from pathlib import Path
from tempfile import TemporaryDirectory

from extractors.digests import digest_file
from extractors.errors import LimitError
from extractors.model import Document
from extractors.reading import read_document
from extractors.text.comparing.differences import Difference, differences
from extractors.types import mimes
from extractors.workers.pool import Pool
from harvester.archive import Archive
from harvester.archive.records import retrieval
from harvester.archive.records.retrieval import Version
from harvester.errors import HarvesterError, UsageError
from harvester.records import Record


@dataclass(slots=True)
class Comparison:
    old: Version
    new: Version
    # By the id of the record, or of its member.
    found: dict[str, list[Difference]] = field(default_factory=dict)
    # What could not be compared. Without these, finding nothing would pass for no change.
    gaps: list[str] = field(default_factory=list)


def choose(history: list[Version], record_id: str, numbers: tuple[int, ...] = ()) -> tuple[Version, Version]:
    """By default the latest, and the last one before it that has other bytes."""
    good = {each.number: each for each in history if each.number}
    if len(good) < 2:
        raise UsageError(f"{record_id} has only one version. A crawl with refresh=1 looks for another.")
    if missing := [number for number in numbers if number not in good]:
        raise UsageError(f"{record_id} has no version {missing[0]}. `harvester show` lists its versions.")
    if numbers:
        return good[numbers[0]], good[numbers[1]]
    *earlier, new = good.values()
    return next((each for each in reversed(earlier) if each.sha256 != new.sha256), earlier[-1]), new


def compare(archive: Archive, pool: Pool, record: Record, old: Version, new: Version) -> Comparison:
    """`record` is a top-level one, with its pages."""
    result = Comparison(old, new)
    with TemporaryDirectory(prefix="harvester-") as scratch:
        reader = _Reader(archive, pool, Path(scratch))
        is_article = reader.is_kept_as_article(record)
        before, after = (
            _texts(reader.read(each, is_article), record.id, each, result) for each in (old, new)
        )
    for record_id in sorted(before.keys() | after.keys()):
        try:
            if found := differences(before.get(record_id, []), after.get(record_id, [])):
                result.found[record_id] = found
        except LimitError as error:
            result.gaps.append(f"{record_id}: {error}")
    return result


def _texts(document: Document, root_id: str, version: Version, result: Comparison) -> dict[str, list[str]]:
    texts = {}
    for record_id, _, part in document.walk(root_id):
        texts[record_id] = [page.text for page in part.content.pages]
        where = f"{record_id}, version {version.number}"
        if part.status == "failed" or (part.status != "stored" and record_id == root_id):
            result.gaps.append(f"{where}, could not be read. {part.reason}")
        elif any(page.method == "none" for page in part.content.pages):
            result.gaps.append(f"{where}, has pages that need OCR and got none.")
    return texts


class _Reader:
    def __init__(self, archive: Archive, pool: Pool, scratch: Path) -> None:
        self._archive = archive
        self._pool = pool
        self._scratch = scratch

    def read(self, version: Version, as_article: bool) -> Document:
        scratch = self._scratch / version.sha256
        try:
            file = self._archive.store.local_file(version.sha256, scratch)
        except FileNotFoundError:
            file = None
        if file is None or (digest := digest_file(file)).sha256 != version.sha256:
            raise HarvesterError(f"Version {version.number} is missing or damaged. Run `harvester audit`.")
        header = Message()
        header["Content-Type"] = version.content_type or ""
        options = replace(
            self._archive.config.read_options, charset=header.get_content_charset(), article=as_article
        )
        return read_document(
            file, version.name, pool=self._pool, options=options, scratch=scratch, digest=digest
        )

    def is_kept_as_article(self, record: Record) -> bool:
        """If so, what changes in a page's menus is no change."""
        if record.mime != mimes.HTML:
            return False
        with self._archive.catalog.read() as db:
            current = next(each for each in retrieval.history(db, record.id) if each.sha256 == record.sha256)
        kept = [page.text for page in record.pages]
        as_page, as_article = (
            [page.text for page in self.read(current, way).content.pages] for way in (False, True)
        )
        return as_page != kept and as_article == kept
