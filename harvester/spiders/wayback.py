"""A site as it was, from the Wayback Machine."""

import time
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import astuple
from typing import Any, ClassVar
from urllib.parse import unquote, urlencode

from scrapy import Request
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError
from twisted.python.failure import Failure

from harvester import values
from harvester.archive.ledger import memos
from harvester.archive.records import retrieval
from harvester.config import Config
from harvester.crawling.arguments import TEXT, Argument
from harvester.crawling.frontier.intake import Checkpoint
from harvester.crawling.frontier.tidying import tidy_key
from harvester.crawling.http.failures import ConnectionFailed, NoConnection, reason_for
from harvester.crawling.spider import HarvestSpider, ListingError
from harvester.errors import UsageError
from harvester.items import ListedDocument, Postponed
from harvester.sources.wayback import captures
from harvester.sources.wayback.captures import Choice, Snapshot
from harvester.sources.wayback.playback import WaybackSource

# Each time that the index gives up on a page, the next size is asked for.
_ROWS_A_PAGE = (10_000, 2_500, 500, 100)
_OVERLOADED = (500, 502, 504)
# After so many good pages in a row, the next larger size is tried.
_PAGES_BEFORE_GROWING = 5
# The archive asks for at most 24 index requests a minute, and allows 20 times as many for captures.
_INDEX_GAP = 2.5
_CAPTURES_PER_INDEX_REQUEST = 20


def _site(value: Any) -> str:
    site = values.text(value).rstrip("*")
    if site.startswith("*") or not values.is_web_address(site if "://" in site else f"http://{site}"):
        raise ValueError("expected an address such as example.org/reports; for subdomains add match=domain")
    return site


class WaybackSpider(HarvestSpider):
    """A site as the Wayback Machine captured it between two dates."""

    name = "wayback"
    source = WaybackSource()
    arguments: ClassVar = {
        "url": Argument(_site, "An address, such as `example.org/reports`.", required=True),
        "match": Argument(
            values.choice("prefix", "exact", "domain"),
            "All that starts with the address (`prefix`), it alone (`exact`), or its whole `domain`.",
            "prefix",
        ),
        "since": Argument(captures.first_moment, "Only captures of this year, month or day, or later."),
        "until": Argument(captures.last_moment, "Only captures of this year, month or day, or earlier."),
        "captures": Argument(
            values.choice("latest", "all"),
            "Each page's `latest` capture, or `all` in which it changed, as versions.",
            "latest",
        ),
        "text": TEXT,
        "base_url": Argument(values.web_address, "The archive's address.", captures.BASE_URL),
    }

    def prepare(self, config: Config) -> None:
        since, until = self.options["since"], self.options["until"]
        if since and until and since > until:
            raise UsageError("since is later than until, so no capture could pass. Swap them.")
        self._window = {name: moment for name, moment in {"from": since, "to": until}.items() if moment}
        self._base_url = self.options["base_url"].rstrip("/")
        self._resume_keys: set[str] = set()
        self._resume_key: str | None = None
        # The captures of the last address on a page, which may go on in the next.
        self._unfinished: list[Snapshot] = []
        self._has_listed = False
        self._size = self._good_pages = self._failures = 0

    async def start(self) -> AsyncIterator[Any]:
        saved = await self.run.catalog.read(memos.recall, self.name, [self.scope()])
        if (place := saved.get(self.scope())) and not (self.options["refresh"] or self.run.is_dry):
            self.logger.info("The index is read on from where the last run left it.")
            self._resume_key, self._has_listed = place["resume_key"], place["has_listed"]
            self._unfinished = [Snapshot(*row) for row in place["unfinished"]]
        yield self._index_request()

    def _index_request(self) -> Request:
        # A filter on the status would lose revisits, and collapsing would keep only the oldest capture.
        query = {"url": self.options["url"], "matchType": self.options["match"]}
        query |= {"limit": _ROWS_A_PAGE[self._size], **self._window}
        query |= {"showResumeKey": "true", "resolveRevisits": "true"}
        query |= {"resumeKey": self._resume_key} if self._resume_key else {}
        url = f"{self._base_url}/cdx/search/cdx?{urlencode(query)}"
        meta = {"handle_httpstatus_list": [403], "patience": 300}
        return Request(url, self.parse_index, errback=self.miss_index, meta=meta, dont_filter=True)

    async def parse_index(self, response: Response) -> AsyncIterator[Any]:
        answered_at = time.monotonic()
        snapshots, self._resume_key = self._read_page(response)
        snapshots, self._unfinished = self._unfinished + snapshots, []
        if self._resume_key and snapshots:
            self._unfinished = [each for each in snapshots if each.sort_key == snapshots[-1].sort_key]
            snapshots = [each for each in snapshots if each.sort_key != snapshots[-1].sort_key]
        for listed in await self._choose(snapshots):
            self._has_listed = True
            yield listed
        yield self._save_place()
        self._failures, self._good_pages = 0, self._good_pages + 1
        if self._good_pages % _PAGES_BEFORE_GROWING == 0:
            self._size = max(self._size - 1, 0)
        if self._resume_key:
            await self._rest(answered_at, 0)
            yield self._index_request()
        elif not self._has_listed:
            self.alarm(f"The Wayback Machine has no good capture of {self.options['url']} in those dates.")

    async def miss_index(self, failure: Failure) -> AsyncIterator[Any]:
        error = failure.value
        status = error.response.status if isinstance(error, HttpError) else None
        timed_out = isinstance(error, ConnectionFailed) and not isinstance(error, NoConnection)
        self._failures, self._good_pages = self._failures + 1, 0
        if self.control.is_stopping:
            return
        if (status in _OVERLOADED or timed_out) and self._failures <= len(_ROWS_A_PAGE):
            self._size = min(self._size + 1, len(_ROWS_A_PAGE) - 1)
            self.logger.info(
                "The index is asked for %d rows. %s", _ROWS_A_PAGE[self._size], reason_for(error)
            )
            await self._rest(time.monotonic(), self._failures)
            yield self._index_request()
            return
        if status == 400:
            # The archive does not take the saved key, and never will.
            self._resume_key = None
            yield self._save_place()
        remedy = "goes on from there" if self._resume_key else "tries again"
        self.alarm(
            f"A page of the archive's index was lost, so captures are missing. {reason_for(error)} "
            f"The same command {remedy}."
        )

    async def _rest(self, since: float, failures: int) -> None:
        gap = min(_INDEX_GAP, _CAPTURES_PER_INDEX_REQUEST * self.settings.getfloat("DOWNLOAD_DELAY"))
        with suppress(Postponed):
            await self.control.sleep(since + gap * 2**failures - time.monotonic())

    def _save_place(self) -> Checkpoint:
        place = self._resume_key and {
            "resume_key": self._resume_key,
            "unfinished": [astuple(each) for each in self._unfinished],
            "has_listed": self._has_listed,
        }
        return Checkpoint(lambda db: memos.note(db, self.name, self.scope(), place or {}))

    def _read_page(self, response: Response) -> tuple[list[Snapshot], str | None]:
        if response.status == 403:
            raise ListingError("The archive refuses to list this address, which may be excluded from it.")
        try:
            snapshots, resume_key = captures.parse_index(response.body.decode(errors="replace"))
        except ValueError as error:
            raise ListingError(str(error)) from None
        if resume_key in self._resume_keys:
            self.alarm("The archive's index leads back to an earlier page, so captures may be missing.")
            resume_key = None
        elif resume_key:
            self._resume_keys.add(resume_key)
        return [each for each in snapshots if captures.is_within(each.time, self._window)], resume_key

    async def _choose(self, snapshots: list[Snapshot]) -> list[ListedDocument]:
        by_key: dict[str, list[Snapshot]] = {}
        for snapshot in snapshots:
            by_key.setdefault(captures.document_key(snapshot.original), []).append(snapshot)
        ids = {key: f"{self.name}/{tidy_key(key)}" for key in by_key}
        held = await self.run.catalog.read(retrieval.held_captures, list(ids.values()))
        every, exact = self.options["captures"] == "all", self.options["match"] == "exact"
        return [
            self._listed(key, choice)
            for key, its_own in by_key.items()
            for choice in captures.choose(its_own, every=every, held=held.get(ids[key], ()), redirects=exact)
        ]

    def _listed(self, key: str, choice: Choice) -> ListedDocument:
        snapshot = choice.snapshot
        details = dict(self._window)
        if choice.fallbacks:
            urls = (captures.raw_url(self._base_url, each.time, each.original) for each in choice.fallbacks)
            details["fallback"] = "\n".join(urls)
        return ListedDocument(
            key=key,
            url=captures.raw_url(self._base_url, snapshot.time, snapshot.original),
            name=unquote(key.partition("?")[0]).rpartition("/")[2] or "index",
            captured_at=snapshot.captured_at,
            details=details,
        )
