"""Worker processes in which a parser that hangs, crashes or swells costs one task and nothing else.

The standard library's pool breaks as a whole when one worker dies, and has no time limit. Pebble has one,
but none on memory; it is LGPL, and its workers import the parent's main module again, and so Scrapy.
"""

import pickle
import select
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from queue import SimpleQueue
from typing import Any, Protocol, Self, TypeVar

from extractors.errors import WorkerError
from extractors.options import MIB, Limits
from extractors.workers.processes import describe_exit, resident_bytes, take_process

T = TypeVar("T")

# Native libraries leak, so a worker is replaced after this many tasks.
TASKS_PER_WORKER = 5000
_WATCH_SECONDS = 0.05 if sys.platform == "linux" else 0.5


class Pool(Protocol):
    @property
    def workers(self) -> int: ...

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        """Run a module-level function in a worker. A hang, a crash or a swell raises WorkerError."""

    def close(self) -> None:
        """Stop at once. Unfinished tasks, and any submitted later, raise CancelledError."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class LocalPool(Pool):
    """The first worker process starts at once, and the others when there is work for them.

    Each is tended by a thread of its own.
    """

    def __init__(self, workers: int, limits: Limits) -> None:
        self._size = workers
        self._limits = limits
        self._tasks: SimpleQueue[tuple[Future[Any], bytes] | None] = SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._unfinished = 0
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._add_thread(_Worker(limits, self._closed))

    @property
    def workers(self) -> int:
        return self._size

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        future: Future[T] = Future()
        task = pickle.dumps((function, arguments))
        with self._lock:
            if self._closed.is_set():
                raise CancelledError
            self._unfinished += 1
            self._tasks.put((future, task))
            if len(self._threads) < min(self._size, self._unfinished):
                self._add_thread(None)
        return future

    def close(self) -> None:
        with self._lock:
            self._closed.set()
        for _ in self._threads:
            self._tasks.put(None)
        for thread in self._threads:
            thread.join()

    def _add_thread(self, worker: "_Worker | None") -> None:
        self._threads.append(threading.Thread(target=self._tend, args=(worker,), name="pool", daemon=True))
        self._threads[-1].start()

    def _tend(self, worker: "_Worker | None") -> None:
        while entry := self._tasks.get():
            future, task = entry
            wanted = future.set_running_or_notify_cancel()
            result = error = None
            try:
                if not wanted or self._closed.is_set():
                    raise CancelledError
                if worker is None or not worker.is_fit():
                    worker = _Worker(self._limits, self._closed)
                result = worker.run(task)
            except Exception as raised:
                error = raised
            with self._lock:
                self._unfinished -= 1
            if wanted and error:
                future.set_exception(error)
            elif wanted:
                future.set_result(result)
        if worker:
            worker.end()


class _Worker:
    """The parent's side of one worker process."""

    def __init__(self, limits: Limits, closed: threading.Event) -> None:
        self._limits = limits
        self._closed = closed
        self._tasks_done = 0
        self._memory = 0
        self._watched_at = time.monotonic()
        self._process = take_process()
        self._poll = select.poll()
        self._poll.register(self._process.inbox, select.POLLIN)

    def is_fit(self) -> bool:
        """Ends a worker that is worn out, so that no task is blamed for what earlier ones leaked."""
        worn = self._tasks_done >= TASKS_PER_WORKER or self._memory > self._limits.max_parse_memory / 2
        if worn or self._process.was_ended or self._poll.poll(0):
            self.end()
        return not self._process.was_ended

    def run(self, task: bytes) -> Any:
        self._tasks_done += 1
        try:
            pickle.dump(task, self._process.outbox)
            self._process.outbox.flush()
            self._await_outcome()
            result, error = pickle.load(self._process.inbox)
            if isinstance(error, MemoryError):
                raise self._swollen()
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            raise WorkerError(f"The parser crashed ({describe_exit(self.end())}).") from None
        except BaseException:
            self.end()
            raise
        if error:
            raise error
        return result

    def end(self) -> int:
        return self._process.end()

    def _await_outcome(self) -> None:
        seconds = self._limits.max_parse_seconds
        # Turns are counted instead of reading the clock, so that Ctrl-Z or a laptop's sleep is no hang.
        for _ in range(round(seconds / _WATCH_SECONDS)):
            ready = self._poll.poll(_WATCH_SECONDS * 1000)
            if time.monotonic() - self._watched_at >= _WATCH_SECONDS:
                self._memory, self._watched_at = resident_bytes(self._process.pid), time.monotonic()
            if ready:
                return
            if self._closed.is_set():
                raise CancelledError
            if self._memory > self._limits.max_parse_memory:
                raise self._swollen()
        raise WorkerError(
            f"The parser timed out after {seconds} s. Raise HARVESTER_MAX_PARSE_SECONDS to give it longer."
        )

    def _swollen(self) -> WorkerError:
        return WorkerError(
            f"The parser ran out of memory at {self._limits.max_parse_memory // MIB} MiB. "
            "Raise HARVESTER_MAX_PARSE_MEMORY to give it more."
        )
