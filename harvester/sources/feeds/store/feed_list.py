"""The archive's feed list, as people see and change it. Polls write to it through `polls`."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from typing import Any, Literal

from sqlalchemy import ColumnElement, delete, func, insert, or_, select, update

from extractors.feeds.model import Subscription
from harvester.archive.db.catalog import Db
from harvester.archive.db.schema import documents
from harvester.clock import timestamp
from harvester.errors import UsageError
from harvester.sources.feeds.store.tables import feed_entries, feeds

# A feed is `gone` once it has answered 410.
State = Literal["active", "paused", "gone"]
Health = Literal["new", "ok", "gap", "cut-off", "articles-failing", "failing", "paused", "gone"]

CUT_OFF = "The feed is cut off. Its whole entries were taken; others may be missing."


@dataclass(frozen=True, slots=True)
class ListedFeed:
    pk: int
    url: str
    # The address under which it was added, if it has moved since.
    moved_from: str | None
    title: str | None
    home_page: str | None
    state: State
    added_at: str
    # The last poll, the last good one, and the last that brought a new entry.
    polled_at: str | None
    succeeded_at: str | None
    changed_at: str | None
    # In seconds since the epoch: when it is due, and when it last came whole and not as a 304.
    due_at: float
    read_at: float
    # In seconds.
    interval: float | None
    ttl: int | None
    # Failed polls in a row, and why the last one failed.
    failures: int
    problem: str | None
    # How many it has shown in all.
    entries: int
    etag: str | None
    last_modified: str | None
    # The latest sign that entries were missed. It stays the `problem` until a person clears it.
    gap: str | None
    # Only `health` looks into this.
    articles_fail: bool = False

    @property
    def names(self) -> set[str]:
        return {self.url, self.moved_from or self.url}

    @property
    def health(self) -> Health:
        if self.state != "active":
            return self.state
        if self.articles_fail:
            return "articles-failing"
        if self.problem == CUT_OFF:
            return "cut-off"
        if self.failures:
            return "failing"
        if self.gap:
            return "gap"
        return "ok" if self.polled_at else "new"


@dataclass(frozen=True, slots=True)
class LatestEntry:
    seen_at: str
    feed_url: str
    feed_title: str | None
    # Of the entry's record.
    id: str
    title: str | None
    date: str | None
    url: str
    status: str


FEEDS = select(*(feeds.c[each.name] for each in fields(ListedFeed) if each.name in feeds.c))


def listed(db: Db, *conditions: ColumnElement[bool]) -> list[ListedFeed]:
    return [ListedFeed(*row) for row in db.execute(FEEDS.where(*conditions).order_by(feeds.c.url))]


def count(db: Db) -> int:
    return db.scalar(select(func.count()).select_from(feeds)) or 0


def get(db: Db, pk: int) -> ListedFeed | None:
    row = db.execute(FEEDS.where(feeds.c.pk == pk)).first()
    return ListedFeed(*row) if row else None


def find(db: Db, url: str) -> ListedFeed | None:
    """By its address, or by the one that it has moved from."""
    either = FEEDS.where(or_(feeds.c.url == url, feeds.c.moved_from == url))
    row = db.execute(either.order_by(feeds.c.url != url)).first()
    return ListedFeed(*row) if row else None


def add(db: Db, subscriptions: Iterable[Subscription]) -> int:
    """Gives how many were not on the list yet. Those are due at once."""
    added = 0
    for subscription in subscriptions:
        if find(db, subscription.url) is None:
            db.execute(insert(feeds), asdict(subscription) | {"state": "active", "added_at": timestamp()})
            added += 1
    return added


def remove(db: Db, url: str) -> None:
    """What the feed brought stays in the archive."""
    db.execute(delete(feeds).where(feeds.c.pk == required(db, url).pk))


def pause(db: Db, url: str) -> None:
    change(db, required(db, url).pk, state="paused")


def resume(db: Db, url: str) -> None:
    """Make it due at once, even if it was gone or backing off, and take note of any gap."""
    feed = required(db, url)
    problem = None if feed.problem == feed.gap else feed.problem
    change(db, feed.pk, state="active", due_at=0, gap=None, problem=problem)


def change(db: Db, pk: int, **values: Any) -> None:
    db.execute(update(feeds).where(feeds.c.pk == pk).values(values))


def latest_entries(db: Db, limit: int, offset: int = 0, *, feed_pk: int | None = None) -> list[LatestEntry]:
    found = (
        select(feed_entries.c.seen_at, *feeds.c["url", "title"])
        .add_columns(*documents.c["id", "title", "date", "url", "status"])
        .select_from(feed_entries.join(feeds).join(documents, documents.c.id == feed_entries.c.record))
    )
    if feed_pk is not None:
        found = found.where(feeds.c.pk == feed_pk)
    found = found.order_by(feed_entries.c.pk.desc()).limit(limit).offset(offset)
    return [LatestEntry(*row) for row in db.execute(found)]


def required(db: Db, url: str) -> ListedFeed:
    if (feed := find(db, url)) is None:
        raise UsageError(f"{url} is not on the feed list. `harvester feeds list` shows what is.")
    return feed
