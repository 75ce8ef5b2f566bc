"""The log of crawls: each one's arguments, how far it has come, and how it ended."""

import socket
import time
from dataclasses import dataclass, replace
from typing import Any, Literal

from sqlalchemy import func, insert, select, update

from harvester import values
from harvester.archive.db.catalog import AnySelect, Db, catalog_of
from harvester.archive.db.schema import alarms, runs
from harvester.archive.ledger import entries
from harvester.clock import timestamp

# `stopped` by the operator, `failed` to run, or `died` without a word.
State = Literal["running", "finished", "stopped", "failed", "died"]
# The clocks of two machines may differ by so much.
CLOCK_SLACK_SECONDS = 600
OUTCOMES = ("new", "changed", "unchanged", "quarantined", "failed", "skipped", "pending")


@dataclass(frozen=True, slots=True)
class RunRecord:
    pk: int
    spider: str
    scope: str
    arguments: dict[str, Any]
    state: State
    started_at: str
    # Its last sign of life, or its end.
    seen_at: str
    exit_status: int | None
    # Scrapyd's id for it.
    job: str | None
    code_version: str
    machine: str
    # `listed` and each outcome; the `bytes`, `pages` and `words` that it has added; see `crawling.run`.
    progress: dict[str, Any]

    @property
    def watches(self) -> bool:
        return values.flag(self.arguments.get("watch", 0))


def refused_scope(spider: str) -> str:
    """For a run whose arguments made no sense."""
    return f"{spider} refused"


def begin(
    db: Db, spider: str, scope: str, arguments: dict[str, Any], job: str | None, code_version: str
) -> int:
    now = timestamp()
    row = {"spider": spider, "scope": scope, "arguments": arguments, "job": job, "code_version": code_version}
    row |= {
        "state": "running",
        "started_at": now,
        "seen_at": now,
        "machine": socket.gethostname(),
        "progress": {},
    }
    return int(db.execute(insert(runs).returning(runs.c.pk), row).scalar_one())


def report(db: Db, run_pk: int, progress: dict[str, Any], new_alarms: list[str]) -> None:
    now = timestamp()
    db.execute(update(runs).where(runs.c.pk == run_pk).values(seen_at=now, progress=progress))
    if new_alarms:
        db.execute(
            insert(alarms), [{"run_pk": run_pk, "raised_at": now, "message": each} for each in new_alarms]
        )


def end(db: Db, run_pk: int, state: State, exit_status: int | None) -> None:
    entries.drop_run(db, run_pk)
    db.execute(update(runs).where(runs.c.pk == run_pk).values(state=state, exit_status=exit_status))


def bury_dead(db: Db) -> list[int]:
    """Free the claims of runs whose process is gone. Gives the runs that live."""
    living = []
    for run_pk in db.scalars(select(runs.c.pk).where(runs.c.state == "running")).all():
        if catalog_of(db).run_is_alive(db, run_pk):
            living.append(run_pk)
        else:
            end(db, run_pk, "died", None)
    return living


def latest(db: Db, limit: int, spiders: tuple[str, ...] = (), offset: int = 0) -> list[RunRecord]:
    chosen = select(runs).where(runs.c.spider.in_(spiders)) if spiders else select(runs)
    return _records(db, chosen.limit(limit).offset(offset))


def get(db: Db, run_pk: int) -> RunRecord | None:
    return next(iter(_records(db, select(runs).where(runs.c.pk == run_pk))), None)


def running(db: Db) -> list[RunRecord]:
    """Without those that have died unnoticed."""
    unended = _records(db, select(runs).where(runs.c.state == "running"))
    return [run for run in unended if run.state == "running"]


def latest_of_each_scope(db: Db) -> list[RunRecord]:
    """For each command that was ever run, its last run, and any that went on beside that one.

    The one that was last seen alive comes first.
    """
    lasts = select(func.max(runs.c.pk)).group_by(runs.c.scope)
    last = select(runs.c.scope, runs.c.pk, runs.c.started_at).where(runs.c.pk.in_(lasts)).subquery()
    horizon = timestamp(time.time() + CLOCK_SLACK_SECONDS)
    is_beside = (runs.c.seen_at > last.c.started_at) & (runs.c.seen_at <= horizon)
    chosen = select(runs).join(last, last.c.scope == runs.c.scope).where((runs.c.pk == last.c.pk) | is_beside)
    found = [_redated(db, run, horizon) for run in _records(db, chosen)]
    return sorted(found, key=lambda run: (run.seen_at, run.pk), reverse=True)


def _redated(db: Db, run: RunRecord, horizon: str) -> RunRecord:
    """A run whose clock was fast is taken to have ended when the next began."""
    if run.seen_at <= horizon:
        return run
    later = select(func.min(runs.c.started_at)).where(runs.c.pk > run.pk)
    return replace(run, seen_at=min(db.scalar(later) or run.seen_at, run.seen_at))


def alarms_of(db: Db, run_pk: int, limit: int | None = None, offset: int = 0) -> list[str]:
    raised = select(alarms.c.message).where(alarms.c.run_pk == run_pk).order_by(alarms.c.pk)
    return list(db.scalars(raised.limit(limit).offset(offset)))


def count_alarms(db: Db, run_pk: int) -> int:
    return db.scalar(select(func.count()).where(alarms.c.run_pk == run_pk)) or 0


def _records(db: Db, chosen: AnySelect) -> list[RunRecord]:
    found = [RunRecord(*row) for row in db.execute(chosen.order_by(runs.c.pk.desc()))]
    alive = catalog_of(db).run_is_alive
    return [
        replace(run, state="died") if run.state == "running" and not alive(db, run.pk) else run
        for run in found
    ]
