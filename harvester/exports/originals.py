"""Which originals may leave the archive, and checked copies of them."""

from pathlib import Path

from extractors.digests import Hasher
from extractors.files import replacing
from harvester.archive import Archive
from harvester.archive.recording import REJECTED
from harvester.archive.records.filters import Filters
from harvester.records import Record


class DamagedOriginalError(Exception):
    pass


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
