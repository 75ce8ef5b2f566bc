"""Counts over the whole archive, which must never keep a page waiting."""

import math
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from harvester.archive.db.catalog import Catalog, Db

T = TypeVar("T")

_QUICK_SECONDS = 0.025
# A slow count rests this many times as long as it took.
_REST = 30


@dataclass(slots=True)
class _Tally:
    value: Any
    seconds: float
    made_at: float
    renewal: Future[None] | None = None


class Tallies:
    """A quick count is made afresh each time. A slow one shows its last value while it is made again."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._known: dict[Callable[[Db], Any], _Tally] = {}
        self._counter = ThreadPoolExecutor(1, "tallies")

    def __call__(self, count: Callable[[Db], T]) -> T:
        tally = self._known.get(count)
        if tally is None or tally.seconds < _QUICK_SECONDS:
            self._make(count)
        elif time.monotonic() - tally.made_at > _REST * tally.seconds and (
            tally.renewal is None or tally.renewal.done()
        ):
            tally.renewal = self._counter.submit(self._make, count)
        return cast(T, self._known[count].value)

    def prepare(self, *counts: Callable[[Db], Any]) -> None:
        for count in counts:
            self._counter.submit(self._make, count)

    def outdate(self, *at_once: Callable[[Db], Any]) -> None:
        """After a change. The counts named must never be seen to lag behind it."""
        for count in at_once:
            self._make(count)
        for tally in list(self._known.values()):
            tally.made_at = -math.inf

    def close(self) -> None:
        self._counter.shutdown(cancel_futures=True)

    def _make(self, count: Callable[[Db], Any]) -> None:
        began = time.monotonic()
        with self._catalog.read() as db:
            value = count(db)
        ended = time.monotonic()
        self._known[count] = _Tally(value, ended - began, ended)
