"""Accepts a file only if it is whole, is no error page, and all that speak of its type agree."""

from functools import partial

from extractors.tasks import call_each
from extractors.types.claims import disagreement, gather_claims, looks_cut_off
from extractors.types.registry import format_of
from harvester.archive.recording import REJECTED
from harvester.crawling.run.lifecycle import Run
from harvester.crawling.services.batcher import Batcher
from harvester.items import Capture, Job, OutOfBounds, Quarantined, Unchanged
from pipelines.screening import Screener
from pipelines.stage import Stage


class Verify(Stage):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._detections = Batcher(partial(run.workers.call, call_each, gather_claims))
        self._screener = Screener(run)

    async def work(self, job: Job) -> None:
        capture, entry = job.capture, job.entry
        assert capture is not None
        sha256, is_fetched = capture.digest.sha256, entry.action != "reread"
        if is_fetched and sha256 == entry.held_fingerprint:
            raise Unchanged
        witnesses = (capture.file, capture.name, capture.content_type, entry.expected_type)
        job.claims = await self._detections.send(witnesses)
        try:
            await self._check_type_and_ending(job, capture)
            await self.run.sources.get(entry.source).verify(job, self.run.services)
        except Quarantined:
            if sha256 in entry.rulings.rejected:
                raise OutOfBounds(REJECTED) from None
            if not job.is_released:
                raise
        if is_fetched and job.fingerprint and job.fingerprint == entry.held_fingerprint:
            raise Unchanged

    async def _check_type_and_ending(self, job: Job, capture: Capture) -> None:
        mismatch = disagreement(job.claims)
        await self._screener.check(job, capture, mismatch)
        if mismatch:
            raise Quarantined(mismatch)
        if capture.may_be_cut_off and await self.run.workers.call(
            looks_cut_off, capture.file, job.claims.content
        ):
            raise Quarantined("It seems cut off: the server gave no length, and the file lacks its ending.")
        if capture.may_be_cut_off and format_of(job.claims.content or "").ending is None:
            capture.metadata["end_unproven"] = True
            # Or a refresh would be told that the file has not changed, and never get the rest.
            capture.etag = capture.last_modified = None
