"""People's changes to the feed list. Each is in the log of decisions, with what undoing it needs."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import func, insert, select, update

from extractors.feeds.model import Subscription
from harvester.archive import decisions
from harvester.archive.db import schema
from harvester.archive.db.catalog import Db
from harvester.archive.decisions import Decision, OvertakenError
from harvester.sources.feeds.store import feed_list
from harvester.sources.feeds.store.feed_list import ListedFeed
from harvester.sources.feeds.store.tables import feed_entries, feeds

KIND = "feed"


def add(db: Db, subscriptions: Iterable[Subscription]) -> list[int]:
    """Gives the number of a decision for each that was not on the list yet."""
    added = (feed_list.required(db, each.url) for each in subscriptions if feed_list.add(db, [each]))
    return [_record(db, "add", feed) for feed in added]


def remove(db: Db, url: str) -> int:
    feed = feed_list.required(db, url)
    row = db.execute(select(feeds).where(feeds.c.pk == feed.pk)).one()
    entries = db.execute(select(feed_entries).filter_by(feed_pk=feed.pk).order_by(feed_entries.c.pk))
    made = _record(db, "remove", feed, row=row._asdict(), entries=[each._asdict() for each in entries])
    feed_list.remove(db, url)
    return made


def pause(db: Db, url: str) -> int | None:
    """None if it was paused already."""
    feed = feed_list.required(db, url)
    feed_list.pause(db, url)
    return _record(db, "pause", feed, before={"state": feed.state}) if feed.state != "paused" else None


def resume(db: Db, url: str) -> int | None:
    """None if it was active without a gap, and is merely due now."""
    feed = feed_list.required(db, url)
    feed_list.resume(db, url)
    before = {name: getattr(feed, name) for name in ("state", "due_at", "gap", "problem")}
    return _record(db, "resume", feed, before=before) if feed.state != "active" or feed.gap else None


def note_merger(db: Db, vanishing: ListedFeed, staying: ListedFeed) -> None:
    """A poll has found two feeds to be one. Undoing the later addition must not take away the earlier."""
    earlier, later = sorted((vanishing, staying), key=lambda feed: feed.pk)
    names = vanishing.names | staying.names
    for each in [made for name in names for made in decisions.since(db, 0, name) if made.kind == KIND]:
        if each.value["feed"] in (earlier.pk, later.pk):
            value = each.value | {"feed": staying.pk}
            if each.value["feed"] == later.pk and value["action"] == "add":
                value["before"] = {"moved_from": staying.moved_from} if staying is earlier else {}
            db.execute(update(schema.decisions).filter_by(pk=each.pk).values(value=value))


def undo(db: Db, decision: Decision) -> None:
    value = decision.value
    if value["action"] == "remove":
        _put_back(db, value["row"], value["entries"])
    elif (feed := feed_list.get(db, value["feed"])) is None:
        raise OvertakenError(
            f"{decision.subject} has been removed from the feed list since. Undo that first."
        )
    elif "before" not in value:
        feed_list.remove(db, feed.url)
    elif value["before"]:
        feed_list.change(db, feed.pk, **value["before"])


def _record(db: Db, action: str, feed: ListedFeed, **kept: Any) -> int:
    return decisions.add(db, KIND, feed.url, {"action": action, "feed": feed.pk, **kept})


def _put_back(db: Db, row: dict[str, Any], entries: list[dict[str, Any]]) -> None:
    if feed_list.find(db, row["url"]):
        raise OvertakenError(
            f"{row['url']} is on the feed list again. To have the old one back, remove the new one first."
        )
    db.execute(insert(feeds), row)
    if entries:
        # Keys give the entries their order. SQLite uses the highest ones again, and then these follow those.
        taken = select(feed_entries.c.pk).where(feed_entries.c.pk.in_([each["pk"] for each in entries]))
        if db.scalar(taken.limit(1)):
            last = db.scalar(select(func.max(feed_entries.c.pk))) or 0
            entries = [each | {"pk": pk} for pk, each in enumerate(entries, last + 1)]
        db.execute(insert(feed_entries), entries)
