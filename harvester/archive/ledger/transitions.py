"""The state of a ledger row, and every move that changes it.

A person's move raises the row's `revision`. A job notes the revision when it claims the row, and records its
result only if that still stands. So a decision outranks whatever a running job has read.
"""

from dataclasses import dataclass, replace
from typing import Any, Literal, TypedDict, Unpack

from sqlalchemy import ColumnElement, bindparam, select, update

from harvester.archive.db.catalog import Db
from harvester.archive.db.schema import ledger, tasks
from harvester.archive.ledger.needs import Needs
from harvester.items import Action, Entry

Trouble = Literal["failed", "quarantined", "skipped", "rejected", "withdrawn"]


class State(TypedDict, total=False):
    """What moves change. `Needs` explains the first three, and `db.schema` the others."""

    version_pk: int | None
    reread: bool
    download: Action | None
    need: Action | None
    is_urgent: bool
    claimed_by: int | None
    attempts: int
    given_up: bool
    tried_at: float
    trouble: Trouble | None
    reason: str | None
    held_pk: int | None
    troubled_pk: int | None
    etag: str | None
    last_modified: str | None
    validated_url: str | None


@dataclass(frozen=True, slots=True)
class Move:
    by: Literal["run", "job", "check", "person"]
    # What it always sets. Its caller adds the values that vary, which the table's comments name.
    sets: State


_NEW_ATTEMPTS = State(attempts=0, given_up=False)
_NO_TROUBLE = State(trouble=None, reason=None)
_ALL_WELL: State = {**_NEW_ATTEMPTS, **_NO_TROUBLE, "troubled_pk": None}
_NO_VALIDATORS = State(etag=None, last_modified=None)
_NOTHING_HELD = State(version_pk=None, reread=False, download=None, held_pk=None, troubled_pk=None)

# fmt: off
LIST_AGAIN     = Move("run",    {})                               # download
LIST_CHANGED   = Move("run",    _NEW_ATTEMPTS)                    # download
QUEUE_REREAD   = Move("run",    {"need": "reread", "is_urgent": True})
CLAIM          = Move("run",    {})                               # claimed_by
UNCLAIM        = Move("run",    {"claimed_by": None})

# Each of these but LEAVE also meets the need that its job was for.
STORE          = Move("job",    {**_ALL_WELL, "version_pk": None})  # held_pk, validators
FIND_UNCHANGED = Move("job",    _ALL_WELL)                        # validators
FAIL           = Move("job",    {})                               # trouble, troubled_pk, attempts, download
END_REREAD     = Move("job",    {})                               # trouble, if any
END_REPAIR     = Move("job",    {})
LEAVE          = Move("job",    {})

QUEUE_REPAIR   = Move("check",  {**_NEW_ATTEMPTS, "need": "repair"})
QUEUE_REFETCH  = Move("check",  {**_NEW_ATTEMPTS, "need": "fetch"})
RESUME_REPAIR  = Move("check",  {"need": "repair"})
CANCEL_REPAIR  = Move("check",  {"need": None})
QUARANTINE     = Move("check",  {**_NO_VALIDATORS, "trouble": "quarantined", "reread": False})  # versions

RELEASE        = Move("person", {**_NO_TROUBLE, "download": None})  # version_pk
REJECT         = Move("person", {"trouble": "rejected", "reason": None, "given_up": True, "download": None})
RETRY          = Move("person", {**_NO_TROUBLE, **_NEW_ATTEMPTS})   # download
REQUEST_REREAD = Move("person", {"reread": True})
WITHDRAW       = Move("person", {**_NOTHING_HELD, "trouble": "withdrawn", "reason": None})
UNDO           = Move("person", {})                                 # what the decision had changed
# For a decision that a job must know of, and that leaves the row as it is.
OVERRULE       = Move("person", {})
# fmt: on

_IS_ENTRY = ledger.c.pk == bindparam("entry")
_CURRENT = select(*ledger.c["revision", "need", "reread_pk", "later_reread", "later_need"]).where(_IS_ENTRY)
_UPDATE = update(ledger).where(_IS_ENTRY)
_NEEDS = ("version_pk", "reread", "download")


def make(db: Db, move: Move, entry_pk: int, **values: Unpack[State]) -> None:
    """A move changes only the needs that it names, so one request never cancels another."""
    row = db.execute(_CURRENT, {"entry": entry_pk}).mappings().one()
    before = Needs.of(row)
    after, changes = _apply(before, move.sets | values)
    if move.by == "person":
        changes |= {"revision": row["revision"] + 1, "is_urgent": after.first is not None}
        _revise_tasks(db, move, entry_pk, before, after)
    db.execute(_UPDATE, {"entry": entry_pk, **changes})


def make_where(db: Db, move: Move, *conditions: ColumnElement[bool], **values: Unpack[State]) -> None:
    """A move that sets `need` is for rows that have nothing to read again."""
    assert move.by in ("run", "check"), "People and jobs move one row at a time."
    db.execute(update(ledger).where(*conditions), move.sets | values)


def is_overruled(db: Db, entry: Entry) -> bool:
    """Whether a person has decided something about the row since this job claimed it."""
    return bool(db.execute(_CURRENT, {"entry": entry.pk}).one().revision != entry.revision)


def finish(db: Db, move: Move, entry: Entry, **values: Unpack[State]) -> Action | None:
    """End a job's claim. Gives what the row needs next, if that was waiting behind this job."""
    before = Needs.of(db.execute(_CURRENT, {"entry": entry.pk}).mappings().one())
    if move is LEAVE:
        met = State()
    elif entry.action != "reread":
        met = State(download=None)
    else:
        met = State(version_pk=None) if before.version_pk == entry.reread_pk else State(reread=False)
    after, changes = _apply(before, met | move.sets | values | UNCLAIM.sets)
    following = after.first if entry.action == "reread" and after != before else None
    # A download does not use up the urgency of what is still to be read.
    changes["is_urgent"] = bool(following) or (entry.action != "reread" and after.first == "reread")
    db.execute(_UPDATE, {"entry": entry.pk, **changes})
    return following


def _apply(needs: Needs, state: State) -> tuple[Needs, dict[str, Any]]:
    """The needs afterwards, and the columns to write."""
    columns: dict[str, Any] = dict(state)
    after = replace(needs, **{name: columns.pop(name) for name in _NEEDS if name in columns})
    return after, columns | after.as_columns()


def _revise_tasks(db: Db, move: Move, entry_pk: int, before: Needs, after: Needs) -> None:
    """Runs have the row on their lists for what it needed then. They must not do what is no longer wanted."""
    open_tasks = update(tasks).where(tasks.c.entry_pk == entry_pk, tasks.c.outcome.is_(None))
    if move is WITHDRAW:
        db.execute(open_tasks.values(outcome="skipped"))
    elif move is REJECT:
        db.execute(open_tasks.where(tasks.c.action != "reread").values(outcome="skipped"))
    elif before.first not in (None, after.first):
        outdated = open_tasks.where(tasks.c.action == before.first)
        if after.first == "reread":
            db.execute(outdated.values(action="reread", lane="", may_download=True))
        else:
            db.execute(outdated.values(outcome="pending" if after.first else "skipped"))
