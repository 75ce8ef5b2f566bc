"""One crawl, from its row in the catalog to its exit status; and the services that all its parts share."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, Concatenate, ParamSpec, TypeVar

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider, NotConfigured
from scrapy.spiderloader import get_spider_loader

from extractors.errors import InputError
from extractors.workers.pool import Pool
from harvester.archive import Archive
from harvester.archive.db import locations
from harvester.archive.db.catalog import Db
from harvester.archive.ledger import entries, runs
from harvester.archive.records import retrieval
from harvester.crawling.frontier import incoming
from harvester.crawling.frontier.feeder import Feeder
from harvester.crawling.http.gate import Gate
from harvester.crawling.run import internals
from harvester.crawling.run.pace import MeteredPool
from harvester.crawling.run.progress import Progress
from harvester.crawling.source import Source
from harvester.crawling.spider import HarvestSpider
from harvester.errors import Exit, HarvesterError, StorageError, as_harvester_error
from harvester.items import Postponed
from harvester.records import Record

logger = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

_ALARMS_REMEMBERED = 1000


class Run:
    def __init__(self, spider: HarvestSpider, archive: Archive, pool: Pool, resources: ExitStack) -> None:
        """`resources` is closed when the run ends."""
        self.spider = spider
        self.crawler = spider.crawler
        self.archive = archive
        self.pool = MeteredPool(pool)
        self.config = archive.config
        self.limits = self.config.limits
        self.max_attempts: int = self.config["HARVESTER_MAX_ATTEMPTS"]
        self.scope = spider.scope()
        self.is_dry: bool = spider.options["dry_run"]
        self.watches = bool(spider.options.get("watch")) and not self.is_dry
        # Its row in the catalog; a dry run has none.
        self.pk = 0
        self.error: HarvesterError | None = None
        self.exit_status: Exit | None = None
        self.gate = Gate(self)
        self.feeder = Feeder(self)
        self.progress = Progress(self)
        self._resources = resources
        self._writer = resources.enter_context(ThreadPoolExecutor(1, "catalog"))
        self._alarms: dict[str, None] = {}
        self._opened = self._stopped = False
        self._interruptible: set[asyncio.Timeout] = set()
        self._background: list[asyncio.Task[None]] = []
        self.crawler.signals.connect(self._open, signals.spider_opened)
        self.crawler.signals.connect(self._hold_open, signals.spider_idle)
        self.crawler.signals.connect(self._close, signals.spider_closed)

    @staticmethod
    def of(crawler: Crawler) -> "Run":
        if not isinstance(crawler.spider, HarvestSpider):
            raise NotConfigured
        return crawler.spider.run

    def begin(self, arguments: Mapping[str, Any], job: str | None, code_version: str) -> None:
        if self.is_dry:
            return
        with self.archive.catalog.write() as db:
            # The archive may have been moved while this run waited for its turn.
            locations.refuse_split(self.config)
            runs.bury_dead(db)
            incoming.clear_leftovers(db, self.archive)
            self.pk = runs.begin(db, self.spider.name, self.scope, dict(arguments), job, code_version)
            # Before the commit, or another run could take this one for dead.
            self._resources.enter_context(self.archive.catalog.hold_run_lock(self.pk))
            self.spider.enlist(db, self.pk, rested=False)

    def source(self, name: str) -> Source:
        return self.spider.source if name == self.spider.name else self.sources.get(name) or Source()

    async def read(self, query: Callable[Concatenate[Db, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Call an archive function, off the event loop."""

        def in_transaction() -> T:
            with self.archive.catalog.read() as db:
                return query(db, *args, **kwargs)

        return await asyncio.to_thread(in_transaction)

    async def write(self, change: Callable[Concatenate[Db, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """The same, as one transaction. A dry run's is rolled back."""

        def in_transaction() -> T:
            with self.archive.catalog.write() as db:
                result = change(db, *args, **kwargs)
                if self.is_dry:
                    db.rollback()
                return result

        try:
            return await asyncio.wrap_future(self._writer.submit(in_transaction))
        except StorageError as error:
            self.abort(error)
            raise

    async def in_worker(self, function: Callable[..., T], *arguments: Any) -> T:
        """Call a module-level function of `extractors` in a worker process."""
        return await asyncio.wrap_future(self.pool.submit(function, *arguments))

    async def preview(self, records: Iterable[Record]) -> None:
        """A dry run's output."""
        for record in records:
            if self.progress.note_previewed(record.id) and not self.is_stopping:
                await internals.send_through_pipelines(self.crawler.engine, record.as_dict(pages=False))
        await asyncio.sleep(0)

    def alarm(self, message: str) -> None:
        if message not in self._alarms:
            logger.error(message)
            self.progress.note_alarm(message)
            self._alarms[message] = None
            if len(self._alarms) > _ALARMS_REMEMBERED:
                del self._alarms[next(iter(self._alarms))]

    def abort(self, error: Exception) -> None:
        """End the run, for a fault that is no document's."""
        if self.error is None and not (self.is_stopping and isinstance(error, Postponed)):
            if not isinstance(error, HarvesterError | InputError | OSError):
                logger.error("The run cannot go on.", exc_info=error)
            self.error = as_harvester_error(error)

    @property
    def is_stopping(self) -> bool:
        return self.error is not None or (self._opened and internals.is_closing(self.crawler.engine))

    def refuse_if_stopping(self) -> None:
        if self.is_stopping:
            raise Postponed("The run was stopped.")

    @asynccontextmanager
    async def until_stopped(self) -> AsyncIterator[None]:
        """Cuts short what is awaited inside, with Postponed, when the run is stopped."""
        self.refuse_if_stopping()
        try:
            async with asyncio.timeout(None) as scope:
                self._interruptible.add(scope)
                try:
                    yield
                finally:
                    self._interruptible.discard(scope)
        except TimeoutError:
            self.refuse_if_stopping()
            raise

    async def sleep(self, seconds: float) -> None:
        async with self.until_stopped():
            await asyncio.sleep(seconds)

    def finish(self, reason: str) -> Exit:
        """Record how the run ended, and let go of all that it holds. `reason` is Scrapy's."""
        if self.exit_status is None:
            self._stopped = reason == "shutdown"
            self.pool.close()
            try:
                with self._resources:
                    self._writer.submit(self._write_end).result()
            except (HarvesterError, OSError) as error:
                self.error = self.error or as_harvester_error(error)
            self.exit_status = self._status()
            self.progress.sum_up()
        return self.exit_status

    def _write_end(self) -> None:
        if self.is_dry:
            return
        if self.error:
            self.progress.note_alarm(str(self.error))
        with self.archive.catalog.write() as db:
            self.progress.report(db, self.progress.count(db))
            state: runs.State = "failed" if self.error else "stopped" if self._stopped else "finished"
            runs.end(db, self.pk, state, self._status())

    def _status(self) -> Exit:
        if self.error:
            return self.error.exit_status
        # Being stopped is the only way for a watching run to end.
        if self._stopped and not self.watches:
            return Exit.COULD_NOT_RUN
        return Exit.NEEDS_ATTENTION if self.progress.needs_attention else Exit.OK

    @cached_property
    def sources(self) -> dict[str, Source]:
        loader = get_spider_loader(self.crawler.settings)
        return {name: getattr(loader.load(name), "source", Source()) for name in loader.list()}

    async def _open(self) -> None:
        self._opened = True
        for work in (self._preview_backlog() if self.is_dry else self.progress.follow(), self._await_stop()):
            self._start(work)
        self._start(self.feeder.feed())

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        async def guarded() -> None:
            try:
                await work
            except Exception as error:
                self.abort(error)

        self._background.append(asyncio.create_task(guarded()))

    async def _preview_backlog(self) -> None:
        def rehearse(db: Db) -> list[Record]:
            run_pk = runs.begin(db, self.spider.name, self.scope, {}, None, "")
            self.spider.enlist(db, run_pk, rested=False)
            return retrieval.records_where(db, entries.documents_of(run_pk))

        await self.preview(
            replace(each, status="pending", reason=None) for each in await self.write(rehearse)
        )
        self.feeder.wake()

    def _hold_open(self) -> None:
        previewing = self.is_dry and not self._background[0].done()
        if previewing or not self.feeder.is_done:
            raise DontCloseSpider

    async def _await_stop(self) -> None:
        """Scrapy would let every queued request and item run its course."""
        engine = self.crawler.engine
        while not self.is_stopping:
            await asyncio.sleep(0.1)
        if not internals.is_closing(engine):
            self._closing = asyncio.create_task(engine.close_spider_async(reason="failed"))
        closing_pool = asyncio.create_task(asyncio.to_thread(self.pool.close))
        while True:
            while self._interruptible:
                self._interruptible.pop().reschedule(0)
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
