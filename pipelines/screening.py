"""Keeps out what a site sends in place of a document."""

from functools import partial
from typing import Any

from extractors.screening import PAGES, Screening, may_be_notice, screen
from extractors.screening.notices import Notice
from extractors.tasks import call_each
from harvester.archive import walls
from harvester.crawling.http.headers import charset_of
from harvester.crawling.run.lifecycle import Run
from harvester.crawling.services.batcher import Batcher
from harvester.items import Capture, Job, Quarantined
from harvester.values import is_web_address


class Screener:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._screenings = Batcher[tuple[Any, ...], Screening](partial(run.workers.call, call_each, screen))

    async def check(self, job: Job, capture: Capture, mismatch: str | None) -> None:
        """Raises Quarantined. Its reason ends with any `mismatch` of types, which a notice explains."""
        entry, mime, sha256 = job.entry, job.claims.content, capture.digest.sha256
        is_screened = not job.is_released and self._run.sources.get(entry.source).is_screened(job)
        found = Screening()
        if is_screened and may_be_notice(mime, capture.digest.size):
            charset, headline = charset_of(capture.content_type), entry.listed.get("title")
            found = await self._screenings.send((capture.file, mime, charset, entry.url, headline))
        if found.notice:
            verdict = Quarantined(f"{found.notice.value} {mismatch or ''}".strip())
            verdict.is_absent = found.notice is Notice.ABSENT and entry.action != "reread"
            raise verdict
        if mime in PAGES and is_web_address(entry.url) and not mismatch:
            # Other pages may show it to be a wall before it is recorded.
            job.derived["walls"] = (sha256, found.suspect)
            if found.suspect is None:
                return
            is_wall = await self._run.catalog.write(walls.note, entry.document_pk, sha256, found.suspect)
            if is_wall:
                raise Quarantined(walls.REASON)
