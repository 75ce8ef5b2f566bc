"""Starts worker processes, each the leader of its own process group, and tells how they fare."""

import fcntl
import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

_BOOTSTRAP = (
    "import gc, sys; gc.disable(); sys.path[:] = sys.argv[5:]; "
    "from extractors.workers.worker import serve; serve(*map(int, sys.argv[1:4]), sys.argv[4].split())"
)
# Nearly every task needs these.
_USUAL_MODULES = ("extractors.tasks", "extractors.types.claims")


class WorkerProcess:
    """With the parent's ends of its pipes. It imports `modules` before it takes a task."""

    def __init__(self, modules: Sequence[str] = ()) -> None:
        tasks, outcomes, lifeline = _open_pipe(), _open_pipe(), _open_pipe()
        self.outbox = os.fdopen(tasks[1], "wb")
        self.inbox = os.fdopen(outcomes[0], "rb")
        self._lifeline = os.fdopen(lifeline[1], "wb")
        its_ends = tasks[0], outcomes[1], lifeline[0]
        try:
            self._process = _start_process(its_ends, [*_USUAL_MODULES, *modules])
        finally:
            for pipe in its_ends:
                os.close(pipe)
        self.pid = self._process.pid

    @property
    def was_ended(self) -> bool:
        return self._lifeline.closed

    def end(self) -> int:
        """Kill the process, with any that it started, and return its exit status."""
        if self._process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)
        status = self._process.wait()
        for pipe in (self.outbox, self.inbox, self._lifeline):
            with suppress(BrokenPipeError):
                pipe.close()
        return status


_spares: list[WorkerProcess] = []


@contextmanager
def spare_process(modules: Sequence[str] = ()) -> Iterator[None]:
    """Starts a worker for the next pool to take, so that it loads while this process does."""
    with suppress(OSError):  # The pool will meet it again, and can report it.
        _spares.append(WorkerProcess(modules))
    try:
        yield
    finally:
        while _spares:
            _spares.pop().end()


def take_process() -> WorkerProcess:
    try:
        return _spares.pop()
    except IndexError:
        return WorkerProcess()


def _open_pipe() -> tuple[int, int]:
    """Clear of the numbers of the standard streams, which are free if the program was started without one."""
    reader, writer = os.pipe()
    try:
        return fcntl.fcntl(reader, fcntl.F_DUPFD_CLOEXEC, 3), fcntl.fcntl(writer, fcntl.F_DUPFD_CLOEXEC, 3)
    finally:
        os.close(reader)
        os.close(writer)


def _start_process(pipes: Sequence[int], modules: Sequence[str]) -> subprocess.Popen[bytes]:
    """A new interpreter, which inherits nothing but these pipes."""
    # The parent's search path lets the worker import from wherever the parent did, a zipped egg included.
    search_path = [os.path.abspath(entry) for entry in sys.path]  # noqa: PTH100 - pathlib is slow to load
    return subprocess.Popen(
        [sys.executable, "-c", _BOOTSTRAP, *map(str, pipes), " ".join(modules), *search_path],
        pass_fds=pipes,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        # Ctrl-C reaches only the parent, and one signal ends the worker with all its children.
        start_new_session=True,
    )


def resident_bytes(pid: int) -> int:
    try:
        if sys.platform == "linux":
            with open(f"/proc/{pid}/statm", "rb") as sizes:  # noqa: PTH123
                return int(sizes.read().split()[1]) * os.sysconf("SC_PAGESIZE")
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) * 1024
    except (OSError, ValueError, subprocess.CalledProcessError):
        return 0


def describe_exit(status: int) -> str:
    return f"exit status {status}" if status >= 0 else signal.strsignal(-status) or f"signal {-status}"
