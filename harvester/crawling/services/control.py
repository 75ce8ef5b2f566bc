"""How any part of a run tells a person, ends the run, or learns that it is ending."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from scrapy.core.engine import ExecutionEngine

from extractors.errors import InputError
from harvester.crawling.services import internals
from harvester.errors import HarvesterError, as_harvester_error
from harvester.items import Postponed

logger = logging.getLogger(__name__)

_ALARMS_REMEMBERED = 1000


class Control:
    def __init__(self) -> None:
        self.error: HarvesterError | None = None
        # A run sets these: the engine whose shutdown is a stop, and who else hears of alarms.
        self.engine: ExecutionEngine | None = None
        self.on_alarm: Callable[[str], None] = lambda message: None
        self._alarms: dict[str, None] = {}
        self._interruptible: set[asyncio.Timeout] = set()

    def alarm(self, message: str) -> None:
        if message not in self._alarms:
            logger.error(message)
            self.on_alarm(message)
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
        return self.error is not None or (self.engine is not None and internals.is_closing(self.engine))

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

    def interrupt(self) -> None:
        while self._interruptible:
            self._interruptible.pop().reschedule(0)
