"""What one process knows about a host, and about each request that is at its gate."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from scrapy import Request


@dataclass(slots=True)
class Host:
    name: str
    connections: asyncio.Semaphore
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    # Its requests, and how many of them are so slow that they do not count among the connections.
    visitors: int = 0
    set_aside: int = 0
    crawl_delay: float = 0
    slowdown: float = 1
    # The schemes and ports at which it has answered.
    origins: set[tuple[str, ...]] = field(default_factory=set)
    # By the monotonic clock.
    next_at: float = 0
    closed_until: float = 0
    looked_up_at: float = float("-inf")
    down_since: float | None = None
    # While there is one, no document is asked for.
    hold: asyncio.Event | None = None
    # Each counts only an unbroken series.
    refusals: int = 0
    silences: int = 0

    @asynccontextmanager
    async def visited_by(self, request: Request) -> AsyncIterator["Visit"]:
        """Waits for one of the host's connections."""
        visit = Visit(self, request)
        self.visitors += 1
        try:
            await self.connections.acquire()
            try:
                yield visit
            finally:
                if visit.is_set_aside:
                    self.set_aside -= 1
                else:
                    self.connections.release()
        finally:
            self.visitors -= 1


@dataclass(slots=True)
class Visit:
    host: Host
    request: Request
    # Seconds to leave after the answer: by our own settings, and with the host's Crawl-delay.
    delay: float = 0
    gap: float = 0
    is_answered: bool = False
    is_set_aside: bool = False

    def set_aside(self) -> None:
        self.is_set_aside = True
        self.host.set_aside += 1
        self.host.connections.release()
