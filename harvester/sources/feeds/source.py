"""How the documents of feed entries are fetched, read and checked for walls."""

from dataclasses import replace

from extractors.feeds.identity import digest
from extractors.feeds.walls import suspect
from extractors.options import ReadOptions
from extractors.types import mimes
from harvester.crawling.fetcher import Fetcher
from harvester.crawling.source import Services, Source
from harvester.items import Capture, Job, Quarantined, Unchanged
from harvester.sources.feeds.entries import OWN_TEXT
from harvester.sources.feeds.store import walls


class FeedsSource(Source):
    has_pay_walls = True

    async def fetch(self, job: Job, fetcher: Fetcher) -> Capture:
        if page := job.entry.details.get(OWN_TEXT):
            return await fetcher.keep(page.encode(), "entry.html", "text/html; charset=utf-8")
        return await super().fetch(job, fetcher)

    def read_options(self, job: Job, usual: ReadOptions) -> ReadOptions:
        return replace(usual, article=_is_linked_page(job) and job.entry.as_article is not False)

    async def describe(self, job: Job, services: Services) -> None:
        assert job.document is not None
        content, entry, marks = job.document.content, job.entry, None
        text = "\n".join(page.text for page in content.pages) if _is_linked_page(job) else None
        if text is not None and not job.is_released:
            marks = await services.workers.call(
                suspect, entry.url, entry.listed.get("title"), content.title, text
            )
        sha256 = job.document.digest.sha256
        if marks is not None and await services.catalog.write(walls.note, entry.document_pk, sha256, marks):
            raise Quarantined(walls.REASON)
        # Other pages may show it to be a wall before it is recorded.
        job.derived["walls"] = (sha256, marks)
        if text:
            # Advertisements and teasers change with every visit, and make no new version.
            job.fingerprint = digest(content.title or "", text)
            if entry.action == "refresh" and job.fingerprint == entry.held_fingerprint:
                raise Unchanged


def _is_linked_page(job: Job) -> bool:
    return job.claims.content in (mimes.HTML, mimes.XHTML) and OWN_TEXT not in job.entry.details
