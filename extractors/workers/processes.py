"""Starts worker processes, each the leader of its own process group, and tells how they fare."""

import fcntl
import gc
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Protocol

_BOOTSTRAP = (
    "import sys; sys.path[:] = sys.argv[4:]; "
    "from extractors.workers.worker import serve; serve(*map(int, sys.argv[1:4]))"
)


class Process(Protocol):
    pid: int
    returncode: int | None

    def wait(self) -> int: ...


def open_pipe() -> tuple[int, int]:
    """Clear of the numbers of the standard streams, which are free if the program was started without one."""
    reader, writer = os.pipe()
    try:
        return fcntl.fcntl(reader, fcntl.F_DUPFD_CLOEXEC, 3), fcntl.fcntl(writer, fcntl.F_DUPFD_CLOEXEC, 3)
    finally:
        os.close(reader)
        os.close(writer)


def start_process(*pipes: int) -> Process:
    """A new interpreter, which inherits nothing but these pipes."""
    # The parent's search path lets the worker import from wherever the parent did, a zipped egg included.
    search_path = [str(Path(entry).absolute()) for entry in sys.path]
    return subprocess.Popen(
        [sys.executable, "-c", _BOOTSTRAP, *map(str, pipes), *search_path],
        pass_fds=pipes,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        # Ctrl-C reaches only the parent, and one signal ends the worker with all its children.
        start_new_session=True,
    )


def can_fork() -> bool:
    return sys.platform == "linux" and threading.active_count() == 1


class ForkedProcess:
    """A copy of this process, which is spared the start of Python and the imports made so far."""

    def __init__(self, *pipes: int) -> None:
        from extractors.workers.worker import serve

        self.returncode: int | None = None
        # The collector would otherwise touch, and so copy, all the memory that the two processes share.
        gc.freeze()
        self.pid = os.fork()
        if not self.pid:
            try:
                os.setpgid(0, 0)
                _keep_only(pipes)
                serve(*pipes)
            finally:
                os._exit(1)
        # Both sides do this, so that the group exists whichever goes on first.
        with suppress(ProcessLookupError):
            os.setpgid(self.pid, self.pid)

    def wait(self) -> int:
        if self.returncode is None:
            self.returncode = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return self.returncode


def resident_bytes(pid: int) -> int:
    try:
        if sys.platform == "linux":
            return int(Path(f"/proc/{pid}/statm").read_bytes().split()[1]) * os.sysconf("SC_PAGESIZE")
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) * 1024
    except (OSError, ValueError, subprocess.CalledProcessError):
        return 0


def describe_exit(status: int) -> str:
    return f"exit status {status}" if status >= 0 else signal.strsignal(-status) or f"signal {-status}"


def _keep_only(pipes: tuple[int, ...]) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    for kept, following in pairwise([2, *sorted(pipes), os.sysconf("SC_OPEN_MAX")]):
        os.closerange(kept + 1, following)
