"""The program that a worker process runs: take a task from one pipe, and put its outcome on another."""

import ctypes
import fcntl
import gc
import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from importlib import import_module
from typing import Any

from extractors.options import MIB

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_LARGE_OUTCOME = 4 * MIB


def serve(tasks: int, outcomes: int, lifeline: int, modules: list[str]) -> None:
    _die_with_parent(lifeline)
    _keep_freed_memory()
    # The parent is still busy with its own start.
    with suppress(Exception):  # A task will meet it again, and can report it.
        for module in modules:
            import_module(module)
    # The collector was off until now, and need never look at what has been loaded.
    gc.freeze()
    # Parsers make many small objects and few cycles, so the default of 700 mostly wastes time.
    gc.set_threshold(20_000)
    gc.enable()
    with os.fdopen(tasks, "rb") as inbox, os.fdopen(outcomes, "wb") as outbox:
        while True:
            size = outbox.write(_outcome_of(pickle.load(inbox)))
            outbox.flush()
            # What a long text took is not needed for the next task.
            if size > _LARGE_OUTCOME:
                give_back_memory()


def give_back_memory() -> None:
    """glibc keeps what was freed in the middle of its heaps."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def _outcome_of(task: bytes) -> bytes:
    try:
        function, arguments = pickle.loads(task)
        return pickle.dumps((function(*arguments), None))
    except BaseException as error:  # A panic in a Rust library is no Exception.
        return pickle.dumps((None, _portable(error)))


def _portable(error: BaseException) -> Any:
    """The error in a form for which the parent need not import the parser that raised it."""
    package = type(error).__module__.partition(".")[0]
    if isinstance(error, Exception) and package in ("builtins", "extractors"):
        try:
            return pickle.loads(pickle.dumps(error))
        except Exception:
            pass
    return RuntimeError(f"{type(error).__name__}: {error}")


def _keep_freed_memory() -> None:
    """Left alone, glibc hands a page's memory back to the kernel, only to fault it in again for the next."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_TRIM_THRESHOLD, 64 * MIB)
        mallopt(_M_MMAP_THRESHOLD, 32 * MIB)


def _die_with_parent(lifeline: int) -> None:
    """Nothing is ever written to the lifeline: it stirs only when the parent's end closes."""
    if sys.platform == "linux":
        # The kernel itself then kills this process group, even while native code holds the interpreter.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
        # The parent may be gone already. A thread to watch for it would make every malloc take a lock.
        with suppress(BlockingIOError):
            _watch(lifeline)
    else:
        threading.Thread(target=_watch, args=(lifeline,), daemon=True).start()


def _watch(lifeline: int) -> None:
    os.read(lifeline, 1)
    os.killpg(os.getpid(), signal.SIGKILL)
