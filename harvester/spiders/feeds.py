"""RSS, Atom and JSON Feed."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable
from functools import partial
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import urlsplit

from scrapy.exceptions import IgnoreRequest

from extractors import tasks
from extractors.feeds.lists import read_feed_list
from extractors.feeds.model import Subscription
from extractors.feeds.targets import Seen, Sighting
from harvester import values
from harvester.archive.db.catalog import Db
from harvester.archive.ledger import entries
from harvester.clock import timestamp
from harvester.config import Config
from harvester.crawling.arguments import WATCH, Argument
from harvester.crawling.frontier.handover import handed_over
from harvester.crawling.frontier.intake import Checkpoint
from harvester.crawling.http.failures import reason_for
from harvester.crawling.spider import HarvestSpider
from harvester.errors import HarvesterError
from harvester.items import ListedDocument, Verdict
from harvester.sources.feeds import arguments
from harvester.sources.feeds.entries import SOURCE, documents_of, record_id
from harvester.sources.feeds.history import Pages
from harvester.sources.feeds.polling import Gone, Poll, poll
from harvester.sources.feeds.source import FeedsSource
from harvester.sources.feeds.store import feed_list, polls
from harvester.sources.feeds.store.feed_list import ListedFeed

_POLLS_AT_ONCE = 24
# Some servers answer 304 for ever, so a feed is read whole at least this often.
_TRUST_VALIDATORS_SECONDS = 3 * 86400
# So many polls in a row may fail for the sake of an older page. The next does without it.
_PATIENT_POLLS = 2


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
        # The feeds whose history this run has asked for.
        self._read_back: set[int] = set()
        self._room = asyncio.Semaphore(_POLLS_AT_ONCE)
        # One task for each host, so that a slow one holds up no other.
        self._visits: dict[str | None, asyncio.Task[None]] = {}

    def enlist(self, db: Db, run_pk: int, *, rested: bool) -> None:
        backlog = entries.Backlog(scope=self.scope()) if self._named else entries.Backlog(spider=SOURCE)
        entries.adopt(db, run_pk, backlog, rested=rested)

    async def start(self) -> AsyncIterator[Any]:
        await self._poll_feeds()
        async for request in super().start():
            yield request

    async def _poll_feeds(self) -> None:
        """Each poll enters its entries and its validators itself, in one transaction."""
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
                        await self._poll(feed)
        except Exception as error:
            if not self.run.control.is_stopping:
                self.run.control.abort(error)

    async def _poll(self, feed: ListedFeed) -> None:
        is_stale = abs(time.time() - feed.read_at) > _TRUST_VALIDATORS_SECONDS
        wants_all = self.options["history"] and feed.pk not in self._read_back
        self._read_back.add(feed.pk)
        whole = is_stale or wants_all or self.options["refresh"] or self.run.is_dry
        validators = () if whole else (feed.etag, feed.last_modified)
        try:
            found = await poll(
                self.run.client, self.run.workers, feed.url, *validators, discover=not feed.succeeded_at
            )
            await self._enter(feed, found, wants_all=wants_all)
        except HarvesterError:
            raise
        except Exception as error:
            self.run.control.refuse_if_stopping()
            problem = (
                reason_for(error) if isinstance(error, Verdict | IgnoreRequest) else tasks.explain(error)
            )
            gone = isinstance(error, Gone)
            await self.run.catalog.write(polls.record_failure, feed.pk, problem, self._shortest, gone=gone)
            self.alarm(f"The feed {feed.url} {'is retired' if gone else 'could not be polled'}. {problem}")

    async def _enter(self, feed: ListedFeed, found: Poll, *, wants_all: bool) -> None:
        """The feed remembers its entries last, so that a poll that breaks off is made again whole."""
        client, workers, intake = self.run.client, self.run.workers, self.run.intake
        known = await self.run.catalog.read(polls.remembered, feed.pk, found.url) if found.feed else []
        pages = Pages(found, known, self.options["rewrite"] or (), wants_all=wants_all)
        seen: dict[str, tuple[Seen, str]] = {}
        documents = self._documents(await pages.sight_first(workers), found.url, found.public_only, seen)
        if pages.goes_on:
            await intake.enter(documents, public_only=found.public_only)
            documents = []
        async for page, sightings in pages.older(client, workers, is_patient=feed.failures < _PATIENT_POLLS):
            older = self._documents(sightings, found.url, page.public_only, seen)
            await intake.enter(older, public_only=page.public_only)
        gap = None
        if pages.has_gap:
            gap = (
                f"Entries may have passed unseen between its polls of {feed.succeeded_at} and {timestamp()}, "
                f"which have none in common. {pages.problem or 'No older page leads back to a known one.'}"
            )
        answer = polls.Answer(
            url=found.url,
            etag=found.etag,
            last_modified=found.last_modified,
            feed=found.feed,
            seen=list(seen.values()),
            gap=gap,
        )
        checkpoint = Checkpoint(lambda db: polls.record_answer(db, feed.pk, answer, self._shortest))
        await intake.enter([*documents, checkpoint], public_only=found.public_only)
        if gap:
            self.alarm(f"The feed {found.url} has a gap. {gap} `harvester feeds resume` clears the notice.")
        elif pages.problem:
            self.alarm(f"The history of the feed {found.url} is not whole. {pages.problem}")
        if found.url != feed.url:
            self.logger.info("The feed of %s is now polled at %s.", feed.url, found.url)
        if found.feed and found.feed.cut_off:
            self.alarm(
                f"The feed {found.url} is cut off. Its whole entries were taken; others may be missing."
            )

    def _documents(
        self, sightings: list[Sighting], feed_url: str, public_only: bool, seen: dict[str, tuple[Seen, str]]
    ) -> list[ListedDocument]:
        """Those to enter. Each entry is added to `seen`, with the id of its record."""
        hand_over = partial(handed_over, self.sources, self.run.config, public_only=public_only)
        documents = []
        for each in sightings:
            listed = list(documents_of(each, feed_url, hand_over))
            seen.setdefault(each.seen.key, (each.seen, record_id(listed[0])))
            # Or each poll would spend an attempt on an article that is unavailable.
            if each.seen != each.before or not self.run.watches or self.options["refresh"]:
                documents += listed
        return documents

    @property
    def _shortest(self) -> float:
        return float(self.options["min_interval"])
