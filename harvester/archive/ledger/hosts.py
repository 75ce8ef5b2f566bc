"""The pace at each host, shared by every process that uses the catalog."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import bindparam, func, insert, select, update

from harvester.archive.db.catalog import Db, catalog_of
from harvester.archive.db.schema import hosts, ledger

# While a request is on its way, others keep off for this much longer than the gap. Its answer then
# sets the real time; if its process has died, this is all that the next one loses.
_LEASE_SECONDS = 1.0
# To read robots.txt again, no more of the Crawl-delay that it once had is kept than this.
CRAWL_DELAY_FOR_ROBOTS = 10.0
# Each block doubles the gap, up to a limit, until the host has not blocked us for this long.
_BLOCK_REMEMBERED_SECONDS = 30 * 24 * 3600
_MOST_SLOWDOWN = 8
_TIMES = ("asked_at", "next_at", "paused_until", "closed_until", "slowed_until")

_HOST = select(hosts).where(hosts.c.host == bindparam("name"))
_UPDATE = update(hosts).where(hosts.c.host == bindparam("name"))


@dataclass(frozen=True, slots=True)
class Turn:
    # Seconds until it is worth asking again; 0 when the turn was given.
    wait: float
    # Seconds left of a pause that is too long to wait for.
    closed_for: float
    crawl_delay: float
    # What the usual gap is multiplied by, after a block.
    slowdown: float


def take_turn(db: Db, host: str, gap: float, *, longest_crawl_delay: float = float("inf")) -> Turn:
    now, row = _read(db, host)
    slowdown, crawl_delay = _slowdown(row, now), min(row["crawl_delay"], longest_crawl_delay)
    gap = max(gap * slowdown, min(crawl_delay, CRAWL_DELAY_FOR_ROBOTS))
    pause, busy = max(row["paused_until"], row["asked_at"] + crawl_delay) - now, row["next_at"] - now
    # The lease may end early, so a long wait for it is taken in parts.
    wait = max(0, pause, min(busy, max(gap, 0.05)))
    closed_for = max(row["closed_until"] - now, 0)
    if gap and not wait and not closed_for:
        db.execute(_UPDATE, {"name": host, "asked_at": now, "next_at": now + gap + _LEASE_SECONDS})
    return Turn(0 if closed_for else wait, closed_for, row["crawl_delay"], slowdown)


def end_turn(db: Db, host: str, gap: float, *, pause: float = 0, close_for: float = 0) -> None:
    """`gap` is without the Crawl-delay, which may be another by the next turn."""
    now, row = _read(db, host)
    times = {
        "asked_at": now,
        "next_at": now + gap,
        "paused_until": max(row["paused_until"], now + pause),
        "closed_until": max(row["closed_until"], now + close_for),
    }
    db.execute(_UPDATE, {"name": host, **times})


def set_crawl_delay(db: Db, host: str, seconds: float) -> None:
    now, _ = _read(db, host)
    db.execute(_UPDATE, {"name": host, "crawl_delay": seconds, "asked_at": now})


def slow_down(db: Db, host: str) -> None:
    now, row = _read(db, host)
    slowdown = min(2 * _slowdown(row, now), _MOST_SLOWDOWN)
    values = {"asked_at": now, "slowdown": slowdown, "slowed_until": now + _BLOCK_REMEMBERED_SECONDS}
    db.execute(_UPDATE, {"name": host, **values})


def sample_addresses(db: Db, host: str, but: Collection[str], *, held: bool, unfinished: bool) -> list[str]:
    """Of the host's documents, at random: one that is held, and two that are still wanted."""
    chosen = select(ledger.c.url).where(ledger.c.host == host, ledger.c.url.not_in(but))
    chosen = chosen.order_by(func.random())
    urls = list(db.scalars(chosen.where(ledger.c.held_pk.is_not(None)).limit(1))) if held else []
    return urls + (list(db.scalars(chosen.where(ledger.c.need == "fetch").limit(2))) if unfinished else [])


def _slowdown(row: dict[str, float], now: float) -> float:
    return row["slowdown"] if row["slowed_until"] > now else 1


def _read(db: Db, host: str) -> tuple[float, dict[str, float]]:
    """The time, and the host's row. What a fast clock has written counts from now."""
    now, found = catalog_of(db).now(db), db.execute(_HOST, {"name": host}).first()
    row = (found or db.execute(insert(hosts).returning(hosts), {"host": host}).one())._asdict()
    if (ahead := row["asked_at"] - now) > 0:
        times = {name: row[name] - ahead for name in _TIMES}
        db.execute(_UPDATE, {"name": host, **times})
        row |= times
    return now, row
