"""What an archive holds, in a form that is equal for two archives of the same documents."""

from dataclasses import replace

from harvester.archive import Archive, exists
from harvester.archive.audit.checking import audit
from harvester.archive.records import retrieval
from harvester.config import load_config
from tests.archive.damaging import sha256_of


def holdings(folder, word="harbour"):
    """Records, pages, versions, search hits, files and the audit's findings: all but the times."""
    with Archive(folder) as archive, archive.catalog.read() as db:
        records = {each.id: replace(each, fetched_at=None) for each in archive.documents()}
        histories = {record_id: retrieval.history(db, record_id) for record_id in records}
        return {
            "records": records,
            "versions": {
                record_id: [
                    replace(version, fetched_at="", captured_at="", http_headers=[]) for version in history
                ]
                for record_id, history in histories.items()
            },
            "hits": sorted((hit.id, hit.page) for hit in archive.search(word, limit=10_000)),
            "originals": sorted(archive.store.names()),
            "leftovers": [file.name for file in folder.glob("incoming/*")],
            "findings": audit(archive).findings,
        }


def survey(folder):
    """The ids of the stored records, and what is not whole. This writes to the archive: give it a copy."""
    files = folder.glob("originals/*/[!.]*")
    faults = {file.name for file in files if sha256_of(file.read_bytes()) != file.name}
    if not exists(load_config(overrides={"HARVESTER_ARCHIVE": folder})):
        return set(), faults
    with Archive(folder) as archive:
        # A file is stored before the row that names it, so an orphan is no fault yet.
        faults |= {each.file or each.advice for each in audit(archive).findings if each.kind != "orphaned"}
        return {record.id for record in archive.documents(pages=False, status="stored")}, faults
