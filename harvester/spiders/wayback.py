"""A site as it was, from the Wayback Machine."""

import asyncio
import re
import time
from collections.abc import AsyncIterator
from dataclasses import replace
from email.utils import parsedate_to_datetime
from typing import Any, ClassVar
from urllib.parse import unquote, urlencode

from scrapy import Request
from scrapy.http import Response

from extractors.options import ReadOptions
from harvester import values
from harvester.archive.records import retrieval
from harvester.clock import timestamp
from harvester.config import Config
from harvester.crawling.arguments import Argument
from harvester.crawling.fetcher import Fetcher
from harvester.crawling.frontier.tidying import tidy_key
from harvester.crawling.http.failures import UnwantedStatus
from harvester.crawling.http.headers import header_texts, is_replay
from harvester.crawling.source import Source
from harvester.crawling.spider import HarvestSpider, ListingError
from harvester.errors import UsageError
from harvester.items import Capture, Failed, Job, ListedDocument, OutOfBounds, Skipped
from harvester.sources.wayback import captures
from harvester.sources.wayback.captures import Choice, Snapshot

_ROWS_A_PAGE = 10_000
_MOST_REDIRECTS = 10
# The archive asks for at most 24 index requests a minute, and allows 20 times as many for captures.
_INDEX_GAP = 2.5
_CAPTURES_PER_INDEX_REQUEST = 20


def _site(value: Any) -> str:
    site = values.text(value).rstrip("*")
    if site.startswith("*") or not values.is_web_address(site if "://" in site else f"http://{site}"):
        raise ValueError("expected an address such as example.org/reports; for subdomains add match=domain")
    return site


class WaybackSource(Source):
    backoff = 5.0
    rate_limit_pause = 60.0
    outage_patience = 900.0

    async def fetch(self, job: Job, fetcher: Fetcher) -> Capture:
        try:
            return await self._play_back(job, fetcher, job.entry.url)
        except Skipped:
            if "fallback" not in job.entry.details:
                raise
            return await self._play_back(job, fetcher, job.entry.details["fallback"])

    def read_options(self, job: Job, usual: ReadOptions) -> ReadOptions:
        """A page's relative links point into its own site, not into the archive."""
        assert job.capture is not None
        return replace(usual, base_url=job.capture.metadata["original_url"])

    async def _play_back(self, job: Job, fetcher: Fetcher, url: str) -> Capture:
        """Redirects are followed here, and not by Scrapy, so that none leads to the live web."""
        visited: set[str] = set()
        while url not in visited and len(visited) <= _MOST_REDIRECTS:
            visited.add(url)
            try:
                return _dated(await fetcher.download(url, dont_redirect=True), url, job.entry.details)
            except UnwantedStatus as answer:
                url = _next_hop(url, answer)
        raise Failed("The archived redirects never reach a page.")


def _next_hop(url: str, answer: UnwantedStatus) -> str:
    response = answer.response
    location = header_texts(response.headers).get("location")
    if location and 300 <= response.status < 400:
        if target := captures.redirect_within(url, location):
            return target
        raise Skipped("The capture redirects out of the archive, where it is never followed.")
    if is_replay(response.headers):
        raise OutOfBounds(f"The capture is of an error page: the site answered {response.status} then.")
    raise answer


def _dated(capture: Capture, url: str, window: dict[str, str]) -> Capture:
    """The archive may serve a neighbour of the capture that was asked for, or a page of its own."""
    try:
        served = timestamp(parsedate_to_datetime(capture.headers.get("memento-datetime", "")).timestamp())
    except ValueError:
        raise Failed(
            "The Wayback Machine gave a page of its own, not a capture. The address may be excluded from it."
        ) from None
    if not _is_within(re.sub(r"\D", "", served), window):
        raise Skipped("The archive plays back only a capture from outside the dates that were asked for.")
    capture.captured_at = served
    capture.metadata = {"original_url": captures.original_of(url), "captured_at": served}
    return capture


def _is_within(moment: str, window: dict[str, str]) -> bool:
    return window.get("from", moment) <= moment <= window.get("to", moment)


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
        "base_url": Argument(values.web_address, "The archive's address.", captures.BASE_URL),
    }

    def prepare(self, config: Config) -> None:
        since, until = self.options["since"], self.options["until"]
        if since and until and since > until:
            raise UsageError("since is later than until, so no capture could pass. Swap them.")
        self._window = {name: moment for name, moment in {"from": since, "to": until}.items() if moment}
        self._base_url = self.options["base_url"].rstrip("/")
        self._resume_keys: set[str] = set()
        # The captures of the last address on a page, which may go on in the next.
        self._unfinished: list[Snapshot] = []
        self._has_listed = False

    async def start(self) -> AsyncIterator[Any]:
        yield self._index_request({})

    def _index_request(self, place: dict[str, str]) -> Request:
        # A filter on the status would lose revisits, and collapsing would keep only the oldest capture.
        query = {"url": self.options["url"], "matchType": self.options["match"], "limit": _ROWS_A_PAGE}
        query |= {**self._window, "showResumeKey": "true", "resolveRevisits": "true", **place}
        url = f"{self._base_url}/cdx/search/cdx?{urlencode(query)}"
        return Request(url, self.parse_index, meta={"handle_httpstatus_list": [403], "patience": 300})

    async def parse_index(self, response: Response) -> AsyncIterator[Any]:
        answered_at = time.monotonic()
        snapshots, resume_key = self._read_page(response)
        snapshots, self._unfinished = self._unfinished + snapshots, []
        if resume_key and snapshots:
            self._unfinished = [each for each in snapshots if each.sort_key == snapshots[-1].sort_key]
            snapshots = [each for each in snapshots if each.sort_key != snapshots[-1].sort_key]
        for listed in await self._choose(snapshots):
            self._has_listed = True
            yield listed
        if resume_key:
            gap = min(_INDEX_GAP, _CAPTURES_PER_INDEX_REQUEST * self.settings.getfloat("DOWNLOAD_DELAY"))
            await asyncio.sleep(answered_at + gap - time.monotonic())
            yield self._index_request({"resumeKey": resume_key})
        elif not self._has_listed:
            self.alarm(f"The Wayback Machine has no good capture of {self.options['url']} in those dates.")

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
        return [each for each in snapshots if _is_within(each.time, self._window)], resume_key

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
        snapshot, fallback = choice.snapshot, choice.fallback
        details = dict(self._window)
        if fallback:
            details["fallback"] = captures.raw_url(self._base_url, fallback.time, fallback.original)
        return ListedDocument(
            key=key,
            url=captures.raw_url(self._base_url, snapshot.time, snapshot.original),
            name=unquote(key.partition("?")[0]).rpartition("/")[2] or "index",
            captured_at=snapshot.captured_at,
            details=details,
        )
