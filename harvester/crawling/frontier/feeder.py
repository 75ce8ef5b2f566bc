"""Takes entries from the ledger to the pipelines: fairly across hosts, and only as fast as they drain."""

import asyncio
import time
from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress

from scrapy.crawler import Crawler

from harvester.archive.db.catalog import Db
from harvester.archive.ledger import entries, runs
from harvester.archive.recording import Recording
from harvester.config import Config
from harvester.crawling import incoming
from harvester.crawling.services import internals
from harvester.crawling.services.catalog import CatalogAccess
from harvester.crawling.services.control import Control
from harvester.items import Entry, Failed, Job

# Claims are made in rounds, so that one transaction serves many small documents.
_ROUND_SECONDS = 0.05
# A lane holds this many claims, and as many more as it has lately finished: a slow host ties up few.
_LANE_ROOM = 2
_LATELY_SECONDS = 0.25
# How often to look for what other processes have queued, finished or dropped.
_LOOK_AROUND_SECONDS = 1.0


class Feeder:
    def __init__(
        self,
        run_pk: int,
        crawler: Crawler,
        control: Control,
        catalog: CatalogAccess,
        config: Config,
        *,
        limit: int | None,
        refill: Callable[[Db], None] | None,
    ) -> None:
        """A run that goes on until it is stopped gives `refill`, which puts new work on its list."""
        self._run_pk = run_pk
        self._crawler = crawler
        self._control = control
        self._catalog = catalog
        self._folder = config.archive.absolute()
        self._max_attempts: int = config["HARVESTER_MAX_ATTEMPTS"]
        self._refill = refill
        self._fetches = limit != 0
        self._allowance = float("inf") if limit is None else limit
        # Listings get the rest of the downloader.
        self._most_fetching = max(crawler.settings.getint("CONCURRENT_REQUESTS") * 3 // 4, 1)
        self._most_fetched = 8 * config.workers + 144
        # With the document that each is for.
        self._jobs: dict[asyncio.Task[None], int] = {}
        self._fetching: dict[int, str] = {}
        self._lately: deque[tuple[float, str]] = deque()
        self._last_lane: str | None = None
        self._look_around_at = self._refill_at = 0.0
        self._woken = asyncio.Event()
        self._drained = False

    @property
    def is_done(self) -> bool:
        return self._drained and not (self._refill and self._allowance)

    @property
    def is_held_back(self) -> bool:
        """Downloads wait because reading cannot keep up."""
        return len(self._jobs) - len(self._fetching) >= self._most_fetched

    @property
    def waits_for_reading(self) -> bool:
        return self.is_held_back or bool(self._jobs and not self._fetching)

    @property
    def most_left(self) -> float:
        """How many more documents `limit` lets the run finish."""
        return self._allowance + len(self._jobs)

    @property
    def has_reached_limit(self) -> bool:
        return self._fetches and not self._allowance

    def wake(self) -> None:
        self._drained = False
        self._woken.set()

    def note_fetched(self, entry: Entry) -> None:
        if self._fetching.pop(entry.pk, None) is not None:
            self._lately.append((time.monotonic(), entry.lane))
            self.wake()

    def task_of(self, job: Job) -> "asyncio.Task[None]":
        """It ends when the job has left the pipelines."""
        return next(task for task in self._earlier_jobs(job.entry) if not task.done())

    async def feed(self) -> None:
        while not self._control.is_stopping:
            self._woken.clear()
            has_open_tasks = await self._round() if self._allowance else False
            self._drained = not (has_open_tasks or self._jobs or self._woken.is_set())
            if self._drained:
                internals.look_for_idleness(self._crawler.engine)
            await asyncio.sleep(_ROUND_SECONDS)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._woken.wait(), _LOOK_AROUND_SECONDS)

    async def drain(self) -> None:
        await asyncio.gather(*self._jobs)

    async def _round(self) -> bool:
        most = int(min(self._most_fetching - len(self._fetching), self._allowance))
        if most <= 0 or self.is_held_back:
            return True
        # Counted from the last download, or a quick host would start slowly after each wait for reading.
        while self._lately and self._lately[0][0] < self._lately[-1][0] - _LATELY_SECONDS:
            self._lately.popleft()
        extra_room = Counter(lane for _, lane in self._lately)
        extra_room.subtract(self._fetching.values())
        claimed, has_open_tasks = await self._catalog.write(self._claim, extra_room, most)
        if self._control.is_stopping:
            return False
        for entry in claimed:
            self._allowance -= 1
            self._fetching[entry.pk] = entry.lane
            job = Job(entry, incoming.folder_for(self._folder, entry))
            task = asyncio.create_task(self._process(job, self._earlier_jobs(entry)))
            self._jobs[task] = entry.document_pk
            task.add_done_callback(self._forget)
        return has_open_tasks

    def _claim(self, db: Db, extra_room: Counter[str], most: int) -> tuple[list[Entry], bool]:
        if time.monotonic() >= self._look_around_at:
            runs.bury_dead(db)
            self._look_around_at = time.monotonic() + _LOOK_AROUND_SECONDS
        if self._refill and (began := time.monotonic()) >= self._refill_at:
            self._refill(db)
            # With a long backlog this is slow, and is then done seldom.
            self._refill_at = began + max(_LOOK_AROUND_SECONDS, 100 * (time.monotonic() - began))
        lanes = entries.open_lanes(db, self._run_pk, self._last_lane)
        claimed = entries.claim(db, self._run_pk, lanes, lambda lane: _LANE_ROOM + extra_room[lane], most)
        if lanes:
            # The next round starts just after the last lane that this one served, or looked at.
            self._last_lane = claimed[-1].lane if len(claimed) == most else lanes[-1]
        return claimed, bool(lanes)

    def _earlier_jobs(self, entry: Entry) -> "list[asyncio.Task[None]]":
        """A document's jobs take turns: captures are numbered in order, and a repeat uses the same files."""
        return [task for task, pk in self._jobs.items() if pk == entry.document_pk]

    async def _process(self, job: Job, after: "list[asyncio.Task[None]]") -> None:
        engine = self._crawler.engine
        try:
            if after:
                await asyncio.wait(after)
            self._control.refuse_if_stopping()
            await internals.send_through_pipelines(engine, job)
            if job.outcome is None and not self._control.is_stopping:
                await self._record_loss(job)
            for member in job.records[1:]:
                await internals.send_through_pipelines(engine, member)
        except Exception as error:
            self._control.abort(error)
        finally:
            self.note_fetched(job.entry)
            internals.release_scraper(engine)

    async def _record_loss(self, job: Job) -> None:
        """The record stage was not reached, or could not write what it had."""
        job.capture, job.verdict = None, job.verdict or Failed("It could not be recorded. The log says why.")
        await self._catalog.write(Recording(job, self._max_attempts).commit, self._run_pk)

    def _forget(self, task: "asyncio.Task[None]") -> None:
        del self._jobs[task]
        self.wake()
