"""How the documents of feed entries are fetched and read."""

from dataclasses import replace

from extractors.feeds.identity import digest
from extractors.feeds.own_text import falls_short
from extractors.options import ReadOptions
from extractors.screening import PAGES
from harvester.crawling.fetcher import Fetcher
from harvester.crawling.http.failures import ForbiddenByRobots, UnwantedStatus
from harvester.crawling.http.headers import charset_of
from harvester.crawling.source import Services, Source
from harvester.items import Capture, Failed, Job, Unchanged
from harvester.sources.feeds.entries import FULL_TEXT, OWN_TEXT

# In the metadata of a record that holds the feed's text: why it does not hold the page.
_FALLBACK = "fallback"
# It starts the fingerprint of such a version.
_FROM_THE_FEED = "feed "
_LASTING_REFUSALS = (401, 402, 403, 404, 410, 451)


class FeedsSource(Source):
    has_pay_walls = True

    async def fetch(self, job: Job, fetcher: Fetcher) -> Capture:
        entry = job.entry
        if page := entry.details.get(OWN_TEXT):
            return await _keep(page, fetcher)
        full_text = entry.details.get(FULL_TEXT)
        # The feed's text never takes the place of a page that is held.
        holds_page = entry.held_fingerprint and not entry.held_fingerprint.startswith(_FROM_THE_FEED)
        if not full_text or holds_page:
            return await super().fetch(job, fetcher)
        try:
            capture = await super().fetch(job, fetcher)
        except (Failed, ForbiddenByRobots) as trouble:
            if not (entry.attempts or _is_lasting(trouble)):
                raise
            why = str(trouble)
        else:
            charset = charset_of(capture.content_type)
            why = await fetcher.workers.call(falls_short, capture.file, charset, entry.url, full_text)
            if not why or capture.digest.sha256 in entry.rulings.released:
                return capture
        capture = await _keep(full_text, fetcher)
        capture.metadata[_FALLBACK] = f"This is the feed's own text, as the page could not be had. {why}"
        return capture

    def is_screened(self, job: Job) -> bool:
        return not _is_own_text(job)

    async def verify(self, job: Job, services: Services) -> None:
        if job.capture and _FALLBACK in job.capture.metadata:
            job.fingerprint = _FROM_THE_FEED + job.capture.digest.sha256

    def read_options(self, job: Job, usual: ReadOptions) -> ReadOptions:
        return replace(usual, article=_is_linked_page(job) and job.entry.as_article is not False)

    async def describe(self, job: Job, services: Services) -> None:
        assert job.document is not None
        content, entry = job.document.content, job.entry
        if _is_linked_page(job) and (text := "\n".join(page.text for page in content.pages)):
            # Advertisements and teasers change with every visit, and make no new version.
            job.fingerprint = digest(content.title or "", text)
            if entry.action == "refresh" and job.fingerprint == entry.held_fingerprint:
                raise Unchanged


async def _keep(page: str, fetcher: Fetcher) -> Capture:
    return await fetcher.keep(page.encode(), "entry.html", "text/html; charset=utf-8")


def _is_lasting(trouble: Exception) -> bool:
    if isinstance(trouble, UnwantedStatus):
        return trouble.response.status in _LASTING_REFUSALS
    return isinstance(trouble, ForbiddenByRobots)


def _is_own_text(job: Job) -> bool:
    return OWN_TEXT in job.entry.details or bool(job.capture and _FALLBACK in job.capture.metadata)


def _is_linked_page(job: Job) -> bool:
    return job.claims.content in PAGES and not _is_own_text(job)
