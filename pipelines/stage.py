"""What all stages share. Each gets a job, and raises a Verdict to send it straight to `record`."""

from typing import Self

from scrapy.crawler import Crawler

from harvester.crawling.run.lifecycle import Run
from harvester.items import Job


class Stage:
    def __init__(self, run: Run) -> None:
        self.run = run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(Run.of(crawler))

    async def process_item(self, job: Job) -> Job:
        await self.work(job)
        return job

    async def work(self, job: Job) -> None:
        raise NotImplementedError
