"""What all stages share: a job passes through every one, and no exception loses it."""

import asyncio
import logging
from concurrent.futures import BrokenExecutor
from typing import Any, Self

from scrapy.crawler import Crawler

from extractors import tasks
from extractors.errors import ExtractionError, InputError
from harvester.crawling.run.lifecycle import Run
from harvester.errors import HarvesterError
from harvester.items import Failed, Job, Postponed, Verdict

logger = logging.getLogger(__name__)


class Stage:
    def __init__(self, run: Run) -> None:
        self.run = run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(Run.of(crawler))

    async def process_item(self, item: Any) -> Any:
        if isinstance(item, Job) and item.verdict is None:
            try:
                await self.work(item)
            # A pool that is closed cancels its tasks.
            except (Exception, asyncio.CancelledError) as error:
                item.verdict = self.verdict_on(item, error)
        return item

    async def work(self, job: Job) -> None:
        raise NotImplementedError

    def verdict_on(self, job: Job, error: BaseException) -> Verdict:
        if isinstance(error, Verdict):
            return error
        if isinstance(error, Exception) and not self.run.is_stopping:
            if not _is_fault_of_the_machine(error):
                if not isinstance(error, ExtractionError | OSError):
                    logger.error("%s met an unforeseen error.", job.entry.id, exc_info=error)
                return Failed(tasks.explain(error))
            self.run.abort(error)
        return Postponed("The run was stopped.")


def _is_fault_of_the_machine(error: Exception) -> bool:
    if isinstance(error, HarvesterError | InputError | ImportError | BrokenExecutor):
        return True
    try:
        tasks.explain(error)
    except Exception:
        return True
    return False
