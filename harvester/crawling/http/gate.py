"""The floor under AutoThrottle: every request waits here for its turn at its host.

The gap runs from one answer to the next request, so it holds at the server whatever the network does.
The catalog carries it, and any pause, to other processes.
"""

import asyncio
import logging
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from scrapy import Request
from scrapy.http import Headers
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings
from scrapy.utils.httpobj import urlparse_cached

from harvester.archive.db.catalog import Db
from harvester.archive.ledger import hosts
from harvester.crawling.http.headers import is_replay, retry_after
from harvester.crawling.http.politeness import Politeness
from harvester.crawling.services.catalog import CatalogAccess
from harvester.crawling.services.control import Control
from harvester.items import Postponed

logger = logging.getLogger(__name__)

REFUSALS = (429, 503)
_SILENCES_OF_A_DEAD_HOST = 10
_LONGEST_CLOSURE = 24 * 3600
_HOSTS_REMEMBERED = 5000

Answered = Callable[[int, Headers], Awaitable[None]]


@dataclass(slots=True)
class _Host:
    name: str
    connections: asyncio.Semaphore
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    visitors: int = 0
    crawl_delay: float = 0
    # By the monotonic clock.
    next_at: float = 0
    closed_until: float = 0
    looked_up_at: float = float("-inf")
    # Each counts only an unbroken series.
    refusals: int = 0
    silences: int = 0


class Gate:
    def __init__(
        self,
        settings: BaseSettings,
        control: Control,
        politeness_for: Callable[[Request], Politeness],
        catalog: CatalogAccess | None,
    ) -> None:
        self._control = control
        self._politeness_for = politeness_for
        self._catalog = catalog
        self._hosts: dict[str, _Host] = {}
        self._per_host = settings.getdict("DOWNLOAD_SLOTS")
        self._concurrency = settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        self._jitter = settings.getfloat("DOWNLOAD_DELAY_JITTER")
        if not settings.getbool("RANDOMIZE_DOWNLOAD_DELAY", True):
            self._jitter = 0
        self.longest_pause = settings.getint("HARVESTER_MAX_PAUSE")
        self._delay = settings.getfloat("DOWNLOAD_DELAY")
        self._delay_is_chosen = (settings.getpriority("DOWNLOAD_DELAY") or 0) > SETTINGS_PRIORITIES["spider"]

    def refuse_if_closed(self, request: Request) -> None:
        if self._host(request).closed_until > time.monotonic():
            raise Postponed("The host is not to be asked now.")

    async def set_crawl_delay(self, request: Request, seconds: float) -> None:
        host = self._host(request)
        host.crawl_delay = seconds
        if seconds:
            host.next_at = max(host.next_at, time.monotonic() + seconds)
        if self._catalog:
            await self._catalog.write(hosts.set_crawl_delay, host.name, seconds)

    def backoff(self, request: Request, failures: int) -> float:
        """Seconds to keep away after so many failures in a row."""
        pause = self._politeness_for(request).backoff * 2.0 ** min(failures - 1, 16)
        return min(pause * random.uniform(1, 1.5), self.longest_pause)

    @asynccontextmanager
    async def admit(self, request: Request) -> AsyncIterator[Answered]:
        """Send the request inside, and call what this gives as soon as the answer's headers are in."""
        host = self._host(request)
        host.visitors += 1
        try:
            async with host.connections:
                gap = await self._take_turn(host, request)
                heard = False

                async def answered(status: int, headers: Headers) -> None:
                    nonlocal heard
                    heard, host.silences = True, 0
                    await self._end_turn(host, gap, self._pause(host, request, status, headers))

                try:
                    yield answered
                finally:
                    if not heard:
                        self._note_silence(host)
                        await self._end_turn(host, gap, 0)
        finally:
            host.visitors -= 1

    async def _take_turn(self, host: _Host, request: Request) -> float:
        """Gives the gap to leave afterwards. If there is one, the host's lock is held until then."""
        await host.turn.acquire()
        gap = 0.0
        try:
            delay = self._least_gap(host, request) * (1 + self._jitter * random.random())
            while (wait := host.next_at - time.monotonic()) > 0 or (
                wait := await self._shared_wait(host, delay)
            ):
                if wait > self.longest_pause:
                    self._close(host, wait, "asks for a long pause")
                self.refuse_if_closed(request)
                await asyncio.sleep(wait)
            self.refuse_if_closed(request)
            gap = max(delay, host.crawl_delay)
            return gap
        finally:
            if not gap:
                host.turn.release()

    async def _shared_wait(self, host: _Host, delay: float) -> float:
        """Seconds until other processes let us go. With no gap to keep, a look each second is enough."""
        is_fresh = time.monotonic() - host.looked_up_at < 1
        if self._catalog is None or (is_fresh and not delay and not host.crawl_delay):
            return 0
        turn = await self._catalog.write(hosts.take_turn, host.name, delay)
        host.crawl_delay = max(host.crawl_delay, turn.crawl_delay)
        if turn.closed_for:
            self._close(host, turn.closed_for, "has asked for a long pause")
        elif not turn.wait:
            host.looked_up_at = time.monotonic()
        # An answer to an earlier request may have brought a pause meanwhile.
        return max(turn.wait, host.next_at - time.monotonic(), 0)

    async def _end_turn(self, host: _Host, gap: float, pause: float) -> None:
        close_for = min(pause, _LONGEST_CLOSURE) if pause > self.longest_pause else 0
        if close_for:
            self._close(host, close_for, "asks for a long pause")
            pause = 0
        elif pause:
            logger.info("%s is busy, and is left alone for %.0f s.", host.name, pause)
        ended_at = time.monotonic()
        host.next_at = max(host.next_at, ended_at + max(gap, pause))

        def tell_others(db: Db) -> None:
            # The wait for a busy catalog is part of the gap, or one host's work would slow down all others.
            gap_left = max(ended_at + gap - time.monotonic(), 0)
            hosts.end_turn(db, host.name, gap_left, pause=pause, close_for=close_for)

        try:
            if self._catalog and (gap or pause or close_for):
                await self._catalog.write(tell_others)
        finally:
            if gap:
                host.turn.release()

    def _pause(self, host: _Host, request: Request, status: int, headers: Headers) -> float:
        if status not in REFUSALS or is_replay(headers):
            host.refusals = 0
            return 0
        host.refusals += 1
        least = self._politeness_for(request).rate_limit_pause if status == 429 else 0
        return retry_after(headers) or max(least, self.backoff(request, min(host.refusals, 6)))

    def _note_silence(self, host: _Host) -> None:
        if not self._control.is_stopping:
            host.silences += 1
        if host.silences >= _SILENCES_OF_A_DEAD_HOST:
            host.silences = 0
            self._close(host, self.longest_pause, "does not answer")

    def _close(self, host: _Host, seconds: float, why: str) -> None:
        host.closed_until = time.monotonic() + seconds
        self._control.alarm(f"{host.name} {why}, so its documents are left for a later run.")

    def _least_gap(self, host: _Host, request: Request) -> float:
        usual = (
            self._delay if self._delay_is_chosen else max(self._delay, self._politeness_for(request).delay)
        )
        return float(self._per_host.get(host.name, {}).get("delay", usual))

    def _host(self, request: Request) -> _Host:
        name = urlparse_cached(request).hostname or ""
        if name not in self._hosts:
            if len(self._hosts) >= _HOSTS_REMEMBERED:
                self._forget_idle_hosts()
            connections = self._per_host.get(name, {}).get("concurrency", self._concurrency)
            self._hosts[name] = _Host(name, asyncio.Semaphore(connections))
        return self._hosts[name]

    def _forget_idle_hosts(self) -> None:
        now = time.monotonic()
        self._hosts = {
            name: host
            for name, host in self._hosts.items()
            if host.visitors or max(host.next_at, host.closed_until) > now
        }
