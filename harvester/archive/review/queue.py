"""What awaits a person, and what a person can do about it. Nothing here runs a stage: it queues the entry."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from sqlalchemy import Subquery, false, func, literal, select, union_all

from harvester.archive import decisions
from harvester.archive.db.catalog import AnyRow, Db
from harvester.archive.db.schema import documents, ledger, versions
from harvester.archive.ledger import transitions
from harvester.archive.recording import REJECTED
from harvester.archive.records import changes, contents
from harvester.archive.records.filters import Filters
from harvester.errors import UsageError

TROUBLES = ("quarantined", "failed")
# The parts of a ledger row that a decision may change, and that undoing it restores.
_LEDGER_STATE = ("need", "later_need", "reread_pk", "attempts", "given_up", "trouble", "reason")


@dataclass(frozen=True, slots=True)
class Matter:
    """A failed or quarantined record; or the failed or quarantined refresh of a good one."""

    id: str
    status: str
    reason: str
    host: str
    url: str
    attempts: int
    # No run will try again by itself.
    given_up: bool
    # Of the bytes in question, where some were kept.
    sha256: str | None
    type_claims: dict[str, str | None] | None
    is_member: bool
    entry_pk: int


@dataclass(frozen=True, slots=True)
class Group:
    status: str
    reason: str
    host: str
    count: int
    example: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Selection:
    filters: Filters = field(default_factory=Filters)
    ids: tuple[str, ...] = ()
    entry_pks: tuple[int, ...] = ()
    # Words that the reason contains.
    reason: str | None = None
    host: str | None = None


def matters(db: Db, selection: Selection, limit: int | None = None, offset: int = 0) -> Iterator[Matter]:
    found = _matters(selection)
    return (
        Matter(*row) for row in db.execute(select(found).order_by(found.c.id).limit(limit).offset(offset))
    )


def matters_of(db: Db, group: Group, limit: int) -> list[Matter]:
    found = _matters(Selection(filters=Filters(status=(group.status,)), host=group.host))
    its = select(found).where(found.c.reason == group.reason).order_by(found.c.id)
    return [Matter(*row) for row in db.execute(its.limit(limit))]


def groups(db: Db, selection: Selection) -> list[Group]:
    """By reason and host, largest first."""
    found = _matters(selection).c
    grouped = select(found.status, found.reason, found.host, func.count(), func.min(found.id))
    grouped = grouped.group_by(found.status, found.reason, found.host).order_by(
        func.count().desc(), found.reason
    )
    return [Group(*row) for row in db.execute(grouped)]


def counts(db: Db) -> dict[str, int]:
    """By status."""
    found = _matters(Selection()).c
    return dict(db.execute(select(found.status, func.count()).group_by(found.status)).all())


def _matters(selection: Selection) -> Subquery:
    chosen = replace(selection.filters, status=()).on_documents()
    statuses = [status for status in TROUBLES if status in (selection.filters.status or TROUBLES)]
    top_level = (
        select(documents.c.id, ledger.c.trouble.label("status"), *ledger.c["reason", "host", "url"])
        .add_columns(*ledger.c["attempts", "given_up"], *versions.c["sha256", "type_claims"])
        .add_columns(false().label("is_member"), ledger.c.pk)
        .select_from(ledger.join(documents).outerjoin(versions, versions.c.pk == ledger.c.troubled_pk))
        .where(chosen, ledger.c.trouble.in_(statuses))
    )
    if not selection.ids:
        # `changes` lists it, and there is nothing to decide.
        top_level = top_level.where(~changes.is_gone_and_kept())
    members = (
        select(*documents.c["id", "status", "reason"], *ledger.c["host", "url"], literal(1), literal(True))
        .add_columns(*documents.c["sha256", "type_claims"], literal(True), ledger.c.pk)
        .join(versions, versions.c.pk == documents.c.version_pk)
        .join(ledger, ledger.c.pk == versions.c.entry_pk)
        .where(chosen, documents.c.root_pk.is_not(None), documents.c.status.in_(statuses))
        .where(documents.c.reason.is_not(None))
    )
    both = union_all(top_level, members).subquery()
    found = select(both)
    if selection.ids:
        found = found.where(both.c.id.in_(selection.ids))
    if selection.entry_pks:
        found = found.where(both.c.pk.in_(selection.entry_pks))
    if selection.reason:
        found = found.where(both.c.reason.icontains(selection.reason, autoescape=True))
    if selection.host is not None:
        found = found.where(both.c.host == selection.host.lower())
    return found.subquery()


def release(db: Db, matter: Matter) -> int:
    """Accept quarantined bytes as what their content says. Each of these gives its decision's number."""
    if matter.status != "quarantined" or matter.sha256 is None:
        raise UsageError(f"{matter.id} is not in quarantine, so it cannot be released. Retry or reject it.")
    entry = entry_row(db, matter.entry_pk)
    if matter.is_member:
        transitions.make(db, transitions.REQUEST_REREAD, entry.pk)
    else:
        transitions.make(db, transitions.RELEASE, entry.pk, version_pk=entry.troubled_pk)
    return _decide(db, "release", matter, entry, ("pending", None))


def reject(db: Db, matter: Matter) -> int:
    """Keep it out of the collection, and fetch it no more. Any bytes stay in the store."""
    entry = entry_row(db, matter.entry_pk)
    if matter.is_member:
        transitions.make(db, transitions.OVERRULE, entry.pk)
    else:
        transitions.make(db, transitions.REJECT, entry.pk)
    return _decide(db, "reject", matter, entry, ("skipped", REJECTED))


def retry(db: Db, matter: Matter) -> int:
    """Give it a fresh set of attempts."""
    entry = entry_row(db, matter.entry_pk)
    if matter.is_member:
        transitions.make(db, transitions.REQUEST_REREAD, entry.pk)
    else:
        transitions.make(
            db, transitions.RETRY, entry.pk, download="fetch" if entry.held_pk is None else "refresh"
        )
    return _decide(db, "retry", matter, entry, ("pending", None))


def _decide(db: Db, kind: str, matter: Matter, entry: AnyRow, shown: tuple[str, str | None]) -> int:
    """Show the decision on the record, and log it with the ledger row as it was before."""
    record = record_row(db, matter.id)
    assert record is not None
    # A good version stays on show, whatever becomes of a troubled refresh.
    if record.version is None or matter.is_member:
        contents.show_trouble(db, record.pk, *shown)
    value = {"sha256": matter.sha256, "entry": entry.pk, "tried_at": entry.tried_at}
    value |= {
        "shown": [record.status, record.reason],
        "ledger": {name: getattr(entry, name) for name in _LEDGER_STATE},
    }
    return decisions.add(db, kind, matter.id, value, root_id(db, entry.pk))


def entry_row(db: Db, entry_pk: int) -> AnyRow:
    return db.execute(select(ledger).where(ledger.c.pk == entry_pk)).one()


def record_row(db: Db, record_id: str) -> AnyRow | None:
    found = select(documents, versions.c.entry_pk).outerjoin(
        versions, versions.c.pk == documents.c.version_pk
    )
    return db.execute(found.where(documents.c.id == record_id)).first()


def root_id(db: Db, entry_pk: int) -> str:
    return str(db.scalar(select(documents.c.id).join(ledger).where(ledger.c.pk == entry_pk)))
