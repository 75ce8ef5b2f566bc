"""Gets a document's bytes: from its source, or from the store if it is only to be read again."""

import asyncio

from extractors.digests import digest_file
from harvester.archive.originals.store import UnreadableOriginalError
from harvester.archive.records import retrieval
from harvester.items import Capture, Failed, Job
from pipelines.stage import Stage


class Download(Stage):
    async def work(self, job: Job) -> None:
        try:
            if job.entry.reread_pk is not None:
                job.capture = await self._stored(job, job.entry.reread_pk)
            elif job.capture is None and job.entry.request.get("has_body"):
                job.capture = await self.run.fetcher_for(job).listed_body()
            elif job.capture is None:
                job.capture = await self.run.sources.get(job.entry.source).fetch(
                    job, self.run.fetcher_for(job)
                )
        finally:
            self.run.feeder.note_fetched(job.entry)

    async def _stored(self, job: Job, version_pk: int) -> Capture:
        version = await self.run.catalog.read(retrieval.version, version_pk)
        try:
            file = await asyncio.to_thread(self.run.archive.store.local_file, version.sha256, job.scratch)
        except FileNotFoundError:
            raise Failed("Its original is missing. `harvester audit` queues it for repair.") from None
        except UnreadableOriginalError as error:
            raise Failed(f"Its original cannot be read. {error.strerror}.") from None
        # Good text must not be replaced by what damaged bytes say.
        digest = await asyncio.to_thread(digest_file, file)
        if digest.sha256 != version.sha256:
            raise Failed("Its original is damaged. `harvester audit` queues it for repair.")
        return Capture(
            file=file,
            digest=digest,
            url=version.url,
            name=version.name,
            content_type=version.content_type,
            fetched_at=version.fetched_at,
            captured_at=version.captured_at,
            metadata=version.metadata,
        )
