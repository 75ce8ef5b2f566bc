"""Runs the pipelines: those before `record` get jobs and nothing else, and those after it get records."""

import asyncio
from collections import deque
from typing import Any

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from scrapy.pipelines import ItemPipelineManager

from harvester import records
from harvester.crawling.frontier.intake import as_listed
from harvester.crawling.run.lifecycle import Run
from harvester.errors import UsageError
from harvester.items import Job, Skipped
from pipelines.record import Record
from pipelines.verdicts import verdict_on


class PipelineManager(ItemPipelineManager):
    """No exception loses a job. Without a run, this is Scrapy's own manager."""

    def __init__(self, *pipelines: Any, crawler: Crawler) -> None:
        super().__init__(*pipelines, crawler=crawler)
        self._run = Run.find(crawler)
        if self._run:
            recorder = next((each for each in pipelines if isinstance(each, Record)), None)
            if recorder is None:
                raise UsageError("ITEM_PIPELINES switches off pipelines.record.Record, which a crawl needs.")
            self._record = recorder.work
            steps = list(self.methods["process_item"])
            place = steps.index(recorder.process_item)
            self.methods["process_job"] = deque(steps[:place])
            self.methods["process_record"] = deque(steps[place + 1 :])

    async def process_item_async(self, item: Any) -> Any:
        if self._run is None:
            return await super().process_item_async(item)
        if isinstance(item, Job):
            item = await self._process_job(item, self._run)
        elif not isinstance(item, records.Record):
            # An errback's output passes no spider middleware, and so has not been entered yet.
            await self._run.intake.enter([as_listed(item)], public_only=False)
            raise DropItem("It comes back from the ledger when it is due.", log_level="DEBUG")
        return await self._process_chain("process_record", item.as_dict(pages=False), add_spider=True)

    async def close_spider_async(self) -> None:
        if self._run:
            # Whoever hears that the spider has closed must find the final counts in the stats.
            await self._run.count()
        await super().close_spider_async()

    async def _process_job(self, job: Job, run: Run) -> records.Record:
        dropped = None
        try:
            await self._process_chain("process_job", job, add_spider=True)
        except DropItem as drop:
            dropped = drop
            job.capture = job.document = None
            job.verdict = Skipped(f"A pipeline dropped it: {drop}" if str(drop) else "A pipeline dropped it.")
        # A pool that is closed cancels its tasks.
        except (Exception, asyncio.CancelledError) as error:
            job.verdict = verdict_on(job, error, run.control)
        await self._record(job)
        if dropped:
            raise DropItem(str(job.verdict), log_level="DEBUG")
        return job.records[0]
