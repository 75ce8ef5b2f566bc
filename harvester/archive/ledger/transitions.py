"""The state of a ledger row, and every move that changes it.

A person's move raises the row's `revision`. A job notes the revision when it claims the row, and records its
result only if that still stands. So a decision outranks whatever a running job has read.
"""

from dataclasses import dataclass
from typing import Literal, TypedDict, Unpack

from sqlalchemy import ColumnElement, bindparam, select, update

from harvester.archive.db.catalog import Db
from harvester.archive.db.schema import ledger, tasks
from harvester.items import Action, Entry

Trouble = Literal["failed", "quarantined", "skipped", "rejected"]


class State(TypedDict, total=False):
    """The columns that moves change. `db.schema` explains them."""

    need: Action | None
    claimed_by: int | None
    attempts: int
    given_up: bool
    tried_at: float
    trouble: Trouble | None
    reason: str | None
    held_pk: int | None
    troubled_pk: int | None
    reread_pk: int | None
    etag: str | None
    last_modified: str | None


@dataclass(frozen=True, slots=True)
class Move:
    by: Literal["run", "job", "check", "person"]
    # What it always sets. Its caller adds the values that vary, which the table's comments name.
    sets: State


_NEW_ATTEMPTS = State(attempts=0, given_up=False)
_NO_TROUBLE = State(trouble=None, reason=None)
_ALL_WELL: State = {**_NEW_ATTEMPTS, **_NO_TROUBLE, "need": None, "troubled_pk": None}

# fmt: off
LIST_AGAIN     = Move("run",    {})                               # need
LIST_CHANGED   = Move("run",    _NEW_ATTEMPTS)                    # need
QUEUE_REREAD   = Move("run",    {"need": "reread"})
CLAIM          = Move("run",    {})                               # claimed_by
UNCLAIM        = Move("run",    {"claimed_by": None})

STORE          = Move("job",    {**_ALL_WELL, "reread_pk": None}) # held_pk, validators
FIND_UNCHANGED = Move("job",    _ALL_WELL)                        # validators
FAIL           = Move("job",    {})                               # trouble, troubled_pk, attempts, need
END_REREAD     = Move("job",    {"need": None, "reread_pk": None})  # trouble, if any
END_REPAIR     = Move("job",    {"need": None})
LEAVE          = Move("job",    {})

QUEUE_REPAIR   = Move("check",  {**_NEW_ATTEMPTS, "need": "repair"})
QUEUE_REFETCH  = Move("check",  {**_NEW_ATTEMPTS, "need": "fetch"})
RESUME_REPAIR  = Move("check",  {"need": "repair"})
CANCEL_REPAIR  = Move("check",  {"need": None})
QUARANTINE     = Move("check",  {"trouble": "quarantined", "etag": None, "last_modified": None})  # versions

RELEASE        = Move("person", {**_NO_TROUBLE, "need": "reread"})  # reread_pk
REJECT         = Move("person", {"trouble": "rejected", "reason": None, "given_up": True})  # need
RETRY          = Move("person", {**_NO_TROUBLE, **_NEW_ATTEMPTS})   # need
REQUEST_REREAD = Move("person", {"need": "reread"})
UNDO           = Move("person", {})                                 # the state before the decision
# For a decision that a job must know of, and that leaves the row as it is.
OVERRULE       = Move("person", {})
# fmt: on

_IS_ENTRY = ledger.c.pk == bindparam("entry")
_CURRENT = select(ledger.c.revision, ledger.c.need).where(_IS_ENTRY)
_UPDATE = update(ledger).where(_IS_ENTRY)


def make(db: Db, move: Move, entry_pk: int, **values: Unpack[State]) -> None:
    changes = move.sets | values
    if move.by == "person":
        revision, need = db.execute(_CURRENT, {"entry": entry_pk}).one()
        db.execute(_UPDATE, {"entry": entry_pk, "revision": revision + 1, **changes})
        _revise_tasks(db, move, entry_pk, need, changes.get("need", need))
    else:
        db.execute(_UPDATE, {"entry": entry_pk, **changes})


def make_where(db: Db, move: Move, *conditions: ColumnElement[bool], **values: Unpack[State]) -> None:
    assert move.by in ("run", "check"), "People and jobs move one row at a time."
    db.execute(update(ledger).where(*conditions), move.sets | values)


def is_overruled(db: Db, entry: Entry) -> bool:
    """Whether a person has decided something about the row since this job claimed it."""
    return bool(db.execute(_CURRENT, {"entry": entry.pk}).one().revision != entry.revision)


def finish(db: Db, move: Move, entry: Entry, **values: Unpack[State]) -> None:
    """End a job's claim. A download does not meet the need to read again, nor that the need to download."""
    changes = move.sets | values | UNCLAIM.sets
    if move is END_REREAD:
        is_other_need = db.execute(_CURRENT, {"entry": entry.pk}).one().need != "reread"
    else:
        is_other_need = entry.need == "reread" and entry.action != "reread"
    if is_other_need:
        changes.pop("need", None)
    db.execute(_UPDATE, {"entry": entry.pk, **changes})


def _revise_tasks(db: Db, move: Move, entry_pk: int, before: Action | None, after: Action | None) -> None:
    """Runs have the row on their lists for what it needed then. They must not do what is no longer wanted."""
    open_tasks = update(tasks).where(tasks.c.entry_pk == entry_pk, tasks.c.outcome.is_(None))
    if move is REJECT:
        db.execute(open_tasks.where(tasks.c.action != "reread").values(outcome="skipped"))
    elif before is not None and before != after:
        outdated = open_tasks.where(tasks.c.action == before)
        if after == "reread":
            db.execute(outdated.values(action="reread", lane=""))
        else:
            db.execute(outdated.values(outcome="pending" if after else "skipped"))
