"""The frontier: which entries a run takes on, who is working on each, and how each attempt ended."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Select,
    bindparam,
    case,
    delete,
    func,
    insert,
    literal,
    or_,
    select,
    update,
)

from harvester.archive import decisions
from harvester.archive.db.catalog import AnyRow, Db, batches, catalog_of
from harvester.archive.db.schema import documents, ledger, pages, tasks, versions
from harvester.archive.ledger import transitions
from harvester.archive.records.filters import Filters
from harvester.items import Action, Entry, Outcome, Rulings

# A run that never ends tries a document again after this long, times the square of its failed attempts.
RETRY_SECONDS = 900
_LANES_AT_A_TIME = 200


@dataclass(frozen=True, slots=True)
class Backlog:
    """Which unfinished entries a run takes on besides those that it lists. With nothing set, all of them."""

    scope: str | None = None
    # The spider that listed them last, with whatever arguments.
    spider: str | None = None
    sources: tuple[str, ...] = ()
    # Leave out what needs the network.
    offline: bool = False


def adopt(db: Db, run_pk: int, backlog: Backlog, *, rested: bool = False) -> None:
    """With `rested`, pass over entries whose last attempt was too recent, unless a person waits."""
    lane = case((ledger.c.need == "reread", ""), else_=ledger.c.host)
    chosen = select(ledger.c.pk, lane, ledger.c.need).where(ledger.c.need.is_not(None))
    if backlog.scope:
        chosen = chosen.where(ledger.c.scope == backlog.scope)
    if backlog.spider:
        chosen = chosen.where(ledger.c.scope.startswith(f"{backlog.spider} ", autoescape=True))
    if backlog.sources:
        chosen = chosen.join(documents).where(documents.c.source.in_(backlog.sources))
    if backlog.offline:
        chosen = chosen.where(ledger.c.need == "reread")
    if rested:
        rest = RETRY_SECONDS * case((ledger.c.attempts > 1, ledger.c.attempts * ledger.c.attempts), else_=1)
        now = catalog_of(db).now(db)
        # A time to come was written by a clock that was fast.
        has_rested = (ledger.c.tried_at + rest < now) | (ledger.c.tried_at > now)
        chosen = chosen.where(or_(ledger.c.is_urgent, ledger.c.tried_at.is_(None), has_rested))
    _add_tasks(db, run_pk, chosen, may_download=not backlog.offline)


def enlist_stored(
    db: Db, run_pk: int, filters: Filters, methods: list[str], max_quality: float | None
) -> None:
    """Put on the run's list, to be read again, each kept original that is or holds a chosen record."""
    chosen = select(func.coalesce(documents.c.root_pk, documents.c.pk)).where(filters.on_documents())
    wanted: list[ColumnElement[bool]] = [pages.c.method.in_(methods)] if methods else []
    if max_quality is not None:
        wanted.append(pages.c.quality <= max_quality)
    if wanted:
        chosen = chosen.where(documents.c.pk.in_(select(pages.c.document_pk).where(*wanted)))
    root = documents.alias()
    entries = select(ledger.c.pk, literal(""), literal("reread")).select_from(root)
    entries = entries.join(versions, versions.c.pk == root.c.version_pk)
    entries = entries.join(ledger, ledger.c.pk == versions.c.entry_pk)
    _add_tasks(
        db, run_pk, entries.where(root.c.pk.in_(chosen), ledger.c.trouble.is_distinct_from("rejected"))
    )


def enlist_held(db: Db, run_pk: int, scope: str) -> None:
    """Put on the run's list, to be refreshed, what the same command has fetched before."""
    held = select(ledger.c.pk, ledger.c.host, literal("refresh")).where(ledger.c.held_pk.is_not(None))
    is_free = ledger.c.need.is_(None) & ledger.c.trouble.is_distinct_from("rejected")
    chosen = held.where(ledger.c.scope == scope, ledger.c.captured_at == "", is_free)
    _add_tasks(db, run_pk, chosen, may_download=True)


def _add_tasks(db: Db, run_pk: int, chosen: Select[Any, Any, Any], *, may_download: bool = False) -> None:
    on_list = select(tasks).where(tasks.c.entry_pk == ledger.c.pk, tasks.c.run_pk == run_pk).exists()
    rows = chosen.add_columns(literal(run_pk), literal(may_download)).where(~on_list)
    db.execute(insert(tasks).from_select(["entry_pk", "lane", "action", "run_pk", "may_download"], rows))


_OPEN = (tasks.c.run_pk == bindparam("run"), tasks.c.outcome.is_(None))


def _lanes_statement() -> Select[str]:
    """Hops from lane to lane in the index, so a host with a million open tasks costs no more than another."""
    lanes = select(func.min(tasks.c.lane).label("lane")).where(*_OPEN, tasks.c.lane >= bindparam("start"))
    hops = lanes.cte("lanes", recursive=True)
    following = select(func.min(tasks.c.lane)).where(*_OPEN, tasks.c.lane > hops.c.lane).scalar_subquery()
    hops = hops.union_all(select(following).where(hops.c.lane.is_not(None)))
    return select(hops.c.lane).where(hops.c.lane.is_not(None)).limit(_LANES_AT_A_TIME)


_LANES = _lanes_statement()
_FREE = (
    select(ledger, *tasks.c["lane", "action"], *documents.c["id", "source", "layers", "version_pk"])
    .add_columns(documents.c.as_article, versions.c.url.label("held_url"), versions.c.fingerprint)
    .select_from(tasks.join(ledger).join(documents).outerjoin(versions, versions.c.pk == ledger.c.held_pk))
    .where(*_OPEN, tasks.c.lane == bindparam("in_lane"), ledger.c.claimed_by.is_(None))
    .order_by(tasks.c.entry_pk)
    .limit(bindparam("room"))
)
# Other runs that wait for the same work get its outcome too.
_CLOSE = update(tasks).where(
    tasks.c.entry_pk == bindparam("entry"),
    tasks.c.outcome.is_(None),
    or_(tasks.c.run_pk == bindparam("run"), tasks.c.action == bindparam("done")),
)


def open_lanes(db: Db, run_pk: int, after: str | None) -> list[str]:
    """Some of the lanes in which the run has open tasks: those past `after`, then round from the first."""
    lanes = [lane for lane in db.scalars(_LANES, {"run": run_pk, "start": after or ""}) if lane != after]
    if after is not None and len(lanes) < _LANES_AT_A_TIME - 1:
        lanes += [lane for lane in db.scalars(_LANES, {"run": run_pk, "start": ""}) if lane <= after]
    return lanes


def claim(db: Db, run_pk: int, lanes: list[str], room: Callable[[str], int], most: int) -> list[Entry]:
    """Up to `most` entries that nobody is working on, taking from each lane in turn what it has room for."""
    rows: list[AnyRow] = []
    for lane in lanes:
        if (wanted := min(room(lane), most - len(rows))) > 0:
            rows += db.execute(_FREE, {"run": run_pk, "in_lane": lane, "room": wanted})
    if not rows:
        return []
    transitions.make_where(
        db, transitions.CLAIM, ledger.c.pk.in_([row.pk for row in rows]), claimed_by=run_pk
    )
    rulings = decisions.rulings(db, [row.id for row in rows])
    return [_entry(row, rulings.get(row.id) or Rulings()) for row in rows]


def _entry(row: AnyRow, rulings: Rulings) -> Entry:
    return Entry(
        pk=row.pk,
        document_pk=row.document_pk,
        id=row.id,
        source=row.source,
        action=row.action,
        need=row.need,
        revision=row.revision,
        url=row.url,
        lane=row.lane,
        name=row.name,
        expected_type=row.expected_type,
        details=row.details,
        request=row.request or {},
        listed=row.layers["listed"],
        captured_at=row.captured_at or None,
        public_only=row.public_only,
        attempts=row.attempts,
        held_fingerprint=row.fingerprint,
        etag=row.etag,
        last_modified=row.last_modified,
        validated_url=row.validated_url or row.held_url,
        reread_pk=(row.reread_pk or row.version_pk) if row.action == "reread" else None,
        rulings=rulings,
        as_article=row.as_article,
    )


def close_tasks(db: Db, run_pk: int, entry: Entry, outcome: Outcome) -> None:
    shared = entry.action if entry.action != "reread" and outcome != "pending" else None
    db.execute(_CLOSE, {"entry": entry.pk, "run": run_pk, "done": shared, "outcome": outcome})


def continue_task(db: Db, run_pk: int, entry: Entry, action: Action) -> bool:
    """Keep the run's task open for the row's next need, if the run does such work."""
    task = update(tasks).where(tasks.c.entry_pk == entry.pk, tasks.c.run_pk == run_pk)
    if action != "reread":
        host = select(ledger.c.host).where(ledger.c.pk == entry.pk).scalar_subquery()
        task = task.where(tasks.c.may_download).values(lane=host)
    return bool(db.execute(task.values(action=action)).rowcount)


def in_progress(db: Db, entry_pks: list[int]) -> tuple[set[int], set[int]]:
    """Those of the entries that are claimed, and those that are unfinished."""
    found = select(ledger.c.pk, ledger.c.claimed_by, ledger.c.need)
    rows = [row for pks in batches(entry_pks) for row in db.execute(found.where(ledger.c.pk.in_(pks)))]
    return {row.pk for row in rows if row.claimed_by}, {row.pk for row in rows if row.need}


def documents_of(run_pk: int) -> ColumnElement[bool]:
    """Chooses the documents that a run has a task for."""
    return documents.c.pk.in_(select(ledger.c.document_pk).join(tasks).where(tasks.c.run_pk == run_pk))


def queue_rereads(db: Db, run_pk: int) -> None:
    """Leave the run's rereading to any worker."""
    listed = select(tasks.c.entry_pk).where(tasks.c.run_pk == run_pk, tasks.c.action == "reread")
    transitions.make_where(db, transitions.QUEUE_REREAD, ledger.c.pk.in_(listed), ledger.c.need.is_(None))


def tally(db: Db, run_pk: int) -> Counter[str]:
    """The run's tasks by outcome.

    `worked` are the closed ones that needed work, and `troubled` those that failed or were quarantined.
    """
    groups = select(tasks.c.outcome, func.count(), func.count(tasks.c.action)).where(tasks.c.run_pk == run_pk)
    counts: Counter[str] = Counter()
    for outcome, count, attempted in db.execute(groups.group_by(tasks.c.outcome)):
        counts[outcome or "pending"] += count
        counts["worked"] += attempted if outcome not in (None, "pending") else 0
        counts["troubled"] += attempted if outcome in ("failed", "quarantined") else 0
    return counts


def sweep(db: Db, run_pk: int) -> Counter[str]:
    """Take the closed tasks off the list of a run that never ends, and tally the finished ones."""
    finished = tally(db, run_pk)
    del finished["pending"]
    db.execute(delete(tasks).where(tasks.c.run_pk == run_pk, tasks.c.outcome.is_not(None)))
    return finished


def drop_run(db: Db, run_pk: int) -> None:
    """End a run's claims and its list. What it left unfinished stays in the ledger."""
    transitions.make_where(db, transitions.UNCLAIM, ledger.c.claimed_by == run_pk)
    db.execute(delete(tasks).where(tasks.c.run_pk == run_pk))
