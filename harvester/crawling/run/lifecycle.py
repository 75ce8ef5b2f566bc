"""One crawl, from its row in the catalog to its exit status. It puts the parts together."""

import asyncio
from collections.abc import Coroutine, Iterable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider, NotConfigured

from extractors.workers.pool import Pool
from harvester.archive import Archive
from harvester.archive.db import locations
from harvester.archive.db.catalog import Db
from harvester.archive.ledger import entries, listing, runs
from harvester.archive.records import retrieval
from harvester.crawling import incoming
from harvester.crawling.fetcher import Fetcher
from harvester.crawling.frontier.feeder import Feeder
from harvester.crawling.frontier.intake import Intake
from harvester.crawling.http.client import Client
from harvester.crawling.run.pace import MeteredPool
from harvester.crawling.run.progress import Progress
from harvester.crawling.run.spider import BaseSpider
from harvester.crawling.services import internals
from harvester.crawling.services.catalog import CatalogAccess
from harvester.crawling.services.workers import Workers
from harvester.crawling.source import Services
from harvester.errors import Exit, HarvesterError
from harvester.items import Job
from harvester.records import Record


class Run:
    def __init__(self, spider: BaseSpider, archive: Archive, pool: Pool, resources: ExitStack) -> None:
        """`resources` is closed when the run ends."""
        self.spider = spider
        self.crawler = spider.crawler
        self.archive = archive
        self.config = archive.config
        self.scope = spider.scope()
        self.is_dry: bool = spider.options["dry_run"]
        self.watches = bool(spider.options.get("watch")) and not self.is_dry
        self.control = spider.control
        self.catalog = CatalogAccess(archive.catalog, self.control, is_dry=self.is_dry)
        self.sources = spider.sources
        self.client = Client(self.crawler, self.control, self.sources.get, self.catalog)
        self._pool = MeteredPool(pool)
        self.workers = Workers(self._pool, self.config.limits)
        self.services = Services(self.catalog, self.workers)
        self.progress = Progress(spider.name, self.crawler, self.catalog)
        self.control.on_alarm = self.progress.note_alarm
        self.exit_status: Exit | None = None
        self._resources = resources
        resources.enter_context(self.catalog.writer)
        self._stopped = False
        self._background: list[asyncio.Task[None]] = []

    @staticmethod
    def find(crawler: Crawler) -> "Run | None":
        run = getattr(crawler.spider, "run", None)
        return run if isinstance(run, Run) else None

    @staticmethod
    def of(crawler: Crawler) -> "Run":
        """For a component that is switched off where there is no run."""
        if run := Run.find(crawler):
            return run
        raise NotConfigured

    def begin(self, arguments: Mapping[str, Any], job: str | None, code_version: str) -> None:
        # Its row in the catalog; a dry run has none.
        self.pk = self.progress.run_pk = 0 if self.is_dry else self._write_start(arguments, job, code_version)
        options = self.spider.options
        self.feeder = Feeder(
            self.pk,
            self.crawler,
            self.control,
            self.catalog,
            self.config,
            limit=0 if options["list_only"] or self.is_dry else options["limit"],
            refill=self._refill if self.watches else None,
        )
        lister = listing.Lister(
            run_pk=self.pk,
            scope=self.scope,
            tags=options["tag"] or [],
            refresh=options["refresh"],
            list_only=options["list_only"],
            as_article=self.spider.as_article,
        )
        preview = self._preview if self.is_dry else None
        self.intake = Intake(
            self.spider.name, lister, self.catalog, self.archive.folder, self.feeder.wake, preview
        )
        self.crawler.signals.connect(self._open, signals.spider_opened)
        self.crawler.signals.connect(self._hold_open, signals.spider_idle)
        self.crawler.signals.connect(self._close, signals.spider_closed)

    def fetcher_for(self, job: Job) -> Fetcher:
        return Fetcher(job, self.client, self.workers, lambda: self.feeder.note_fetched(job.entry))

    async def count(self) -> None:
        """Bring Scrapy's stats up to date. If the catalog has failed, `finish` will say so."""
        with suppress(HarvesterError, OSError):
            self.progress.publish(await self.catalog.read(self.progress.count))

    def finish(self, reason: str) -> Exit:
        """Record how the run ended, and let go of all that it holds. `reason` is Scrapy's."""
        if self.exit_status is None:
            self._stopped = reason == "shutdown"
            self._pool.close()
            try:
                with self._resources:
                    self.catalog.writer.submit(self._write_end).result()
            except (HarvesterError, OSError) as error:
                self.control.abort(error)
            self.exit_status = self._status()
            self.progress.sum_up(None if self.is_dry else self.archive.folder, self.control.error)
        return self.exit_status

    def _write_start(self, arguments: Mapping[str, Any], job: str | None, code_version: str) -> int:
        with self.archive.catalog.write() as db:
            # The archive may have been moved while this run waited for its turn.
            locations.refuse_split(self.config)
            runs.bury_dead(db)
            incoming.clear_leftovers(db, self.archive.folder)
            pk = runs.begin(db, self.spider.name, self.scope, dict(arguments), job, code_version)
            # Before the commit, or another run could take this one for dead.
            self._resources.enter_context(self.archive.catalog.hold_run_lock(pk))
            self.spider.enlist(db, pk, rested=False)
        return pk

    def _refill(self, db: Db) -> None:
        self.progress.sweep(db)
        self.spider.enlist(db, self.pk, rested=True)

    def _write_end(self) -> None:
        if self.is_dry:
            return
        error = self.control.error
        if error:
            self.progress.note_alarm(str(error))
        with self.archive.catalog.write() as db:
            self.progress.report(db, self.progress.count(db))
            state: runs.State = "failed" if error else "stopped" if self._stopped else "finished"
            runs.end(db, self.pk, state, self._status())

    def _status(self) -> Exit:
        if self.control.error:
            return self.control.error.exit_status
        # Being stopped is the only way for a watching run to end.
        if self._stopped and not self.watches:
            return Exit.COULD_NOT_RUN
        return Exit.NEEDS_ATTENTION if self.progress.needs_attention else Exit.OK

    async def _open(self) -> None:
        self.control.engine = self.crawler.engine
        self._start(self._preview_backlog() if self.is_dry else self.progress.follow(self.feeder, self._pool))
        self._start(self._await_stop())
        self._start(self.feeder.feed())

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        async def guarded() -> None:
            try:
                await work
            except Exception as error:
                self.control.abort(error)

        self._background.append(asyncio.create_task(guarded()))

    async def _preview(self, records: Iterable[Record]) -> None:
        """A dry run's output."""
        for record in records:
            if self.progress.note_previewed(record.id) and not self.control.is_stopping:
                await internals.send_through_pipelines(self.crawler.engine, record)
        await asyncio.sleep(0)

    async def _preview_backlog(self) -> None:
        def backlog(db: Db) -> list[Record]:
            run_pk = runs.begin(db, self.spider.name, self.scope, {}, None, "")
            self.spider.enlist(db, run_pk, rested=False)
            return retrieval.records_where(db, entries.documents_of(run_pk))

        records = await self.catalog.write(backlog)
        await self._preview(replace(each, status="pending", reason=None) for each in records)
        self.feeder.wake()

    def _hold_open(self) -> None:
        previewing = self.is_dry and not self._background[0].done()
        if previewing or not self.feeder.is_done:
            raise DontCloseSpider

    async def _await_stop(self) -> None:
        """Scrapy would let every queued request and item run its course."""
        engine = self.crawler.engine
        while not self.control.is_stopping:
            await asyncio.sleep(0.1)
        if not internals.is_closing(engine):
            self._closing = asyncio.create_task(engine.close_spider_async(reason="failed"))
        closing_pool = asyncio.create_task(asyncio.to_thread(self._pool.close))
        while True:
            self.control.interrupt()
            internals.flush_downloader(engine)
            internals.release_scraper(engine)
            await asyncio.sleep(0.05)
            await closing_pool

    async def _close(self, reason: str) -> None:
        await self.feeder.drain()
        for task in self._background:
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task
        self.finish(reason)
