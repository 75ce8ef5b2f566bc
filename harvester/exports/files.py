"""Originals under readable names."""

from pathlib import Path

from harvester.archive import Archive
from harvester.archive.records.filters import Filters
from harvester.exports.naming import Namer
from harvester.exports.originals import DamagedOriginalError, copy_original, gives_its_original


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
