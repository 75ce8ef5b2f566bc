"""Erases documents: their bytes and text leave every file of the archive, and a tombstone stays."""

import shutil
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import delete, select, union, update

from harvester.archive import Archive, decisions, derivations, erased
from harvester.archive.audit import damage
from harvester.archive.db import schema
from harvester.archive.db.catalog import Db
from harvester.archive.db.schema import audits, documents, ledger, removals, version_members, versions
from harvester.archive.db.subjects import all_tables
from harvester.archive.ledger import entries, runs, transitions
from harvester.archive.records import facets
from harvester.archive.removal import withdrawing
from harvester.archive.removal.withdrawing import Target
from harvester.archive.search.indexes import index_of
from harvester.records import top_level_id

# How long to wait for a running crawl to let go of a document.
_PATIENCE_SECONDS = 30
_TOMBSTONE: dict[str, Any] = {
    **{column.name: None for column in documents.c if column.nullable},
    **facets.merged({"listed": {}}),
    "reason": "A person erased it.",
    "tags": [],
    "type_claims": {},
}
_BLANK_ENTRY: dict[str, Any] = {
    "name": None,
    "etag": None,
    "last_modified": None,
    "validated_url": None,
    "details": {},
    "request": {},
}
# Of a decision's value, only these are sure to quote nothing.
_HARMLESS = ("sha256", "page", "entry")


@dataclass(frozen=True, slots=True)
class Remains:
    """Where erased bytes or text can still be found."""

    # The ids of other records with some of the same bytes.
    sharers: list[str]
    backups: list[str]
    # A crawl or a reader kept part of the work from being done. Erasing again does the rest.
    is_unfinished: bool


def erase(archive: Archive, targets: Sequence[Target]) -> Remains:
    """Each step can be done again, so that the same command finishes an erasure that was cut short."""
    with archive.catalog.write() as db:
        hashes = {sha256 for target in targets for sha256 in _empty(db, target)}
        index_of(db).purge(db)
        erased.note(db, hashes)
        _blank_findings(db, {target.id for target in targets})
        holders = damage.records_with(db, erased.still_named(db, hashes))
        found = (select(ledger.c.pk).where(ledger.c.document_pk == target.pk) for target in targets)
        entry_pks = [pk for each in found for pk in db.scalars(each).all()]
    with archive.catalog.write() as db:
        erased.sweep(db, archive.store)
    is_let_go = _await_jobs(archive, entry_pks)
    _clear_incoming(archive.folder / "incoming", entry_pks)
    is_scrubbed = archive.catalog.scrub()
    return Remains(
        sharers=sorted({record_id for ids in holders.values() for record_id in ids}),
        backups=archive.catalog.backups_holding([target.id for target in targets]),
        is_unfinished=not (is_let_go and is_scrubbed),
    )


def _empty(db: Db, target: Target) -> list[str]:
    """Leave only the tombstone. Gives the hashes of the document's originals."""
    pk = target.pk
    if erased.is_erased(db, pk):
        return []
    if db.scalar(select(documents.c.status).where(documents.c.pk == pk)) != "withdrawn":
        withdrawing.set_aside(db, pk)
    own = select(versions.c.sha256).where(versions.c.document_pk == pk)
    members = select(version_members.c.sha256).join(versions).where(versions.c.document_pk == pk)
    hashes = list(db.scalars(union(own, members)))

    for derivation in derivations.registry():
        derivation.erase(db, pk)
    for table in all_tables().sorted_tables:
        for key in table.foreign_keys:
            if key.references(documents) and table not in (documents, ledger, removals):
                db.execute(delete(table).where(key.parent == pk))
    db.execute(update(removals).where(removals.c.document_pk == pk).values(is_erased=True, kept={}))
    db.execute(update(ledger).where(ledger.c.document_pk == pk).values(_BLANK_ENTRY))
    for entry_pk in db.scalars(select(ledger.c.pk).where(ledger.c.document_pk == pk)).all():
        transitions.make(db, transitions.WITHDRAW, entry_pk)
    db.execute(update(documents).where(documents.c.pk == pk), _TOMBSTONE)
    _blank_decisions(db, target.id)
    decisions.add(db, "erase", target.id, {}, target.id)
    return hashes


def _blank_decisions(db: Db, record_id: str) -> None:
    log = schema.decisions
    for row in db.execute(select(log).where(log.c.root == record_id)).all():
        value = {name: row.value[name] for name in _HARMLESS if name in row.value}
        db.execute(update(log).where(log.c.pk == row.pk).values(subject=record_id, value=value))


def _blank_findings(db: Db, record_ids: set[str]) -> None:
    """A member's name is part of its container's content, so findings name the container instead."""

    def blanked(record_id: str) -> str:
        container = top_level_id(record_id)
        return container if container in record_ids else record_id

    for pk, findings in db.execute(select(*audits.c["pk", "findings"])).all():
        without = [each | {"ids": list(map(blanked, each["ids"]))} for each in findings]
        if without != findings:
            db.execute(update(audits).where(audits.c.pk == pk).values(findings=without))


def _await_jobs(archive: Archive, entry_pks: list[int]) -> bool:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        with archive.catalog.write() as db:
            runs.bury_dead(db)
            claimed, _ = entries.in_progress(db, entry_pks)
        if not claimed or time.monotonic() > deadline:
            return not claimed
        time.sleep(0.2)


def _clear_incoming(folder: Path, entry_pks: list[int]) -> None:
    """A job's files are named by the number of its entry."""
    numbers = set(map(str, entry_pks))
    for each in folder.glob("*"):
        if each.name.partition(".")[0] in numbers:
            if each.is_dir():
                shutil.rmtree(each)
            else:
                each.unlink(missing_ok=True)
