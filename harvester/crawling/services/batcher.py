"""Lets calls that are made at nearly the same time share one trip to a thread or a worker process."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

from harvester.errors import HarvesterError

Item = TypeVar("Item")
Result = TypeVar("Result")

_GATHERING_SECONDS = 0.05
_STEADY_GROWTH = 3
_LARGEST_BATCH = 32


class Batcher(Generic[Item, Result]):
    """For a small document, the trip costs more than the work. `process` gives one result for each item.

    If an item may have made a batch fail, all go again one by one, and only the culprit gets the error.
    """

    def __init__(self, process: Callable[[Sequence[Item]], Awaitable[Sequence[Result]]]) -> None:
        self._process = process
        self._open: tuple[list[Item], asyncio.Task[Sequence[Result]]] | None = None

    async def send(self, item: Item) -> Result:
        if self._open is None or len(self._open[0]) >= _LARGEST_BATCH:
            batch: list[Item] = []
            self._open = batch, asyncio.create_task(self._process_soon(batch))
        batch, results = self._open
        index = len(batch)
        batch.append(item)
        try:
            return (await asyncio.shield(results))[index]
        except Exception as error:
            if len(batch) == 1 or isinstance(error, HarvesterError):
                raise
        return (await self._process([item]))[0]

    async def _process_soon(self, batch: list[Item]) -> Sequence[Result]:
        # In a steady stream of items, the batch waits until it is full.
        while True:
            before = len(batch)
            await asyncio.sleep(_GATHERING_SECONDS)
            if len(batch) - before < _STEADY_GROWTH or len(batch) >= _LARGEST_BATCH:
                break
        if self._open and self._open[0] is batch:
            self._open = None
        return await self._process(batch)
