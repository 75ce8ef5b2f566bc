"""Chooses what gets a record, and writes the file."""

from collections.abc import Iterator
from pathlib import Path

import pymarc

from extractors.files import replacing
from harvester.archive import Archive
from harvester.archive.db.catalog import Db
from harvester.archive.records import retrieval
from harvester.archive.records.filters import Filters
from harvester.derived.cases.store import lookup, splits
from harvester.exports.marc.opinions import opinion_record
from harvester.exports.marc.papers import PaperRecords
from harvester.records import Record, top_level_id
from harvester.sources.govinfo.packages import SOURCE


def write_marc(archive: Archive, filters: Filters, out: Path) -> tuple[int, list[str]]:
    """Returns the number of records, and a line about each that lacks something."""
    written = 0
    papers = PaperRecords(archive.store)
    with archive.catalog.read() as db, replacing(out) as draft, draft.open("wb") as stream:
        writer = pymarc.XMLWriter(stream) if out.suffix.lower() == ".xml" else pymarc.MARCWriter(stream)
        for record in _records(db, filters, papers):
            writer.write(record)
            written += 1
        writer.close(close_fh=False)
    return written, papers.problems


def _records(db: Db, filters: Filters, papers: PaperRecords) -> Iterator[pymarc.Record]:
    volumes = splits.volumes(db, Filters())
    split = {sha256 for volume in volumes for _, sha256 in splits.holders(db, volume).values()}
    for record in _chosen(db, filters):
        if record.status == "stored" and record.sha256 not in split:
            yield papers.describe(db, record)
    yield from map(opinion_record, lookup.opinions(db, filters))


def _chosen(db: Db, filters: Filters) -> Iterator[Record]:
    """Top-level documents. A package has no pages, so a search chooses it by one of its files."""
    seen = set()
    for record in retrieval.records(db, filters):
        top_id = top_level_id(record.id) if record.parent and record.source == SOURCE else record.id
        if top_id not in seen:
            seen.add(top_id)
            top = record if top_id == record.id else retrieval.record(db, top_id)
            if top and top.parent is None:
                yield top
