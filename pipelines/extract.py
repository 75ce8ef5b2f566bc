"""Reads a file's members and pages, in worker processes."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Any

from extractors.model import Document, Page, PagePlan
from extractors.options import MIB, ReadOptions
from extractors.reading import SMALL_BYTES, read_document
from extractors.tasks import call_each, read_plain_text
from extractors.types import mimes
from extractors.workers.worker import give_back_memory
from harvester.archive.records import retrieval
from harvester.crawling.http.headers import charset_of
from harvester.crawling.run.lifecycle import Run
from harvester.crawling.services.batcher import Batcher
from harvester.items import Capture, Failed, Job
from pipelines.stage import Stage

_TEXTUAL = re.compile(r"^text/|[/+](?:json|xml)$")
_MOST_TEXT = 8 * MIB


class Extract(Stage):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        # These threads only wait for workers. With some to spare, long scans do not hold up short files.
        self._threads = ThreadPoolExecutor(2 * run.workers.pool.workers + 2, "extract")
        self._options = replace(run.config.read_options, verify_members=True)
        self._texts = Batcher[tuple[Any, ...], Document](
            partial(run.workers.call, call_each, read_plain_text)
        )
        # The sizes of the long texts that are between here and the catalog, by the task of each one's job.
        self._held: dict[asyncio.Task[None], int] = {}
        self._turn = asyncio.Lock()

    def close_spider(self) -> None:
        self._threads.shutdown(wait=False)

    async def work(self, job: Job) -> None:
        capture, entry = job.capture, job.entry
        assert capture is not None
        await self._await_room(job, capture.digest.size)
        stored = (
            await self.run.catalog.read(retrieval.family_pages, entry.document_pk) if entry.reread_pk else {}
        )
        options = replace(
            self._options,
            charset=charset_of(capture.content_type),
            base_url=capture.url,
            article=bool(entry.as_article),
            released=entry.rulings.released,
        )
        options = self.run.sources.get(entry.source).read_options(job, options)
        document = await self._read(job, capture, options, stored)
        if document.status == "failed":
            raise Failed(document.reason)
        _keep_earlier_ocr(job, document, stored)
        job.document = document

    async def _await_room(self, job: Job, size: int) -> None:
        """Long texts are read faster than they are recorded, and would pile up in memory."""
        if size <= SMALL_BYTES or not _TEXTUAL.search(job.claims.content or ""):
            return
        async with self._turn:
            while True:
                self._held = {task: held for task, held in self._held.items() if not task.done()}
                if not self._held or size + sum(self._held.values()) <= _MOST_TEXT:
                    break
                await asyncio.wait(self._held, return_when=asyncio.FIRST_COMPLETED)
            if size > MIB:
                give_back_memory()
            self._held[self.run.feeder.task_of(job)] = size

    async def _read(
        self, job: Job, capture: Capture, options: ReadOptions, stored: dict[str, list[Page]]
    ) -> Document:
        is_small = capture.digest.size <= min(SMALL_BYTES, options.limits.max_file_size)
        if is_small and job.claims.content == mimes.TEXT:
            return await self._texts.send((capture.file, capture.name, job.claims, capture.digest, options))
        read = partial(
            read_document,
            capture.file,
            capture.name,
            pool=self.run.workers.pool,
            options=options,
            scratch=job.scratch,
            claims=job.claims,
            digest=capture.digest,
            plans={sha256: self._plan(job, sha256, stored) for sha256 in {*stored, *job.entry.rulings.ocr}},
        )
        return await asyncio.wrap_future(self._threads.submit(read))

    def _plan(self, job: Job, sha256: str, stored: dict[str, list[Page]]) -> PagePlan:
        requests = job.entry.rulings.ocr.get(sha256, {})
        unchosen = (page for page in stored.get(sha256, []) if not self.run.spider.reads_again(page))
        return PagePlan(
            keep={page.number: page for page in unchosen if page.number not in requests},
            ocr=frozenset(number for number, stands in requests.items() if stands),
        )


def _keep_earlier_ocr(job: Job, document: Document, stored: dict[str, list[Page]]) -> None:
    """Reading again with OCR off or missing must not lose what OCR once gave."""
    for _, _, part in document.walk(job.entry.id):
        earlier = {page.number: page for page in stored.get(part.digest.sha256, []) if page.method == "ocr"}
        if earlier:
            pages = part.content.pages
            pages[:] = [earlier.get(page.number, page) if page.method == "none" else page for page in pages]
