"""Records how one job ended: its originals first, durably, and then one transaction."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, cast

from sqlalchemy import bindparam, delete, insert, select, update

from extractors.model import Document
from harvester.archive import decisions, derivations, erased
from harvester.archive.audit import damage
from harvester.archive.db.catalog import AnyRow, Db, catalog_of
from harvester.archive.db.schema import LIVE, capture_order, ledger, version_members, versions
from harvester.archive.ledger import entries, transitions
from harvester.archive.ledger.transitions import Move, State, Trouble
from harvester.archive.originals.store import Store
from harvester.archive.records import changes, contents
from harvester.archive.records.contents import Rendering
from harvester.clock import timestamp
from harvester.items import Capture, Description, Job, Outcome, Postponed, Unchanged, Verdict

REJECTED = "A person rejected it."
_OVERRULED = "A person decided about the document while this copy was being fetched."

# The job's outcome, and its move in the ledger with that move's values.
_Ending = tuple[Outcome, Move, State]

_VERSIONS = select(*versions.c["pk", "number", "sha256"], capture_order.label("order")).where(
    versions.c.document_pk == bindparam("document")
)
_ADD_VERSION = insert(versions).returning(versions.c.pk)
_UPDATE_VERSION = update(versions).where(versions.c.pk == bindparam("version"))


class Recording:
    """Creation and `store_originals` do the slow parts, so that `commit` holds the lock briefly."""

    def __init__(self, job: Job, max_attempts: int) -> None:
        self._job = job
        self._entry = job.entry
        self._max_attempts = max_attempts
        self._is_current = False
        self._store: Store | None = None
        self._files: dict[str, Path] = {}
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
        self._store = store
        self._files = {part.digest.sha256: part.file for _, _, part in self._document.walk("")}
        for sha256, file in self._files.items():
            if self._entry.action != "reread" or not store.has(sha256):
                store.put(file, sha256)

    def commit(self, db: Db, run_pk: int) -> Outcome:
        entry = self._entry
        if transitions.is_overruled(db, entry):
            # The task stays as the decision left it. If it is open, the job is done again from the start.
            self._set_aside(db)
            transitions.make(db, transitions.UNCLAIM, entry.pk)
            return "pending"
        if self._store and erased.took_any(db, self._store, self._files):
            # Another document with these bytes was erased just after this job had stored them.
            transitions.make(db, transitions.UNCLAIM, entry.pk)
            return "pending"
        outcome, move, values = self._write(db)
        following = transitions.finish(db, move, entry, **(values | State(tried_at=catalog_of(db).now(db))))
        if not (following and entries.continue_task(db, run_pk, entry, following)):
            entries.close_tasks(db, run_pk, entry, outcome)
        if entry.rulings.ocr and entry.action == "reread" and outcome != "pending":
            self._close_ocr_requests(db)
        # Other work that was queued for the entry must not take the place of its repair.
        if entry.action in ("refresh", "reread") and outcome != "pending" and damage.plan(db, entry.pk):
            transitions.make_where(
                db, transitions.RESUME_REPAIR, ledger.c.pk == entry.pk, ledger.c.need.is_(None)
            )
        if entry.held_fingerprint and not entry.captured_at:
            self._note_presence(db)
        # Last, so that they see the document as it now stands.
        if self._is_current:
            derivations.write(db, self._entry.document_pk, self._entry.source, self._job.derived)
        return outcome

    def _note_presence(self, db: Db) -> None:
        verdict = self._job.verdict
        if verdict and verdict.is_absent:
            changes.note_gone(db, self._entry.document_pk)
        elif self._entry.action == "refresh" and (self._job.capture or isinstance(verdict, Unchanged)):
            changes.note_present(db, self._entry.document_pk)

    def _write(self, db: Db) -> _Ending:
        verdict, capture = self._job.verdict, self._job.capture
        if isinstance(verdict, Postponed):
            return "pending", transitions.LEAVE, {}
        if isinstance(verdict, Unchanged):
            if capture is None and self._entry.action == "repair":
                # The source got no request, so any trouble with it still stands.
                return "unchanged", transitions.END_REPAIR, {}
            return "unchanged", transitions.FIND_UNCHANGED, _validators(capture) if capture else {}
        kept = db.execute(_VERSIONS, {"document": self._entry.document_pk}).all()
        if verdict is not None:
            outcome, move, values = self._write_trouble(db, kept, verdict)
            # Or one withdrawn paper would be an alarm at every refresh, for ever.
            if (
                verdict.is_absent
                and self._entry.action == "refresh"
                and changes.gone_since(db, self._entry.id)
            ):
                outcome = "unchanged"
            return outcome, move, values
        assert capture is not None
        return self._write_version(db, kept, capture)

    def _write_version(self, db: Db, kept: Sequence[AnyRow], capture: Capture) -> _Ending:
        good = sorted((version for version in kept if version.number), key=lambda version: version.number)
        reread = next((version for version in good if version.pk == self._entry.reread_pk), None)
        number = reread.number if reread else max((version.number for version in good), default=0) + 1
        version_pk = self._keep_version(db, kept, capture, number)
        changed = not reread
        is_live = capture.captured_at in (None, capture.fetched_at)
        place = (LIVE if is_live else str(capture.captured_at).rstrip("Z"), number)
        if all((version.order, version.number) <= place for version in good):
            changed |= self._show(db, capture, version_pk, number, added=not reread)
            self._is_current = True
        outcome: Outcome = "changed" if good else "new"
        # A web archive may capture the same bytes again.
        if not changed or (good and not reread and good[-1].sha256 == capture.digest.sha256):
            outcome = "unchanged"
        if self._rendering.rows[0]["status"] == "skipped":
            outcome = "skipped"
        if reread:
            return outcome, transitions.END_REREAD, {}
        fetched = _validators(capture) if self._entry.action != "reread" else State()
        # A request to read again what was on show has lapsed with it.
        lapsed = State(reread=False) if self._is_current and self._entry.action == "reread" else State()
        return outcome, transitions.STORE, fetched | lapsed | State(held_pk=version_pk)

    def _write_trouble(self, db: Db, kept: Sequence[AnyRow], verdict: Verdict) -> _Ending:
        entry, capture = self._entry, self._job.capture
        outcome = cast(Outcome, verdict.status)
        values = State(trouble=cast(Trouble, verdict.status), reason=str(verdict))
        good = {version.pk for version in kept if version.number}
        if entry.reread_pk in good:
            # Reading a good version again went wrong. What it gave before stays, unless it is quarantined.
            if verdict.status == "quarantined":
                quarantine(db, entry.pk, str(verdict))
                return outcome, transitions.LEAVE, {}
            return outcome, transitions.END_REREAD, values
        if capture and self._document:
            values["troubled_pk"] = version_pk = self._keep_version(db, kept, capture, None)
            if not good:
                self._show(db, capture, version_pk, None, added=True)
        elif not kept:
            contents.show_trouble(db, entry.document_pk, verdict.status, str(verdict))
        if entry.action == "reread":
            return outcome, transitions.END_REREAD, values
        # What robots.txt forbids costs no attempt, and is considered again whenever it is listed.
        attempts = entry.attempts if verdict.status == "skipped" else entry.attempts + 1
        given_up = verdict.final or attempts >= self._max_attempts
        need = None if given_up or verdict.status == "skipped" or entry.action == "refresh" else entry.action
        return outcome, transitions.FAIL, values | State(attempts=attempts, given_up=given_up, download=need)

    def _close_ocr_requests(self, db: Db) -> None:
        """Note which files were read, and what went wrong with each."""
        if self._job.verdict and self._entry.reread_pk == contents.shown_version(db, self._entry.document_pk):
            problems: dict[str, str | None] = dict.fromkeys(self._entry.rulings.ocr, str(self._job.verdict))
        elif self._document and not self._job.verdict:
            problems = {row["sha256"]: row["reason"] for row in self._rendering.rows}
        else:
            return
        decisions.close_ocr_requests(db, self._entry.id, problems)

    def _set_aside(self, db: Db) -> None:
        """An overruled job's originals are in the store already, and must not be left there as orphans."""
        capture = self._job.capture
        if capture is None or self._document is None:
            return
        if self._store and erased.is_erased(db, self._entry.document_pk):
            erased.note(db, self._files)
            erased.sweep(db, self._store)
            return
        kept = db.execute(_VERSIONS, {"document": self._entry.document_pk}).all()
        same = next((each for each in kept if each.sha256 == capture.digest.sha256), None)
        if same is None:
            version_pk = self._keep_version(db, kept, capture, None)
            db.execute(_UPDATE_VERSION, {"version": version_pk, "status": "skipped", "reason": _OVERRULED})
        elif same.number is None:
            db.execute(delete(version_members).where(version_members.c.version_pk == same.pk))
            self._keep_members(db, same.pk)

    def _keep_version(self, db: Db, kept: Sequence[AnyRow], capture: Capture, number: int | None) -> int:
        assert self._document is not None
        row = {
            "number": number,
            "status": self._document.status,
            "reason": self._document.reason,
            "fingerprint": self._job.fingerprint or capture.digest.sha256,
            "type_claims": asdict(self._document.claims),
        }
        # The same troubled bytes, fetched again, are one capture and not many.
        same = (each.pk for each in kept if each.number is None and each.sha256 == capture.digest.sha256)
        version_pk = self._entry.reread_pk or next(same, None)
        if self._entry.reread_pk is None:
            row |= {"entry_pk": self._entry.pk, **_provenance(capture)}
        if version_pk is None:
            version_pk = db.execute(_ADD_VERSION, row | {"document_pk": self._entry.document_pk}).scalar_one()
        else:
            db.execute(_UPDATE_VERSION, row | {"version": version_pk})
            db.execute(delete(version_members).where(version_members.c.version_pk == version_pk))
        self._keep_members(db, version_pk)
        if self._entry.action in ("refresh", "repair"):
            damage.forget(db, [row["sha256"] for row in self._rendering.rows])
        return int(version_pk)

    def _keep_members(self, db: Db, version_pk: int) -> None:
        if members := self._rendering.rows[1:]:
            parts = [{name: member[name] for name in ("id", "sha256", "size")} for member in members]
            db.execute(insert(version_members).values(version_pk=version_pk), parts)

    def _show(self, db: Db, capture: Capture, version_pk: int, number: int | None, *, added: bool) -> bool:
        provenance = {"version_pk": version_pk, "version": number, "fetched_at": capture.fetched_at}
        provenance["added_at"] = timestamp() if added else capture.fetched_at
        provenance["url"] = self._entry.url
        return contents.show(db, self._entry.document_pk, self._rendering, provenance)


def quarantine(db: Db, entry_pk: int, reason: str) -> None:
    """Move the version that an entry holds into quarantine. Any older good one is queued to return."""
    entry = db.execute(select(ledger).where(ledger.c.pk == entry_pk)).one()
    if entry.held_pk is None:
        return
    db.execute(
        _UPDATE_VERSION, {"version": entry.held_pk, "number": None, "status": "quarantined", "reason": reason}
    )
    contents.withdraw_text(db, entry.document_pk)
    contents.show_trouble(db, entry.document_pk, "quarantined", reason)
    derivations.withdraw(db, entry.document_pk)
    good = [version for version in db.execute(_VERSIONS, {"document": entry.document_pk}) if version.number]
    older = max(good, key=lambda version: (version.order, version.number)).pk if good else None
    values = State(reason=reason, troubled_pk=entry.held_pk, held_pk=older, version_pk=older)
    if older is None:
        values["download"] = "fetch"
    transitions.make(db, transitions.QUARANTINE, entry_pk, **values)


def _kept_document(job: Job) -> Document | None:
    """What is kept of the job's bytes: all that was read, or the bare file if there is trouble."""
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
        "http_status": capture.http_status,
        "http_headers": capture.http_headers,
        "fetched_at": capture.fetched_at,
        "captured_at": capture.captured_at or capture.fetched_at,
        "metadata": capture.metadata,
    }


def _validators(capture: Capture) -> State:
    return {"etag": capture.etag, "last_modified": capture.last_modified, "validated_url": capture.url}
