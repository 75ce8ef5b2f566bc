"""Which feeds are due, and what each poll leaves behind: entries, validators and the next poll's time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, delete, insert, select, update

from extractors.feeds.identity import Marks
from extractors.feeds.model import Feed, Subscription
from extractors.feeds.schedule import back_off, next_interval
from extractors.feeds.targets import Seen
from harvester.archive.db.catalog import Db, batches, catalog_of
from harvester.clock import timestamp
from harvester.sources.feeds.store import deciding, feed_list
from harvester.sources.feeds.store.tables import feed_entries, feeds

# Beyond those in the feed now. An entry that returns after it is forgotten is still known by its link.
REMEMBERED_ENTRIES = 1000

_REMEMBERED = select(*feed_entries.c["pk", "key", "marks"]).where(feed_entries.c.feed_pk == bindparam("feed"))


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    """What a good poll brought. With no `feed`, the server said that nothing has changed."""

    # Where the feed is from now on.
    url: str
    etag: str | None
    last_modified: str | None
    feed: Feed | None = None
    # Each entry, newest first, with the id of its record.
    seen: Sequence[tuple[Seen, str]] = ()
    # What says that entries may have been missed.
    gap: str | None = None


def due(db: Db, *, everything: bool = False) -> list[feed_list.ListedFeed]:
    """With `everything`, also the active feeds whose time has not come."""
    now = catalog_of(db).now(db)
    # A poll that is yet to come was dated by a clock that was fast.
    in_time = [] if everything else [(feeds.c.due_at <= now) | (feeds.c.polled_at > timestamp(now))]
    return _stalest_first(feed_list.listed(db, feeds.c.state == "active", *in_time))


def join(db: Db, subscriptions: Sequence[Subscription]) -> list[feed_list.ListedFeed]:
    """Put them on the list, and give them as they stand there."""
    deciding.add(db, subscriptions)
    return _stalest_first({feed for each in subscriptions if (feed := feed_list.find(db, each.url))})


def remembered(db: Db, feed_pk: int, url: str) -> list[Seen]:
    """A feed that has moved to `url` also knows the entries of any feed that is listed there."""
    twin = feed_list.find(db, url)
    seen = {
        row.key: Seen(Marks(*row.marks.split(",")), row.key)
        for pk in dict.fromkeys([feed_pk, twin.pk if twin else feed_pk])
        for row in db.execute(_REMEMBERED.order_by(feed_entries.c.pk), {"feed": pk})
    }
    return list(seen.values())


def record_answer(db: Db, feed_pk: int, answer: Answer, shortest: float) -> None:
    """Call this in the transaction that lists the entries, or a 304 could hide them for ever."""
    # A person may have removed the feed while it was being polled.
    if (feed := feed_list.get(db, feed_pk)) is None:
        return
    feed = _move(db, feed, answer.url)
    new = _remember(db, feed.pk, answer)
    ttl = answer.feed.ttl if answer.feed else feed.ttl
    interval = next_interval(feed.interval, new=new, listed=len(answer.seen), ttl=ttl, shortest=shortest)
    now, gap = catalog_of(db).now(db), answer.gap or feed.gap
    feed_list.change(
        db,
        feed.pk,
        title=feed.title or (answer.feed and answer.feed.title),
        home_page=(answer.feed and answer.feed.home_page) or feed.home_page,
        polled_at=timestamp(now),
        succeeded_at=timestamp(now),
        changed_at=timestamp(now) if new else feed.changed_at,
        due_at=now + interval,
        read_at=now if answer.feed else feed.read_at,
        interval=interval,
        ttl=ttl,
        failures=0,
        problem=gap or (feed_list.CUT_OFF if answer.feed and answer.feed.cut_off else None),
        gap=gap,
        entries=feed.entries + new,
        etag=answer.etag,
        last_modified=answer.last_modified,
    )


def record_failure(db: Db, feed_pk: int, problem: str, shortest: float, *, gone: bool = False) -> None:
    if (feed := feed_list.get(db, feed_pk)) is None:
        return
    now = catalog_of(db).now(db)
    feed_list.change(
        db,
        feed.pk,
        state="gone" if gone else feed.state,
        polled_at=timestamp(now),
        due_at=now + back_off(feed.interval, feed.failures + 1, shortest),
        failures=feed.failures + 1,
        problem=problem,
    )


def _stalest_first(found: Iterable[feed_list.ListedFeed]) -> list[feed_list.ListedFeed]:
    return sorted(found, key=lambda feed: (feed.polled_at or "", feed.pk))


def _move(db: Db, feed: feed_list.ListedFeed, url: str) -> feed_list.ListedFeed:
    """Give the feed its new address. If that is on the list already, the two become one."""
    if url == feed.url:
        return feed
    twin = feed_list.find(db, url)
    if twin and twin.pk != feed.pk:
        known = select(feed_entries.c.key).where(feed_entries.c.feed_pk == twin.pk)
        only_here = (feed_entries.c.feed_pk == feed.pk, feed_entries.c.key.not_in(known))
        db.execute(update(feed_entries).where(*only_here).values(feed_pk=twin.pk))
        feed_list.remove(db, feed.url)
        deciding.note_merger(db, feed, twin)
    kept, origin = twin or feed, feed.moved_from or feed.url
    feed_list.change(db, kept.pk, url=url, moved_from=origin if origin != url else feed.url)
    return kept


def _remember(db: Db, feed_pk: int, answer: Answer) -> int:
    """Gives how many entries are new."""
    if not answer.seen:
        return 0
    absent = {row.key: row for row in db.execute(_REMEMBERED, {"feed": feed_pk})}
    new = []
    # Feeds put the newest entry first, and rows are numbered oldest first.
    for seen, record in reversed(answer.seen):
        key, marks = seen.key, ",".join(seen.marks)
        if (old := absent.pop(key, None)) is None:
            new.append({"key": key, "marks": marks, "record": record})
        elif old.marks != marks:
            db.execute(update(feed_entries).where(feed_entries.c.pk == old.pk).values(marks=marks))
    if new:
        db.execute(insert(feed_entries).values(feed_pk=feed_pk, seen_at=timestamp()), new)
    for pks in batches(sorted(row.pk for row in absent.values())[:-REMEMBERED_ENTRIES]):
        db.execute(delete(feed_entries).where(feed_entries.c.pk.in_(pks)))
    return len(new)
