"""Takes one poll of a feed into the archive: its entries, its health and any gap."""

import logging
import time
from collections.abc import Mapping
from functools import partial
from typing import Any

from scrapy.exceptions import IgnoreRequest

from extractors import tasks
from extractors.feeds.targets import Seen, Sighting
from harvester.clock import timestamp
from harvester.crawling.frontier.handover import handed_over
from harvester.crawling.frontier.intake import Checkpoint
from harvester.crawling.http.failures import reason_for
from harvester.crawling.run.lifecycle import Run
from harvester.errors import HarvesterError
from harvester.items import ListedDocument, Verdict
from harvester.sources.feeds.entries import documents_of, record_id
from harvester.sources.feeds.history import Pages
from harvester.sources.feeds.polling import Gone, Poll, poll
from harvester.sources.feeds.store import polls
from harvester.sources.feeds.store.feed_list import ListedFeed

logger = logging.getLogger(__name__)

# Some servers answer 304 for ever, so a feed is read whole at least this often.
_TRUST_VALIDATORS_SECONDS = 3 * 86400
# So many polls in a row may fail for the sake of an older page. The next does without it.
_PATIENT_POLLS = 2


class Poller:
    def __init__(self, run: Run, options: Mapping[str, Any]) -> None:
        """`options` are the spider's arguments."""
        self._run = run
        self._options = options
        self._alarm = run.control.alarm
        self._shortest = float(options["min_interval"])
        # The feeds whose history this run has asked for.
        self._read_back: set[int] = set()

    async def take_in(self, feed: ListedFeed) -> None:
        """It enters the entries and the validators in one transaction, or records the failure."""
        is_stale = abs(time.time() - feed.read_at) > _TRUST_VALIDATORS_SECONDS
        wants_all = self._options["history"] and feed.pk not in self._read_back
        self._read_back.add(feed.pk)
        whole = is_stale or wants_all or self._options["refresh"] or self._run.is_dry
        validators = () if whole else (feed.etag, feed.last_modified)
        try:
            found = await poll(
                self._run.client, self._run.workers, feed.url, *validators, discover=not feed.succeeded_at
            )
            await self._enter(feed, found, wants_all=wants_all)
        except HarvesterError:
            raise
        except Exception as error:
            self._run.control.refuse_if_stopping()
            problem = (
                reason_for(error) if isinstance(error, Verdict | IgnoreRequest) else tasks.explain(error)
            )
            gone = isinstance(error, Gone)
            await self._run.catalog.write(polls.record_failure, feed.pk, problem, self._shortest, gone=gone)
            self._alarm(f"The feed {feed.url} {'is retired' if gone else 'could not be polled'}. {problem}")

    async def _enter(self, feed: ListedFeed, found: Poll, *, wants_all: bool) -> None:
        """The feed remembers its entries last, so that a poll that breaks off is made again whole."""
        client, workers, intake = self._run.client, self._run.workers, self._run.intake
        known = await self._run.catalog.read(polls.remembered, feed.pk, found.url) if found.feed else []
        pages = Pages(found, known, self._options["rewrite"] or (), wants_all=wants_all)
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
            self._alarm(f"The feed {found.url} has a gap. {gap} `harvester feeds resume` clears the notice.")
        elif pages.problem:
            self._alarm(f"The history of the feed {found.url} is not whole. {pages.problem}")
        if found.url != feed.url:
            logger.info("The feed of %s is now polled at %s.", feed.url, found.url)
        if found.feed and found.feed.cut_off:
            self._alarm(
                f"The feed {found.url} is cut off. Its whole entries were taken; others may be missing."
            )

    def _documents(
        self, sightings: list[Sighting], feed_url: str, public_only: bool, seen: dict[str, tuple[Seen, str]]
    ) -> list[ListedDocument]:
        """Those to enter. Each entry is added to `seen`, with the id of its record."""
        hand_over = partial(handed_over, self._run.sources, self._run.config, public_only=public_only)
        documents = []
        for each in sightings:
            listed = list(documents_of(each, feed_url, hand_over))
            seen.setdefault(each.seen.key, (each.seen, record_id(listed[0])))
            # Or each poll would spend an attempt on an article that is unavailable.
            if each.seen != each.before or not self._run.watches or self._options["refresh"]:
                documents += listed
        return documents
