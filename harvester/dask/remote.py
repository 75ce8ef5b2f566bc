"""What runs on a Dask worker. Its threads parse nothing: they hand each task to a LocalPool of their own."""

import os
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from distributed import Worker, get_worker

from extractors.options import GIB, Limits
from extractors.workers.pool import LocalPool
from harvester.dask.parcels import CHUNK_BYTES, INLINE_BYTES, Outcome, Place, Task, pack, unpack
from harvester.version import __version__

# Beyond this, the files that were used longest ago are dropped. One that is needed again is sent again.
_SHELF_BYTES = 4 * GIB
_LEAST_SHELF_SECONDS = 300

_lock = threading.Lock()
_pools: dict[Limits, LocalPool] = {}
_in_use: Counter[str] = Counter()


def version() -> str:
    return __version__


def execute(task: Task) -> Outcome:
    worker = get_worker()
    shelf = _shelf(worker)
    tokens = [path for path in task.paths if isinstance(path, str)]
    with _using(tokens), tempfile.TemporaryDirectory(dir=worker.local_directory) as folder:
        if not all(holds(token, worker) for token in tokens):
            return Outcome(worker.address)
        paths = [_lay_out(path, Path(folder, str(number)), shelf) for number, path in enumerate(task.paths)]
        function, arguments = unpack(task.call, paths)
        future = _pool_for(task.limits, worker).submit(function, *arguments)
        error = future.exception()
        value = pack((None if error else future.result(), error), lambda path: _place_of(path, paths))
        return Outcome(worker.address, value, {} if error else _gather_files(paths, worker))


def holds(token: str, dask_worker: Worker) -> bool:
    try:
        os.utime(_shelf(dask_worker) / token)
    except FileNotFoundError:
        return False
    return True


def receive(token: str, offset: int, chunk: bytes, dask_worker: Worker) -> None:
    """An empty chunk ends the file."""
    draft = _shelf(dask_worker) / f"{token}.part"
    with draft.open("r+b" if offset else "wb") as stream:
        stream.seek(offset)
        stream.write(chunk)
    if not chunk:
        draft.replace(draft.with_name(token))
        _make_room(draft.parent)


def send(token: str, offset: int, dask_worker: Worker) -> bytes:
    """A chunk of a file that a task wrote. After its last, short, chunk the file is dropped."""
    file = _shelf(dask_worker) / token
    with file.open("rb") as stream:
        stream.seek(offset)
        chunk = stream.read(CHUNK_BYTES)
    if len(chunk) < CHUNK_BYTES:
        file.unlink()
    return chunk


def forget(prefix: str, dask_worker: Worker) -> None:
    for file in _shelf(dask_worker).glob(f"{prefix}*"):
        file.unlink(missing_ok=True)


def _shelf(worker: Worker) -> Path:
    """Dask removes its local folder when the worker ends, or at the next start after a crash."""
    shelf = Path(worker.local_directory, "harvester")
    shelf.mkdir(exist_ok=True)
    return shelf


def _pool_for(limits: Limits, worker: Worker) -> LocalPool:
    # Its processes are no children of `multiprocessing`, so Dask's daemonic workers may start them.
    with _lock:
        if limits not in _pools:
            _pools[limits] = LocalPool(worker.state.nthreads, limits)
        return _pools[limits]


@contextmanager
def _using(tokens: Sequence[str]) -> Iterator[None]:
    global _in_use
    with _lock:
        _in_use += Counter(tokens)
    try:
        yield
    finally:
        with _lock:
            _in_use -= Counter(tokens)


def _lay_out(path: bytes | str | None, place: Path, shelf: Path) -> Path:
    if isinstance(path, str):
        return shelf / path
    if path is None:
        place.mkdir()
    else:
        place.write_bytes(path)
    return place


def _place_of(path: Path, paths: Sequence[Path]) -> Place | None:
    roots = ((number, root) for number, root in enumerate(paths) if path.is_relative_to(root))
    return next(((number, str(path.relative_to(root))) for number, root in roots), None)


def _gather_files(paths: Sequence[Path], worker: Worker) -> dict[Place, bytes | str]:
    files: dict[Place, bytes | str] = {}
    room = 32 * INLINE_BYTES
    for number, root in enumerate(paths):
        for file in filter(Path.is_file, list(root.rglob("*"))):
            place = (number, str(file.relative_to(root)))
            if (size := file.stat().st_size) <= room:
                room -= size
                files[place] = file.read_bytes()
            else:
                files[place] = file.replace(_shelf(worker) / os.urandom(16).hex()).name
    return files


def _make_room(shelf: Path) -> None:
    with _lock, suppress(FileNotFoundError):
        newest_first = sorted(((file.stat(), file) for file in shelf.iterdir()), key=lambda e: -e[0].st_mtime)
        total = 0
        for status, file in newest_first:
            total += status.st_size
            idle = time.time() - status.st_mtime > _LEAST_SHELF_SECONDS and file.name not in _in_use
            if total > _SHELF_BYTES and idle:
                file.unlink()
