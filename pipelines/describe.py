"""Lets the source say what it knows about a document that has been read."""

from harvester.items import Job, Quarantined
from pipelines.stage import Stage


class Describe(Stage):
    async def work(self, job: Job) -> None:
        try:
            await self.run.sources.get(job.entry.source).describe(job, self.run.services)
        except Quarantined:
            if not job.is_released:
                raise
