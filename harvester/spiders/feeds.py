"""RSS, Atom and JSON Feed."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import urlsplit

from extractors.feeds.lists import read_feed_list
from extractors.feeds.model import Subscription
from harvester import values
from harvester.archive.db.catalog import Db
from harvester.archive.ledger import entries
from harvester.config import Config
from harvester.crawling.arguments import WATCH, Argument
from harvester.crawling.spider import HarvestSpider
from harvester.sources.feeds import arguments
from harvester.sources.feeds.entries import SOURCE
from harvester.sources.feeds.poller import Poller
from harvester.sources.feeds.source import FeedsSource
from harvester.sources.feeds.store import feed_list, polls
from harvester.sources.feeds.store.feed_list import ListedFeed

_POLLS_AT_ONCE = 24


class FeedsSpider(HarvestSpider):
    """The articles and documents that RSS, Atom and JSON feeds announce."""

    name = SOURCE
    source = FeedsSource()
    arguments: ClassVar = {
        "feeds": Argument(
            arguments.addresses_or_files,
            "Addresses, or an OPML or text file. They join the feed list. Default: the feeds that are due.",
        ),
        "history": Argument(values.flag, "Read each feed's older pages too.", "0", selects=False),
        "watch": WATCH,
        "min_interval": Argument(
            values.duration, "The least time between two polls of a feed.", "15m", selects=False
        ),
        "rewrite": Argument(
            arguments.rewrites, "Rules that change links. Give them in `harvester.toml`.", selects=False
        ),
    }
    custom_settings = {"DOWNLOAD_MAXSIZE": 32 * 1024**2}  # noqa: RUF012

    def prepare(self, config: Config) -> None:
        self._named: list[Subscription] = []
        self._bad_lines: list[str] = []
        for given in self.options["feeds"] or ():
            if isinstance(given, Path):
                found = read_feed_list(given)
                self._named += found.feeds
                self._bad_lines += found.problems
            else:
                self._named.append(Subscription(given))
        self._room = asyncio.Semaphore(_POLLS_AT_ONCE)
        # One task for each host, so that a slow one holds up no other.
        self._visits: dict[str | None, asyncio.Task[None]] = {}

    def enlist(self, db: Db, run_pk: int, *, rested: bool) -> None:
        backlog = entries.Backlog(scope=self.scope()) if self._named else entries.Backlog(spider=SOURCE)
        entries.adopt(db, run_pk, backlog, rested=rested)

    async def start(self) -> AsyncIterator[Any]:
        self._poller = Poller(self.run, self.options)
        await self._poll_feeds()
        async for request in super().start():
            yield request

    async def _poll_feeds(self) -> None:
        for problem in self._bad_lines:
            self.alarm(problem)
        try:
            chosen = await self._choose()
            self._visit(feed for feed in chosen if feed.state == "active")
            if self.run.watches:
                await self._watch({name for feed in chosen for name in feed.names} if self._named else None)
            await asyncio.gather(*self._visits.values())
        finally:
            for visit in self._visits.values():
                visit.cancel()

    async def _choose(self) -> list[ListedFeed]:
        if self._named:
            chosen = await self.run.catalog.write(polls.join, self._named)
        else:
            everything = self.options["refresh"] or self.options["history"]
            chosen = await self.run.catalog.read(polls.due, everything=everything)
        for feed in chosen:
            if feed.state != "active":
                self.logger.warning("%s is %s, until `harvester feeds resume`.", feed.url, feed.state)
        if not chosen:
            self.logger.info("No feed is due. `harvester feeds list` shows the list, and `add` adds to it.")
        return chosen

    async def _watch(self, only: set[str] | None) -> None:
        pause = 1.0
        while not (self.options["limit"] and not self.options["list_only"] and self.run.feeder.is_done):
            await self.run.control.sleep(pause)
            began = time.monotonic()
            due = await self.run.catalog.read(polls.due)
            # With thousands of feeds waiting this is slow, and is then done seldom.
            pause = min(max(1.0, 50 * (time.monotonic() - began)), 10)
            self._visit(feed for feed in due if only is None or only & feed.names)

    def _visit(self, due: Iterable[ListedFeed]) -> None:
        self._visits = {host: visit for host, visit in self._visits.items() if not visit.done()}
        by_host = defaultdict(list)
        for feed in due:
            by_host[urlsplit(feed.url).hostname].append(feed)
        for host, waiting in by_host.items():
            if host not in self._visits:
                self._visits[host] = asyncio.create_task(self._poll_each(waiting))

    async def _poll_each(self, waiting: list[ListedFeed]) -> None:
        try:
            for feed in waiting:
                async with self._room:
                    self.run.control.refuse_if_stopping()
                    # A person may have paused it meanwhile, or another run polled it.
                    if self.run.is_dry or feed == await self.run.catalog.read(feed_list.get, feed.pk):
                        await self._poller.take_in(feed)
        except Exception as error:
            if not self.run.control.is_stopping:
                self.run.control.abort(error)
