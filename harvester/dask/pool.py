"""The crawler's side of a Dask cluster: sends tasks with their files, and brings back what they wrote."""

import hashlib
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from distributed import Client, KilledWorker

from extractors.errors import WorkerError
from extractors.options import Limits
from extractors.workers.pool import Pool
from harvester.dask import remote
from harvester.dask.parcels import CHUNK_BYTES, INLINE_BYTES, Outcome, Place, Task, pack, unpack
from harvester.errors import HarvesterError
from harvester.version import __version__

T = TypeVar("T")

_CONNECT_SECONDS = 10
_SECONDS_WITHOUT_WORKERS = 60
_MOST_FAILED_TRANSFERS = 5


class ClusterError(HarvesterError, BrokenExecutor):
    """The cluster cannot do the work. No document is to blame."""


class _TransferError(Exception):
    """A worker went away, or could not take or give a file."""


class DaskPool(Pool):
    def __init__(self, address: str, limits: Limits) -> None:
        self._address = address
        self._limits = limits
        self._closed = threading.Event()
        self._prefix = os.urandom(8).hex()
        self._shipping = [threading.Lock() for _ in range(64)]
        self._client = _connect(address)
        try:
            self._check_cluster()
            self._size = max(sum(self._client.nthreads().values()), 1)
        except BaseException:
            self._client.close()
            raise
        # Twice the cluster's threads, so that one task travels while another runs.
        self._couriers = ThreadPoolExecutor(2 * self._size, "dask")

    @property
    def workers(self) -> int:
        return self._size

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        paths: list[Path] = []

        def place_of(path: Path) -> Place:
            paths.append(path)
            return len(paths) - 1, ""

        call = pack((function, arguments), place_of)
        try:
            return self._couriers.submit(self._run, call, paths)
        except RuntimeError:
            raise CancelledError from None

    def close(self) -> None:
        if self._closed.is_set():
            return
        self._closed.set()
        self._couriers.shutdown(cancel_futures=True)
        if self._client.status == "running":
            with suppress(OSError):
                self._client.run(remote.forget, self._prefix, on_error="ignore")
        self._client.close()

    def _check_cluster(self) -> None:
        self._result_of(self._client.submit(remote.version, pure=False))
        for worker, version in self._client.run(remote.version, on_error="return").items():
            if version != __version__ and not isinstance(version, OSError):
                raise ClusterError(f"Install Harvester {__version__} on Dask worker {worker} ({version}).")

    def _run(self, call: bytes, paths: list[Path]) -> Any:
        task = Task(call, self._limits, [self._describe(path) for path in paths])
        worker, failures = None, 0
        while True:
            outcome = self._execute(task, worker)
            try:
                if outcome.value is not None:
                    self._fetch_files(outcome, paths)
                    break
                worker = outcome.worker
                self._ship_files(task, paths, worker)
            except _TransferError as error:
                worker, failures = None, failures + 1
                if failures >= _MOST_FAILED_TRANSFERS:
                    raise ClusterError(f"Files cannot be moved to or from a Dask worker: {error}") from None
        result, raised = unpack(outcome.value, paths)
        if raised:
            raise raised
        return result

    def _describe(self, path: Path) -> bytes | str | None:
        if not path.is_file():
            return None
        status = path.stat()
        if status.st_size <= INLINE_BYTES:
            return path.read_bytes()
        state = repr((path, status.st_ino, status.st_size, status.st_mtime_ns))
        return self._prefix + hashlib.sha256(state.encode()).hexdigest()

    def _execute(self, task: Task, worker: str | None) -> Outcome:
        # The worker is only a wish: Dask itself runs the task elsewhere if that one is busy or dies.
        wish = {"workers": [worker], "allow_other_workers": True} if worker else {}
        try:
            future = self._client.submit(remote.execute, task, pure=False, **wish)
        except Exception as error:
            raise self._lost(error) from None
        outcome: Outcome = self._result_of(future)
        return outcome

    def _result_of(self, future: Any) -> Any:
        done = threading.Event()
        future.add_done_callback(lambda _: done.set())
        workers_seen = time.monotonic()
        try:
            while not done.wait(1):
                if self._closed.is_set():
                    break
                if self._client.nthreads():
                    workers_seen = time.monotonic()
                elif time.monotonic() - workers_seen > _SECONDS_WITHOUT_WORKERS:
                    raise TimeoutError(f"it has had no workers for {_SECONDS_WITHOUT_WORKERS} s")
            else:
                return future.result()
        except KilledWorker:
            raise WorkerError("The parser crashed: several Dask workers died while it ran.") from None
        except Exception as error:
            raise self._lost(error) from None
        raise CancelledError

    def _lost(self, error: Exception) -> ClusterError:
        return ClusterError(
            f"The Dask cluster at {self._address} cannot do the work: {error}. Check that its scheduler "
            "and workers are running, with Harvester installed, and then run the same command again."
        )

    def _ship_files(self, task: Task, paths: list[Path], worker: str) -> None:
        for token, path in zip(task.paths, paths, strict=True):
            if isinstance(token, str):
                # Many tasks want one long file at once. The first sends it, and the others find it there.
                with self._shipping[hash((worker, token)) % len(self._shipping)]:
                    if not self._ask(worker, remote.holds, token):
                        self._ship(path, token, worker)

    def _ship(self, path: Path, token: str, worker: str) -> None:
        with path.open("rb") as stream:
            while chunk := stream.read(CHUNK_BYTES):
                self._ask(worker, remote.receive, token, stream.tell() - len(chunk), chunk)
            self._ask(worker, remote.receive, token, stream.tell(), b"")

    def _fetch_files(self, outcome: Outcome, paths: list[Path]) -> None:
        for (number, name), content in outcome.files.items():
            file = paths[number] / name
            file.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, bytes):
                file.write_bytes(content)
                continue
            with file.open("wb") as stream:
                while (
                    stream.write(self._ask(outcome.worker, remote.send, content, stream.tell()))
                    == CHUNK_BYTES
                ):
                    pass

    def _ask(self, worker: str, function: Callable[..., Any], *arguments: Any) -> Any:
        if self._closed.is_set():
            raise CancelledError
        try:
            return self._client.run(function, *arguments, workers=[worker])[worker]
        except Exception as error:
            raise _TransferError(f"{worker}: {error}") from None


def _connect(address: str) -> Client:
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False, name="harvester")
    except (OSError, ValueError) as error:
        raise ClusterError(
            f"The Dask scheduler at {address} cannot be reached ({error}). "
            "Start it, or unset HARVESTER_DASK_ADDRESS to read files on this machine."
        ) from None
