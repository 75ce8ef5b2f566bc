"""Stores a job's originals, writes its outcome in one transaction, and passes the record on."""

import asyncio
from collections.abc import Sequence
from typing import Any

from scrapy.exceptions import DropItem

from harvester.archive.db.catalog import Db
from harvester.archive.records import retrieval
from harvester.archive.records.recording import Recording
from harvester.crawling.frontier import incoming
from harvester.crawling.run.batcher import Convoy
from harvester.crawling.run.lifecycle import Run
from harvester.errors import as_harvester_error
from harvester.items import Job, Outcome
from harvester.records import Record as CatalogRecord
from pipelines.stage import Stage

_Finished = tuple[Job, Recording]
_Recorded = tuple[Outcome, list[CatalogRecord]]


class Record(Stage):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._commits = Convoy[_Finished, _Recorded](lambda finished: run.write(self._commit, finished))

    async def process_item(self, item: Any) -> Any:
        if not isinstance(item, Job):
            return item
        try:
            recording = await asyncio.to_thread(self._store, item)
            item.outcome, item.records = await self._commits.send((item, recording))
            self.run.progress.note_job(item, recording.words)
        except Exception as error:
            item.verdict = self.verdict_on(item, error)
            raise DropItem("It could not be recorded.", log_level="DEBUG") from None
        finally:
            await incoming.clear(item)
        return item.records[0].as_dict(pages=False)

    def _store(self, job: Job) -> Recording:
        recording = Recording(job, self.run.max_attempts)
        try:
            recording.store_originals(self.run.archive.store)
        except OSError as error:
            # No document is to blame for a store that fails.
            raise as_harvester_error(error) from error
        return recording

    def _commit(self, db: Db, finished: Sequence[_Finished]) -> list[_Recorded]:
        """Documents that finish together share a transaction. None is ever spread over two."""
        outcomes = [recording.commit(db, self.run.pk) for _, recording in finished]
        records = retrieval.with_members(db, [job.entry.document_pk for job, _ in finished])
        return list(zip(outcomes, records, strict=True))
