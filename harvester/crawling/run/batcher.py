"""Lets calls that are made at nearly the same time share one trip to a thread or a worker process."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

from harvester.errors import HarvesterError

Load = TypeVar("Load")
Result = TypeVar("Result")

_BOARDING_SECONDS = 0.05
_MOST_ABOARD = 32


class Convoy(Generic[Load, Result]):
    """For a small document, the trip costs more than the work. `trip` gives one result for each load.

    If a load may have made a shared trip fail, all go again one by one, and only the culprit gets the error.
    """

    def __init__(self, trip: Callable[[Sequence[Load]], Awaitable[Sequence[Result]]]) -> None:
        self._trip = trip
        self._boarding: tuple[list[Load], asyncio.Task[Sequence[Result]]] | None = None

    async def send(self, load: Load) -> Result:
        if self._boarding is None or len(self._boarding[0]) >= _MOST_ABOARD:
            loads: list[Load] = []
            self._boarding = loads, asyncio.create_task(self._depart(loads))
        loads, journey = self._boarding
        seat = len(loads)
        loads.append(load)
        try:
            return (await asyncio.shield(journey))[seat]
        except Exception as error:
            if len(loads) == 1 or isinstance(error, HarvesterError):
                raise
        return (await self._trip([load]))[0]

    async def _depart(self, loads: list[Load]) -> Sequence[Result]:
        await asyncio.sleep(_BOARDING_SECONDS)
        if self._boarding and self._boarding[0] is loads:
            self._boarding = None
        return await self._trip(loads)
