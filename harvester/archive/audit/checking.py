"""Rehashes every original, checks the catalog and its index, and marks what a crawl should repair."""

import errno
import hashlib
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from sqlalchemy import select, union

from extractors.workers.ordering import map_in_order
from harvester.archive import Archive, erased
from harvester.archive.audit import consistency, damage, log
from harvester.archive.audit.log import Audit, Finding, Kind
from harvester.archive.db.catalog import Catalog, Db, batches, catalog_of
from harvester.archive.db.schema import documents, ledger, version_members, versions
from harvester.archive.ledger import transitions
from harvester.archive.originals.store import Store, UnreadableOriginalError
from harvester.archive.search.indexes import index_of
from harvester.clock import timestamp

# How long to wait for a running crawl to record the files that it has just stored.
_SETTLING_SECONDS = 3
_KNOWN = union(select(*versions.c["sha256", "size"]), select(*version_members.c["sha256", "size"]))
_FAULTS = {
    "damaged": "Its bytes have changed.",
    "missing": "It is not in the store.",
    "index": "The search index did not agree with the pages.",
    "text": "Its pages have changed in the catalog.",
}


def audit(archive: Archive, on_progress: Callable[[int, int], object] = lambda done, total: None) -> Audit:
    """`on_progress` is told the bytes done and the bytes to do. No original is changed or removed."""
    result = Audit(started_at=timestamp())
    with archive.catalog.read() as db:
        faults = archive.catalog.structural_faults(db)
    if faults:
        # Its rows cannot be trusted, and writing to it could make things worse.
        result.findings = [Finding("catalog", None, [], f"{each} {consistency.RESTORE}") for each in faults]
        return _sum_up(result)

    with archive.catalog.read() as db:
        known: dict[str, int] = dict(db.execute(_KNOWN).all())
    lost, unreadable = _rehash(archive, known, result, on_progress)
    orphans, result.unsettled = _orphans(archive, known)
    with archive.catalog.read() as db:
        contradictions = list(consistency.contradictions(db))
        altered = consistency.with_altered_text(db)

    with archive.catalog.writable() as catalog:
        index = _mend_index(catalog)
        with catalog.write() as db:
            # A document may have been erased since the audit began.
            named = erased.still_named(db, lost)
            lost = {sha256: kind for sha256, kind in lost.items() if sha256 in named}
            # What could not be read is no better than it was.
            damage.mark(db, [*lost, *damage.marked(db, unreadable)])
            result.findings = [
                *_losses(db, lost),
                *_unread(db, unreadable),
                *orphans,
                *contradictions,
                *_reread(db, altered),
                *index,
            ]
            log.add(db, _sum_up(result))
    if archive.catalog.is_read_only:
        result.findings = list(map(_as_left_unmended, result.findings))
    return result


def _rehash(
    archive: Archive, known: dict[str, int], result: Audit, on_progress: Callable[[int, int], object]
) -> tuple[dict[str, Kind], dict[str, str]]:
    """The originals that are damaged or missing; and those that cannot be read, with the reason."""
    lost: dict[str, Kind] = {}
    unreadable: dict[str, str] = {}
    done, total, names = 0, sum(known.values()), sorted(known)
    faults = map_in_order(lambda sha256: _fault_of(archive.store, sha256), names, archive.config.workers)
    for sha256, fault in zip(names, faults, strict=True):
        if isinstance(fault, OSError):
            unreadable[sha256] = str(fault.strerror)
        elif fault:
            lost[sha256] = fault
        if fault in (None, "damaged"):
            result.files += 1
            result.bytes += known[sha256]
        done += known[sha256]
        on_progress(done, total)
    return lost, unreadable


def _fault_of(store: Store, sha256: str) -> Kind | OSError | None:
    try:
        with store.open(sha256) as original:
            digest = hashlib.sha256()
            while data := original.read(1024**2):
                digest.update(data)
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return "missing"
    except (UnreadableOriginalError, PermissionError) as error:
        return error
    except OSError as error:
        # A bad sector is this file's damage. Any other error says nothing about the file.
        if error.errno not in (errno.EIO, errno.EBADMSG):
            raise
        return "damaged"
    return None if digest.hexdigest() == sha256 else "damaged"


def _orphans(archive: Archive, known: Collection[str]) -> tuple[list[Finding], int]:
    """A crawl stores a file before the row that names it, so only a file that outlasts its claims is one."""
    unknown = {name for name in archive.store.names() if name not in known}
    if not unknown:
        return [], 0
    claims, deadline = None, time.monotonic() + _SETTLING_SECONDS
    while True:
        with archive.catalog.read() as db:
            claims = _live_claims(db) if claims is None else claims & _live_claims(db)
        if not claims or time.monotonic() > deadline:
            break
        time.sleep(0.2)
    with archive.catalog.read() as db:
        unknown.difference_update(db.scalars(_KNOWN))
    if claims:
        return [], len(unknown)
    advice = "No record names it. Look at it, and then remove it or add it with the spider `files`."
    return [Finding("orphaned", name, [], advice) for name in sorted(unknown)], 0


def _live_claims(db: Db) -> set[tuple[int, int]]:
    claims = db.execute(select(*ledger.c["pk", "claimed_by"]).where(ledger.c.claimed_by.is_not(None))).all()
    alive = {run_pk for run_pk in {run_pk for _, run_pk in claims} if catalog_of(db).run_is_alive(db, run_pk)}
    return {(entry_pk, run_pk) for entry_pk, run_pk in claims if run_pk in alive}


def _mend_index(catalog: Catalog) -> list[Finding]:
    with catalog.write() as db:
        if not index_of(db).mend(db):
            return []
    return [Finding("index", None, [], f"{_FAULTS['index']} It has been rebuilt.")]


def _losses(db: Db, lost: dict[str, Kind]) -> Iterator[Finding]:
    if not lost:
        return
    affected, within_reach = damage.records_with(db, lost), damage.within_reach(db)
    for sha256, kind in lost.items():
        remedy = (
            "The next crawl of its source, or `harvester crawl worker`, tries to repair it."
            if sha256 in within_reach
            else "No crawl can fetch it again. Copy it from a backup."
        )
        yield Finding(kind, sha256, affected[sha256], f"{_FAULTS[kind]} {remedy}")


def _unread(db: Db, reasons: dict[str, str]) -> Iterator[Finding]:
    affected = damage.records_with(db, reasons)
    remedy = "Make it readable, by its permissions or by restoring it from cold storage, and audit again."
    for sha256, reason in reasons.items():
        yield Finding("unreadable", sha256, affected[sha256], f"It was not checked. {reason}. {remedy}")


def _reread(db: Db, record_ids: list[str]) -> list[Finding]:
    """Queue these records to be read again from their originals."""
    for some in batches(record_ids):
        shown = versions.c.pk.in_(select(documents.c.version_pk).where(documents.c.id.in_(some)))
        entries = ledger.c.pk.in_(select(versions.c.entry_pk).where(shown))
        transitions.make_where(db, transitions.QUEUE_REREAD, entries, ledger.c.need.is_(None))
    remedy = "The next crawl of its source, or `harvester crawl worker`, reads it again."
    return [Finding("text", None, [each], f"{_FAULTS['text']} {remedy}") for each in record_ids]


def _as_left_unmended(finding: Finding) -> Finding:
    if finding.kind not in _FAULTS:
        return finding
    remedy = "The archive is read-only. To mend it, copy it to a writable folder, and audit that."
    return replace(finding, advice=f"{_FAULTS[finding.kind]} {remedy}")


def _sum_up(result: Audit) -> Audit:
    result.ended_at = timestamp()
    result.counts = dict(Counter(finding.kind for finding in result.findings))
    return result
