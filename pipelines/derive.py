"""Lets each derivation that applies work on a document. `record` writes what they make."""

from harvester.archive import derivations
from harvester.items import Job
from pipelines.stage import Stage


class Derive(Stage):
    async def work(self, job: Job) -> None:
        for derivation in derivations.registry():
            if derivation.applies_to(job.entry.source):
                await derivation.derive(job, self.run.workers.pool, self.run.workers.limits)
