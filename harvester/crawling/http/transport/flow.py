"""Tells a download that drips from one that is only large, and a run that waits for nothing else."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# In bytes a second. A link that carries 100 MB an hour is some thirty times as fast.
_DRIP = 1000
# A run has stalled after this many times DOWNLOAD_TIMEOUT.
_STALL = 10


class Flow:
    def __init__(self, timeout: float) -> None:
        self._period = timeout or float("inf")
        self._bodies = 0
        self._advanced_at = time.monotonic()

    @property
    def stalled_seconds(self) -> int:
        """For how long bodies have dripped while none has ended, once that is too long; else 0."""
        seconds = time.monotonic() - self._advanced_at
        return round(seconds) if self._bodies and seconds > _STALL * self._period else 0

    @contextmanager
    def watching(self, drips: Callable[[], None]) -> Iterator[Callable[[int], None]]:
        """Tell what this gives each chunk's size. `drips` is called after a period of too little."""
        self._advanced_at = since = time.monotonic()
        received = 0

        def note(size: int) -> None:
            nonlocal since, received
            received += size
            if (now := time.monotonic()) - since >= self._period:
                if received < _DRIP * (now - since):
                    drips()
                else:
                    self._advanced_at = now
                since, received = now, 0

        self._bodies += 1
        try:
            yield note
        finally:
            self._bodies -= 1
            self._advanced_at = time.monotonic()
