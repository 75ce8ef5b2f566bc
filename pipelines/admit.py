"""Holds back a document that this run cannot fetch as its listing meant it to be fetched."""

from harvester.items import Job, Postponed
from pipelines.stage import Stage


class Admit(Stage):
    async def work(self, job: Job) -> None:
        source = job.entry.source
        if job.entry.action == "reread":
            return
        try:
            if self.run.spider.takes_others_documents and source not in self.run.sources.by_name:
                raise Postponed(
                    f"Documents of '{source}' stay pending: that source's rules are unknown here. "
                    "Add its spider's module to SPIDER_MODULES, or its class to HARVESTER_SOURCES."
                )
            job.entry = self.run.intake.with_secrets(job.entry)
        except Postponed as verdict:
            self.run.control.alarm(str(verdict))
            raise
