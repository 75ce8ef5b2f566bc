"""The floor under AutoThrottle: every request waits here for its turn at its host.

The gap runs from one answer to the next request, so it holds at the server whatever the network does.
The catalog carries it, and any pause, to other processes.
"""

import asyncio
import logging
import math
import random
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager

from scrapy import Request
from scrapy.http import Headers
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings
from scrapy.utils.httpobj import urlparse_cached

from harvester.archive.db.catalog import Db
from harvester.archive.ledger import hosts
from harvester.crawling.http.failures import ConnectionFailed, HeldBackError
from harvester.crawling.http.headers import is_replay, retry_after
from harvester.crawling.http.host import Host, Visit
from harvester.crawling.http.politeness import Politeness
from harvester.crawling.services.catalog import CatalogAccess
from harvester.crawling.services.control import Control
from harvester.items import Postponed

logger = logging.getLogger(__name__)

REFUSALS = (429, 503)
_SILENCES_OF_A_DEAD_HOST = 10
_LONGEST_CLOSURE = 24 * 3600
_HOSTS_REMEMBERED = 5000
# So many 503s in a row are the host's, whatever was asked for.
_REFUSALS_OF_A_BUSY_HOST = 4
_MOST_SET_ASIDE = 8
_LONGEST_OUTAGE_PAUSE = 60
_BLOCK_CLOSURE = 3600
_BLOCKED = (
    "Likely causes: too many requests (raise DOWNLOAD_DELAY), a firewall that refuses any user agent with "
    '"harvest" in it, a ban on your network, or a need to sign in. Its keepers can let you in.'
)


class Gate:
    """With `meta["waits_alone"]`, a 503 holds up only that request, for `meta["own_pause"]` seconds."""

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
        self._hosts: dict[str, Host] = {}
        self._per_host = settings.getdict("DOWNLOAD_SLOTS")
        self._concurrency = settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        self._obeys_robots = settings.getbool("ROBOTSTXT_OBEY")
        self._jitter = settings.getfloat("DOWNLOAD_DELAY_JITTER")
        if not settings.getbool("RANDOMIZE_DOWNLOAD_DELAY", True):
            self._jitter = 0
        self.longest_pause = settings.getint("HARVESTER_MAX_PAUSE")
        self._delay = settings.getfloat("DOWNLOAD_DELAY")
        self._delay_is_chosen = (settings.getpriority("DOWNLOAD_DELAY") or 0) > SETTINGS_PRIORITIES["spider"]

    def refuse_if_closed(self, request: Request) -> None:
        if self._host(request).closed_until > time.monotonic():
            raise Postponed("The host is not to be asked now.")

    def is_busy(self, request: Request) -> bool:
        """Whether the host has a request that is about to be answered."""
        host = self._host(request)
        return host.visitors > host.set_aside

    async def set_crawl_delay(self, request: Request, seconds: float) -> None:
        host = self._host(request)
        host.crawl_delay = seconds
        if seconds > self.longest_pause:
            self._close(host, seconds, f"asks for a long pause, with a Crawl-delay of {seconds:,.0f} s")
        elif seconds:
            host.next_at = max(host.next_at, time.monotonic() + seconds)
        if self._catalog:
            await self._catalog.write(hosts.set_crawl_delay, host.name, seconds)

    def backoff(self, request: Request, failures: int) -> float:
        """Seconds to keep away after so many failures in a row."""
        pause = self._politeness_for(request).backoff * 2.0 ** min(failures - 1, 16)
        return min(pause * random.uniform(1, 1.5), self.longest_pause)

    async def note_block(self, request: Request, *, was_served: bool) -> None:
        """A host that has served us and then refuses everything may find us too fast."""
        host = self._host(request)
        self._close(host, _BLOCK_CLOSURE, "answers 403 Forbidden to every request", _BLOCKED)
        if self._catalog and was_served:
            await self._catalog.write(hosts.slow_down, host.name)

    @contextmanager
    def holding_documents(self, request: Request) -> Iterator[None]:
        """Meanwhile its downloads raise HeldBackError. If they waited here, no other request could pass."""
        host = self._host(request)
        host.hold = hold = asyncio.Event()
        try:
            yield
        finally:
            if host.hold is hold:
                host.hold = None
            hold.set()

    def pause_for_outage(self, request: Request) -> bool:
        """After a refused connection. False if the server has never answered, and so may not exist."""
        host, politeness, now = self._host(request), self._politeness_for(request), time.monotonic()
        if urlparse_cached(request)[:2] not in host.origins:
            return False
        if host.down_since is None:
            host.down_since = now
            logger.warning("%s has stopped taking connections. The crawl waits for it.", host.name)
        if now - host.down_since >= min(politeness.outage_patience, self.longest_pause):
            self._close(host, self.longest_pause, "has stopped taking connections")
        pause = min(max(politeness.backoff, (now - host.down_since) / 2), _LONGEST_OUTAGE_PAUSE)
        host.silences, host.next_at = 0, max(host.next_at, now + min(pause, self.longest_pause))
        return True

    @asynccontextmanager
    async def admit(self, request: Request) -> AsyncIterator[Visit]:
        """Send the request inside, and call `note_answer` as soon as the answer's headers are in."""
        host = self._host(request)
        async with host.visited_by(request) as visit:
            await self._take_turn(visit)
            try:
                yield visit
            except ConnectionFailed:
                if not visit.is_answered:
                    self._note_silence(host)
                raise
            finally:
                if not visit.is_answered:
                    await self._end_turn(visit, 0)

    async def note_answer(self, visit: Visit, status: int, headers: Headers) -> None:
        visit.is_answered, visit.host.silences, visit.host.down_since = True, 0, None
        visit.host.origins.add(urlparse_cached(visit.request)[:2])
        await self._end_turn(visit, self._pause(visit.host, visit.request, status, headers))

    def set_aside(self, visit: Visit) -> bool:
        """Count a slow download no longer among the host's connections. False if that cannot be done."""
        if visit.is_set_aside or visit.host.set_aside >= _MOST_SET_ASIDE:
            return False
        visit.set_aside()
        return True

    async def _take_turn(self, visit: Visit) -> None:
        """Sets the gap to leave afterwards. If there is one, the host's lock is held until then."""
        host, request = visit.host, visit.request
        # Or a Crawl-delay that has been mended could never be read.
        is_bound = self._obeys_robots and not request.meta.get("reads_robots")
        longest = math.inf if is_bound else hosts.CRAWL_DELAY_FOR_ROBOTS
        await host.turn.acquire()
        try:
            delay = self._least_gap(host, request) * (1 + self._jitter * random.random())
            self.refuse_if_closed(request)
            _refuse_if_held(visit)
            while (wait := host.next_at - time.monotonic()) > 0 or (
                wait := await self._shared_wait(host, delay, longest)
            ):
                if wait > self.longest_pause:
                    self._close(host, wait, "asks for a long pause")
                self.refuse_if_closed(request)
                await asyncio.sleep(wait)
                _refuse_if_held(visit)
            self.refuse_if_closed(request)
            visit.delay = delay * host.slowdown
            visit.gap = max(visit.delay, min(host.crawl_delay, longest))
        finally:
            if not visit.gap:
                host.turn.release()

    async def _shared_wait(self, host: Host, delay: float, longest_crawl_delay: float) -> float:
        """Seconds until other processes let us go. With no gap to keep, a look each second is enough."""
        is_fresh = time.monotonic() - host.looked_up_at < 1
        if self._catalog is None or (is_fresh and not delay and not host.crawl_delay):
            return 0
        turn = await self._catalog.write(
            hosts.take_turn, host.name, delay, longest_crawl_delay=longest_crawl_delay
        )
        host.crawl_delay = max(host.crawl_delay, turn.crawl_delay)
        if turn.slowdown > host.slowdown and delay:
            logger.info(
                "%s has blocked us lately, so its delay is %.0f times as long.", host.name, turn.slowdown
            )
        host.slowdown = turn.slowdown
        if turn.closed_for:
            self._close(host, turn.closed_for, "has asked for a long pause")
        elif not turn.wait:
            host.looked_up_at = time.monotonic()
        # An answer to an earlier request may have brought a pause meanwhile.
        return max(turn.wait, host.next_at - time.monotonic(), 0)

    async def _end_turn(self, visit: Visit, pause: float) -> None:
        host, gap = visit.host, visit.gap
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
            gap_left = max(ended_at + visit.delay - time.monotonic(), 0)
            hosts.end_turn(db, host.name, gap_left, pause=pause, close_for=close_for)

        try:
            if self._catalog and (gap or pause or close_for):
                await self._catalog.write(tell_others)
        finally:
            if gap:
                host.turn.release()

    def _pause(self, host: Host, request: Request, status: int, headers: Headers) -> float:
        if status not in REFUSALS or is_replay(headers):
            host.refusals = 0
            return 0
        host.refusals += 1
        least = self._politeness_for(request).rate_limit_pause if status == 429 else 0
        pause = retry_after(headers) or max(least, self.backoff(request, min(host.refusals, 6)))
        waits_alone = request.meta.get("waits_alone") and host.refusals < _REFUSALS_OF_A_BUSY_HOST
        if waits_alone and status == 503 and pause <= self.longest_pause:
            request.meta["own_pause"] = pause
            return 0
        return pause

    def _note_silence(self, host: Host) -> None:
        if not self._control.is_stopping:
            host.silences += 1
        if host.silences >= _SILENCES_OF_A_DEAD_HOST:
            host.silences = 0
            self._close(host, self.longest_pause, "does not answer")

    def _close(self, host: Host, seconds: float, why: str, advice: str = "") -> None:
        host.closed_until = time.monotonic() + min(seconds, _LONGEST_CLOSURE)
        self._control.alarm(f"{host.name} {why}, so its documents are left for a later run. {advice}".strip())

    def _least_gap(self, host: Host, request: Request) -> float:
        usual = (
            self._delay if self._delay_is_chosen else max(self._delay, self._politeness_for(request).delay)
        )
        return float(self._per_host.get(host.name, {}).get("delay", usual))

    def _host(self, request: Request) -> Host:
        name = urlparse_cached(request).hostname or ""
        if name not in self._hosts:
            if len(self._hosts) >= _HOSTS_REMEMBERED:
                self._forget_idle_hosts()
            connections = self._per_host.get(name, {}).get("concurrency", self._concurrency)
            self._hosts[name] = Host(name, asyncio.Semaphore(connections))
        return self._hosts[name]

    def _forget_idle_hosts(self) -> None:
        now = time.monotonic()
        self._hosts = {
            name: host
            for name, host in self._hosts.items()
            if host.visitors or max(host.next_at, host.closed_until) > now
        }


def _refuse_if_held(visit: Visit) -> None:
    if visit.host.hold and "partial_file" in visit.request.meta:
        raise HeldBackError(visit.host.hold)
