"""Fetches a capture from the Wayback Machine, or an earlier one if that is lost or cut."""

import re
from dataclasses import replace
from email.utils import parsedate_to_datetime

from extractors.options import ReadOptions
from harvester.clock import timestamp
from harvester.crawling.fetcher import Fetcher
from harvester.crawling.http.failures import UnwantedStatus
from harvester.crawling.http.headers import header_texts, is_replay
from harvester.crawling.source import Services, Source
from harvester.items import Capture, Failed, Job, OutOfBounds, Quarantined, Skipped, Verdict
from harvester.sources.wayback import captures

_MOST_REDIRECTS = 10
_TRUNCATED = re.compile(r"\b299\b.*\btruncated", re.I)
_CUT = "The capture is not whole: the archive's crawler cut it short."


class WaybackSource(Source):
    backoff = 5.0
    rate_limit_pause = 60.0
    outage_patience = 900.0

    async def fetch(self, job: Job, fetcher: Fetcher) -> Capture:
        """A passing error is no reason to settle for an earlier capture, and so ends the search."""
        troubles: list[Verdict] = []
        cut = None
        for url in [job.entry.url, *job.entry.details.get("fallback", "").splitlines()]:
            try:
                capture = await _play_back(job, fetcher, url)
            except (Skipped, UnwantedStatus) as trouble:
                if isinstance(trouble, UnwantedStatus) and not trouble.is_absent:
                    raise
                troubles.append(trouble)
                continue
            if cut and capture.digest == cut.digest:
                continue
            if not capture.metadata.get("truncated") or capture.digest.sha256 in job.entry.rulings.released:
                if troubles:
                    capture.metadata["fallback"] = f"The chosen capture was passed over. {troubles[0]}"
                return capture
            cut = cut or capture
            troubles.append(Quarantined(_CUT))
        if cut:
            return cut
        raise troubles[0]

    async def verify(self, job: Job, services: Services) -> None:
        assert job.capture is not None
        if job.capture.metadata.get("truncated"):
            raise Quarantined(_CUT)

    def read_options(self, job: Job, usual: ReadOptions) -> ReadOptions:
        """A page's relative links point into its own site, not into the archive."""
        assert job.capture is not None
        return replace(usual, base_url=job.capture.metadata["original_url"])


async def _play_back(job: Job, fetcher: Fetcher, url: str) -> Capture:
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
    if not captures.is_within(re.sub(r"\D", "", served), window):
        raise Skipped("The archive plays back only a capture from outside the dates that were asked for.")
    capture.captured_at = served
    capture.metadata = {"original_url": captures.original_of(url), "captured_at": served}
    if any(name.lower() == "warning" and _TRUNCATED.search(value) for name, value in capture.http_headers):
        capture.metadata["truncated"] = True
    return capture
