"""The pace at each host, shared by every process that uses the catalog."""

from dataclasses import dataclass

from sqlalchemy import bindparam, insert, select, update

from harvester.archive.db.catalog import Db, catalog_of
from harvester.archive.db.schema import hosts

# While a request is on its way, others keep off for this much longer than the gap. Its answer then
# sets the real time; if its process has died, this is all that the next one loses.
_LEASE_SECONDS = 1.0

_HOST = select(hosts).where(hosts.c.host == bindparam("name"))
_UPDATE = update(hosts).where(hosts.c.host == bindparam("name"))


@dataclass(frozen=True, slots=True)
class Turn:
    # Seconds until it is worth asking again; 0 when the turn was given.
    wait: float
    # Seconds left of a pause that is too long to wait for.
    closed_for: float
    crawl_delay: float


def take_turn(db: Db, host: str, gap: float) -> Turn:
    now, row = catalog_of(db).now(db), _row(db, host)
    gap = max(gap, row["crawl_delay"])
    pause, busy = row["paused_until"] - now, row["next_at"] - now
    # The lease may end early, so a long wait for it is taken in parts.
    wait = max(0, pause, min(busy, max(gap, 0.05)))
    closed_for = max(row["closed_until"] - now, 0)
    if gap and not wait and not closed_for:
        db.execute(_UPDATE, {"name": host, "next_at": now + gap + _LEASE_SECONDS})
    return Turn(0 if closed_for else wait, closed_for, row["crawl_delay"])


def end_turn(db: Db, host: str, gap: float, *, pause: float = 0, close_for: float = 0) -> None:
    now, row = catalog_of(db).now(db), _row(db, host)
    times = {
        "next_at": now + max(gap, row["crawl_delay"]),
        "paused_until": max(row["paused_until"], now + pause),
        "closed_until": max(row["closed_until"], now + close_for),
    }
    db.execute(_UPDATE, {"name": host, **times})


def set_crawl_delay(db: Db, host: str, seconds: float) -> None:
    now, row = catalog_of(db).now(db), _row(db, host)
    db.execute(_UPDATE, {"name": host, "crawl_delay": seconds, "next_at": max(row["next_at"], now + seconds)})


def _row(db: Db, host: str) -> dict[str, float]:
    row = db.execute(_HOST, {"name": host}).first()
    return (row or db.execute(insert(hosts).returning(hosts), {"host": host}).one())._asdict()
