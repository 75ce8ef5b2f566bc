"""Records how one job ended: its originals first, durably, and then one transaction."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import bindparam, delete, insert, select, update

from extractors.model import Document
from harvester.archive import derivations
from harvester.archive.audit import damage
from harvester.archive.db.catalog import AnyRow, Db, catalog_of
from harvester.archive.db.schema import ledger as ledger_table
from harvester.archive.db.schema import version_members, versions
from harvester.archive.ledger import entries
from harvester.archive.originals.store import Store
from harvester.archive.records import contents
from harvester.archive.records.contents import Rendering
from harvester.clock import timestamp
from harvester.items import Capture, Description, Job, Outcome, Postponed, Unchanged, Verdict

REJECTED = "A person rejected it."

_VERSIONS = select(*versions.c["pk", "number", "sha256", "captured_at"]).where(
    versions.c.document_pk == bindparam("document")
)
_ADD_VERSION = insert(versions).returning(versions.c.pk)
_UPDATE_VERSION = update(versions).where(versions.c.pk == bindparam("version"))
_ALL_WELL = {
    "need": None,
    "attempts": 0,
    "given_up": False,
    "trouble": None,
    "reason": None,
    "troubled_pk": None,
}


class Recording:
    """Creation and `store_originals` do the slow parts, so that `commit` holds the lock briefly."""

    def __init__(self, job: Job, max_attempts: int) -> None:
        self._job = job
        self._entry = job.entry
        self._max_attempts = max_attempts
        self._is_current = False
        self._document = _kept_document(job)
        if self._document and job.capture:
            described = job.descriptions.setdefault(job.entry.id, Description())
            described.metadata |= job.capture.metadata
            self._rendering = Rendering(job.entry.id, self._document, job.descriptions)

    @property
    def words(self) -> int:
        return sum(row["words"] for row in self._rendering.rows) if self._document else 0

    def store_originals(self, store: Store) -> None:
        if self._document is None:
            return
        files = {part.digest.sha256: part.file for _, _, part in self._document.walk("")}
        for sha256, file in files.items():
            if self._entry.action != "reread" or not store.has(sha256):
                store.put(file, sha256)

    def commit(self, db: Db, run_pk: int) -> Outcome:
        outcome, changes = self._write(db)
        # Other work that was queued for the entry must not take the place of its repair.
        is_done = changes.get("need", "as it was") is None
        if is_done and self._entry.action in ("refresh", "reread") and damage.plan(db, self._entry.pk):
            changes = changes | {"need": "repair"}
        entries.settle(db, run_pk, self._entry, outcome, changes | {"tried_at": catalog_of(db).now(db)})
        # Last, so that they see the document as it now stands.
        if self._is_current:
            derivations.write(db, self._entry.document_pk, self._entry.source, self._job.derived)
        return outcome

    def _write(self, db: Db) -> tuple[Outcome, dict[str, Any]]:
        verdict, capture = self._job.verdict, self._job.capture
        if isinstance(verdict, Postponed):
            return "pending", {}
        if isinstance(verdict, Unchanged):
            if capture is None and self._entry.action == "repair":
                # The source was not asked, so any trouble with it still stands.
                return "unchanged", {"need": None}
            return "unchanged", _ALL_WELL | (_validators(capture) if capture else {})
        kept = db.execute(_VERSIONS, {"document": self._entry.document_pk}).all()
        if verdict is not None:
            return self._write_trouble(db, kept, verdict)
        assert capture is not None
        return self._write_version(db, kept, capture)

    def _write_version(
        self, db: Db, kept: Sequence[AnyRow], capture: Capture
    ) -> tuple[Outcome, dict[str, Any]]:
        good = [version for version in kept if version.number]
        reread = next((version for version in good if version.pk == self._entry.reread_pk), None)
        number = reread.number if reread else max((version.number for version in good), default=0) + 1
        version_pk = self._keep_version(db, kept, capture, number)
        changed = not reread
        place = (capture.captured_at or capture.fetched_at, number)
        if all((version.captured_at, version.number) <= place for version in good):
            changed |= self._show(db, capture, version_pk, number, added=not reread)
            self._is_current = True
        outcome: Outcome = "unchanged" if not changed else "changed" if good else "new"
        if self._rendering.rows[0]["status"] == "skipped":
            outcome = "skipped"
        if reread:
            return outcome, self._after_reread(db)
        fetched = _validators(capture) if self._entry.action != "reread" else {}
        return outcome, _ALL_WELL | fetched | {"held_pk": version_pk, "reread_pk": None}

    def _write_trouble(
        self, db: Db, kept: Sequence[AnyRow], verdict: Verdict
    ) -> tuple[Outcome, dict[str, Any]]:
        entry, capture = self._entry, self._job.capture
        outcome: Outcome = verdict.status  # type: ignore[assignment]
        changes: dict[str, Any] = {"trouble": verdict.status, "reason": str(verdict)}
        good = {version.pk for version in kept if version.number}
        if entry.reread_pk in good:
            # Reading a good version again went wrong. What it gave before stays, unless it is now in doubt.
            if verdict.status == "quarantined":
                withdraw(db, entry.pk, str(verdict))
                return outcome, {}
            return outcome, changes | self._after_reread(db)
        if capture and self._document:
            changes["troubled_pk"] = self._keep_version(db, kept, capture, None)
            if not good:
                self._show(db, capture, changes["troubled_pk"], None, added=True)
        elif not kept:
            contents.show_trouble(db, entry.document_pk, verdict.status, str(verdict))
        if entry.action == "reread":
            return outcome, changes | self._after_reread(db)
        # What robots.txt forbids costs no attempt, and is considered again whenever it is listed.
        attempts = entry.attempts + (verdict.status != "skipped")
        given_up = verdict.final or attempts >= self._max_attempts
        need = None if given_up or verdict.status == "skipped" or entry.action == "refresh" else entry.action
        return outcome, changes | {"attempts": attempts, "given_up": given_up, "need": need}

    def _after_reread(self, db: Db) -> dict[str, Any]:
        """A request to read again is met. Any other need still stands."""
        need = db.scalar(select(ledger_table.c.need).where(ledger_table.c.pk == self._entry.pk))
        return {"reread_pk": None, "need": None if need == "reread" else need}

    def _keep_version(self, db: Db, kept: Sequence[AnyRow], capture: Capture, number: int | None) -> int:
        assert self._document is not None
        row = {
            "number": number,
            "status": self._document.status,
            "reason": self._document.reason,
            "fingerprint": self._job.fingerprint or capture.digest.sha256,
            "type_claims": asdict(self._document.claims),
        }
        # The same doubtful bytes, fetched again, are one capture and not many.
        same = (each.pk for each in kept if each.number is None and each.sha256 == capture.digest.sha256)
        version_pk = self._entry.reread_pk or next(same, None)
        if self._entry.reread_pk is None:
            row |= {"entry_pk": self._entry.pk, **_provenance(capture)}
        if version_pk is None:
            version_pk = db.execute(_ADD_VERSION, row | {"document_pk": self._entry.document_pk}).scalar_one()
        else:
            db.execute(_UPDATE_VERSION, row | {"version": version_pk})
            db.execute(delete(version_members).where(version_members.c.version_pk == version_pk))
        if self._entry.action in ("refresh", "repair"):
            damage.forget(db, [row["sha256"] for row in self._rendering.rows])
        if members := self._rendering.rows[1:]:
            parts = [{name: member[name] for name in ("id", "sha256", "size")} for member in members]
            db.execute(insert(version_members).values(version_pk=version_pk), parts)
        return int(version_pk)

    def _show(self, db: Db, capture: Capture, version_pk: int, number: int | None, *, added: bool) -> bool:
        provenance = {"version_pk": version_pk, "version": number, "fetched_at": capture.fetched_at}
        provenance["added_at"] = timestamp() if added else capture.fetched_at
        provenance["url"] = self._entry.url
        return contents.show(db, self._entry.document_pk, self._rendering, provenance)


def withdraw(db: Db, entry_pk: int, reason: str) -> None:
    """Move the version that an entry holds into quarantine. Any older good one is queued to return."""
    entry = db.execute(select(ledger_table).where(ledger_table.c.pk == entry_pk)).one()
    if entry.held_pk is None:
        return
    db.execute(
        _UPDATE_VERSION, {"version": entry.held_pk, "number": None, "status": "quarantined", "reason": reason}
    )
    contents.withdraw_text(db, entry.document_pk)
    contents.show_trouble(db, entry.document_pk, "quarantined", reason)
    derivations.withdraw(db, entry.document_pk)
    good = [version for version in db.execute(_VERSIONS, {"document": entry.document_pk}) if version.number]
    older = max(good, key=lambda version: (version.captured_at, version.number)).pk if good else None
    changes = {"trouble": "quarantined", "reason": reason, "troubled_pk": entry.held_pk, "held_pk": older}
    changes |= {
        "need": "reread" if older else "fetch",
        "reread_pk": older,
        "etag": None,
        "last_modified": None,
    }
    db.execute(update(ledger_table).where(ledger_table.c.pk == entry_pk).values(changes))


def _kept_document(job: Job) -> Document | None:
    """What is kept of the job's bytes: all that was read, or the bare file if it is in doubt."""
    capture, verdict = job.capture, job.verdict
    if capture is None or isinstance(verdict, Postponed | Unchanged):
        return None
    if verdict is not None:
        return Document(capture.name, capture.file, capture.digest, job.claims, verdict.status, str(verdict))
    assert job.document is not None
    for _, parent, part in job.document.walk(""):
        if (
            parent is not None
            and part.status != "stored"
            and part.digest.sha256 in job.entry.rulings.rejected
        ):
            part.status, part.reason = "skipped", REJECTED
    return job.document


def _provenance(capture: Capture) -> dict[str, Any]:
    return {
        **asdict(capture.digest),
        "url": capture.url,
        "name": capture.name,
        "content_type": capture.content_type,
        "fetched_at": capture.fetched_at,
        "captured_at": capture.captured_at or capture.fetched_at,
        "metadata": capture.metadata,
    }


def _validators(capture: Capture) -> dict[str, Any]:
    return {"etag": capture.etag, "last_modified": capture.last_modified}
