"""Gets back the originals that an audit found damaged or missing."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from extractors.reading import read_document
from harvester.archive.audit import damage
from harvester.errors import as_harvester_error
from harvester.items import Failed, Job, Skipped, Unchanged
from pipelines.stage import Stage

logger = logging.getLogger(__name__)


class Repair(Stage):
    async def work(self, job: Job) -> None:
        if job.entry.action != "repair":
            return
        plan = await self.run.catalog.read(damage.plan, job.entry.pk)
        fetcher = self.run.fetcher_for(job)
        for old in plan.seek:
            with suppress(Failed, Skipped):
                found = await fetcher.download(old.url)
                await self._restore(job, {found.digest.sha256: found.file})
        await self._unpack(job)
        if plan.fetch:
            source = self.run.sources.get(job.entry.source)
            has_body = job.entry.request.get("has_body")
            job.capture = await (fetcher.listed_body() if has_body else source.fetch(job, fetcher))
            if job.capture.digest.sha256 != plan.fetch[0].sha256:
                # The lost bytes are not to be had. These make a new version, even if they say the same.
                logger.warning("%s has changed at its source, so only a backup can repair it.", job.entry.id)
                job.entry = replace(job.entry, held_fingerprint=None)
                return
            await self._restore(job, {job.capture.digest.sha256: job.capture.file})
            await self._unpack(job)
        raise Unchanged

    async def _unpack(self, job: Job) -> None:
        """Take lost members out of their intact containers. That needs no network."""
        options = replace(self.run.config.read_options, metadata_only=True)
        for container in (await self.run.catalog.read(damage.plan, job.entry.pk)).unpack:
            file = await asyncio.to_thread(self.run.archive.store.local_file, container.sha256, job.scratch)
            document = await asyncio.to_thread(
                read_document,
                file,
                container.name,
                pool=self.run.workers.pool,
                options=options,
                scratch=job.scratch,
            )
            members = (part for _, parent, part in document.walk(job.entry.id) if parent)
            await self._restore(job, {member.digest.sha256: member.file for member in members})

    async def _restore(self, job: Job, files: dict[str, Path]) -> None:
        """Store those of the files that are marked. They are named by their SHA-256."""
        lost = await self.run.catalog.read(damage.marked, files)
        for sha256 in lost:
            try:
                await asyncio.to_thread(self.run.archive.store.put, files[sha256], sha256)
            except OSError as error:
                raise as_harvester_error(error) from error
            logger.info("%s: the original %s is repaired.", job.entry.id, sha256)
        await self.run.catalog.write(damage.forget, lost)
