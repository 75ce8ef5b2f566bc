"""Stores a job's originals, and writes its outcome in one transaction."""

import asyncio
from collections.abc import Sequence

from scrapy.exceptions import DropItem

from harvester import records
from harvester.archive.db.catalog import Db
from harvester.archive.recording import Recording
from harvester.archive.records import retrieval
from harvester.archive.search.indexes import index_of
from harvester.crawling import incoming
from harvester.crawling.run.lifecycle import Run
from harvester.crawling.services.batcher import Batcher
from harvester.errors import as_harvester_error
from harvester.items import Job, Outcome
from pipelines.stage import Stage
from pipelines.verdicts import verdict_on

_Finished = tuple[Job, Recording]
_Recorded = tuple[Outcome, list[records.Record]]


class Record(Stage):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._commits = Batcher[_Finished, _Recorded](
            lambda finished: run.catalog.write(self._commit, finished)
        )

    async def work(self, job: Job) -> None:
        try:
            recording = await asyncio.to_thread(self._store, job)
            job.outcome, job.records = await self._commits.send((job, recording))
            self.run.progress.note_job(job, recording.words)
        except Exception as error:
            job.verdict = verdict_on(job, error, self.run.control)
            raise DropItem("It could not be recorded.", log_level="DEBUG") from None
        finally:
            await incoming.clear(job)

    def _store(self, job: Job) -> Recording:
        recording = Recording(job, self.run.config["HARVESTER_MAX_ATTEMPTS"])
        try:
            recording.store_originals(self.run.archive.store)
        except OSError as error:
            # No document is to blame for a store that fails.
            raise as_harvester_error(error) from error
        return recording

    def _commit(self, db: Db, finished: Sequence[_Finished]) -> list[_Recorded]:
        """Documents that finish together share a transaction. None is ever spread over two."""
        with index_of(db).gathering(db):
            outcomes = [recording.commit(db, self.run.pk) for _, recording in finished]
        families = retrieval.with_members(db, [job.entry.document_pk for job, _ in finished])
        return list(zip(outcomes, families, strict=True))
