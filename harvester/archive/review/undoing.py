"""Takes a decision back, or says what has happened since that stands in the way."""

from sqlalchemy import select

from harvester.archive import decisions, derivations
from harvester.archive.db.catalog import AnyRow, Db
from harvester.archive.db.schema import documents, removals
from harvester.archive.db.subjects import subject_modules
from harvester.archive.decisions import Decision, OvertakenError
from harvester.archive.ledger import transitions
from harvester.archive.ledger.needs import Needs
from harvester.archive.ledger.transitions import State
from harvester.archive.recording import quarantine
from harvester.archive.records import contents
from harvester.archive.removal import withdrawing
from harvester.archive.review.queue import entry_row, record_row

VERDICTS = ("release", "reject", "retry")


def undo(db: Db, number: int) -> Decision:
    decision = decisions.get(db, number)
    if decision.undone_at:
        raise OvertakenError(f"Decision {number} has been undone already.")
    _refuse_if_removed(db, decision)
    if decision.kind == "withdraw":
        withdrawing.restore(db, decision.subject)
    elif decision.kind == "ocr":
        record = record_row(db, decision.subject)
        if record and record.status == "stored":
            transitions.make(db, transitions.REQUEST_REREAD, record.entry_pk)
    elif decision.kind in VERDICTS:
        _take_back(db, decision)
    for subject in subject_modules("store.deciding"):
        if decision.kind == subject.KIND:
            subject.undo(db, decision)
    decisions.mark_undone(db, number)
    for derivation in derivations.registry():
        if decision.kind in derivation.decision_kinds:
            derivation.undo(db, decision.subject)
    return decision


def _refuse_if_removed(db: Db, decision: Decision) -> None:
    is_erased = db.scalar(select(removals.c.is_erased).join(documents).where(documents.c.id == decision.root))
    if is_erased:
        raise OvertakenError(f"{decision.root} has been erased, which cannot be undone.")
    if is_erased is not None and decision.kind != "withdraw":
        withdrawal = decisions.since(db, decision.pk, decision.root)[-1]
        raise OvertakenError(
            f"{decision.root} has been withdrawn since. Undo decision {withdrawal.pk} first."
        )


def _take_back(db: Db, decision: Decision) -> None:
    value, is_member = decision.value, decision.subject != decision.root
    for later in reversed(decisions.since(db, decision.pk, decision.subject)):
        if later.kind in VERDICTS and later.value["entry"] == value["entry"]:
            raise OvertakenError(
                f"{decision.subject} has been settled again since. Undo decision {later.pk} first."
            )
    entry, record = entry_row(db, value["entry"]), record_row(db, decision.subject)
    if record is None:
        # A member that its container's new version lacks.
        transitions.make(db, transitions.OVERRULE, entry.pk)
    elif _is_as_it_was_left(decision, entry, record):
        transitions.make(
            db, transitions.UNDO, entry.pk, **(State() if is_member else _before(decision, entry))
        )
        if record.version is None or is_member:
            contents.show_trouble(db, record.pk, *value["shown"])
    elif decision.kind == "retry":
        raise OvertakenError(f"{decision.subject} has been tried again already, which cannot be undone.")
    elif is_member:
        transitions.make(db, transitions.REQUEST_REREAD, entry.pk)
    else:
        if decision.kind == "release" and record.sha256 == value["sha256"]:
            quarantine(db, entry.pk, value["ledger"]["reason"])
        transitions.make(db, transitions.OVERRULE, entry.pk)


def _is_as_it_was_left(decision: Decision, entry: AnyRow, record: AnyRow) -> bool:
    """Whether no run has acted on the decision, so that all can be as it was before."""
    if decision.subject != decision.root:
        left_as = "skipped" if decision.kind == "reject" else "pending"
        return bool(record.status == left_as and record.sha256 == decision.value["sha256"])
    if decision.kind == "reject":
        return entry.trouble in ("rejected", "skipped")
    needs = Needs.of(entry._mapping)
    if decision.kind == "release":
        return needs.version_pk not in (None, entry.held_pk)
    return needs.download is not None and entry.attempts == 0


def _before(decision: Decision, entry: AnyRow) -> State:
    """Only what the decision changed, as others may have asked for more since."""
    row = decision.value["ledger"]
    needs = Needs.of(row)
    state = State(
        attempts=row["attempts"],
        given_up=row["given_up"],
        trouble=row["trouble"],
        reason=row["reason"],
        download=needs.download,
    )
    if decision.kind == "release":
        state |= State(version_pk=needs.version_pk, troubled_pk=entry.reread_pk)
    return state
