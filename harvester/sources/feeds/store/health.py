"""The feed list as people are shown it. A feed that answers well may still bring nothing."""

from dataclasses import replace
from typing import Any

from sqlalchemy import ColumnElement, and_, func, select

from harvester.archive.db.catalog import Db
from harvester.archive.db.schema import documents
from harvester.sources.feeds.store.feed_list import FEEDS, ListedFeed
from harvester.sources.feeds.store.tables import feed_entries, feeds

_LATEST = 5
_ARTICLES_FAIL = "The feed answers, but none of its latest articles could be collected. Each one says why."


def listed(db: Db) -> list[ListedFeed]:
    return _examined(db, [], [feeds.c.url])


def get(db: Db, pk: int) -> ListedFeed | None:
    return next(iter(_examined(db, [feeds.c.pk == pk], [])), None)


def troubled_first(db: Db, limit: int, offset: int = 0) -> list[ListedFeed]:
    """Those with a problem, then those that were never polled, then the rest by name."""
    name = func.lower(func.coalesce(feeds.c.title, feeds.c.url))
    is_well = feeds.c.problem.is_(None) & ~_articles_fail()
    return _examined(db, [], [is_well, feeds.c.polled_at.is_not(None), name, feeds.c.pk], limit, offset)


def _examined(
    db: Db, where: list[ColumnElement[bool]], order: list[Any], limit: int | None = None, offset: int = 0
) -> list[ListedFeed]:
    found = FEEDS.add_columns(_articles_fail()).where(*where).order_by(*order).limit(limit).offset(offset)
    examined = ((ListedFeed(*row), articles_fail) for *row, articles_fail in db.execute(found))
    return [
        replace(feed, problem=_ARTICLES_FAIL, articles_fail=True) if fail and not feed.problem else feed
        for feed, fail in examined
    ]


def _articles_fail() -> ColumnElement[bool]:
    """Some have been tried, and none of the latest of those is stored."""
    tried = select(documents.c.status).join_from(
        feed_entries, documents, documents.c.id == feed_entries.c.record
    )
    tried = tried.where(
        feed_entries.c.feed_pk == feeds.c.pk, documents.c.status.not_in(("pending", "withdrawn"))
    )
    latest = tried.order_by(feed_entries.c.pk.desc()).limit(1).correlate(feeds)
    statuses = [latest.offset(place).scalar_subquery() for place in range(_LATEST)]
    return and_(*(func.coalesce(each, "") != "stored" for each in statuses), statuses[0].is_not(None))
