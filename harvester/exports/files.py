"""Originals under readable names."""

from pathlib import Path

from extractors.digests import Hasher
from extractors.files import replacing
from harvester.archive import Archive
from harvester.archive.recording import REJECTED
from harvester.archive.records.filters import Filters
from harvester.exports.naming import Namer
from harvester.records import Record


class DamagedOriginalError(Exception):
    pass


def write_files(archive: Archive, filters: Filters, out: Path) -> tuple[int, list[str]]:
    """Gives the number of files written, and a message for each that could not be."""
    namer, written, problems = Namer(), 0, []
    for record in archive.select(filters):
        if gives_its_original(record, filters):
            try:
                copy_original(archive, record, out / namer.path_for(record))
                written += 1
            except DamagedOriginalError as error:
                problems.append(str(error))
    return written, problems


def gives_its_original(record: Record, filters: Filters) -> bool:
    """A file that is in doubt leaves the archive only on request, and a rejected one never."""
    wanted = record.status in (filters.status or ("stored", "skipped"))
    return wanted and bool(record.sha256) and record.reason != REJECTED


def copy_original(archive: Archive, record: Record, target: Path) -> None:
    """Checked against its SHA-256 on the way. A file under its final name is whole."""
    assert record.sha256
    try:
        original = archive.store.open(record.sha256)
    except FileNotFoundError:
        raise DamagedOriginalError(f"{record.id}: the original is missing. Run `harvester audit`.") from None
    hasher = Hasher()
    with original, replacing(target) as draft, draft.open("wb") as copy:
        while data := original.read(1024**2):
            copy.write(data)
            hasher.update(data)
        if hasher.digest().sha256 != record.sha256:
            raise DamagedOriginalError(f"{record.id}: the original is damaged. Run `harvester audit`.")
