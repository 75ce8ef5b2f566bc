"""How fast a run has lately gone, and whether OCR is what it waits for."""

from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import Any, NamedTuple, TypeVar

from extractors.tasks import ocr_page
from extractors.workers.pool import Pool

T = TypeVar("T")

_RATE_SECONDS = 600
_OCR_SECONDS = 60


class MeteredPool(Pool):
    """Knows how many pages await OCR."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._ocr: set[Future[Any]] = set()

    @property
    def workers(self) -> int:
        return self._pool.workers

    @property
    def is_busy_with_ocr(self) -> bool:
        return 2 * len(self._ocr) >= max(self.workers, 1)

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        future = self._pool.submit(function, *arguments)
        if function is ocr_page:
            self._ocr.add(future)
            future.add_done_callback(self._ocr.discard)
        return future

    def close(self) -> None:
        self._pool.close()


class _Sample(NamedTuple):
    seconds: float
    amounts: Mapping[str, int]
    waits_for_ocr: bool


class Pace:
    """Looks back only minutes, since a run of weeks says little about today."""

    def __init__(self) -> None:
        self._samples = deque([_Sample(0, {}, False)])

    def note(self, seconds: float, amounts: Mapping[str, int], *, waits_for_ocr: bool) -> None:
        """`amounts` are the totals so far, of `documents` and of whatever else is to have a rate."""
        self._samples.append(_Sample(seconds, amounts, waits_for_ocr))
        while self._samples[1].seconds <= seconds - _RATE_SECONDS:
            self._samples.popleft()

    def figures(self, documents_left: float) -> dict[str, Any]:
        first, last = self._samples[0], self._samples[-1]
        rates = {
            name: (amount - first.amounts.get(name, 0)) / (last.seconds - first.seconds)
            for name, amount in last.amounts.items()
        }
        lately = [each for each in self._samples if each.seconds > max(last.seconds - _OCR_SECONDS, 0)]
        return {
            "per_hour": {name: round(rate * 3600) for name, rate in rates.items()},
            "seconds_left": round(documents_left / rates["documents"]) if rates.get("documents") else None,
            "waits_for_ocr": 2 * sum(each.waits_for_ocr for each in lately) > len(lately),
        }
