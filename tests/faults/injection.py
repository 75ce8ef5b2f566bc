"""Makes the Nth change to an archive go wrong. The product knows nothing of this."""

import errno
import io
import itertools
import os
import signal
import sqlite3
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy.engine.default import DefaultDialect

# Python announces these before it does them, and a hook that raises prevents them.
_AUDITED = {"os.mkdir": "mkdir", "os.rename": "rename", "os.chmod": "chmod"}
_ERRORS = {"once": errno.EIO, "for-good": errno.ENOSPC}
SIGNALS = {"kill": signal.SIGKILL, "ctrl-c": signal.SIGINT}
MANNERS = [*_ERRORS, *SIGNALS]


@dataclass(frozen=True)
class Fault:
    """Step `at` fails `once`, or `for-good` with all later ones; or the process gets a signal there."""

    at: int
    manner: str

    def install(self, archive, report):
        """For the rest of this process. The step that was hit is written to the file `report`."""
        numbers = itertools.count(1)

        def step(kind, path):
            if isinstance(path, int) or not Path(os.fsdecode(path)).absolute().is_relative_to(archive):
                return
            number = next(numbers)
            if number == self.at:
                report.write_text(f"{kind} {os.path.relpath(path, archive)}")
                if self.manner in SIGNALS:
                    os.killpg(os.getpid(), SIGNALS[self.manner])
                    return
            if number == self.at or (number > self.at and self.manner == "for-good"):
                code = _ERRORS[self.manner]
                raise OSError(code, os.strerror(code), None if kind in ("write", "fsync") else str(path))

        _watch_names(step)
        _watch_writes(step)
        _watch_commits(step, archive)


class FastClock:
    """The process believes that it is a year later."""

    def install(self, archive, report):
        real_time, real_gmtime = time.time, time.gmtime
        time.time = lambda: real_time() + 365 * 24 * 3600
        time.gmtime = lambda seconds=None: real_gmtime(time.time() if seconds is None else seconds)


def _watch_names(step):
    def hook(event, arguments):
        if event == "os.mkdir" and not _would_be_made(Path(os.fsdecode(arguments[0]))):
            return
        if event in _AUDITED:
            step(_AUDITED[event], arguments[0])
        elif event == "open" and arguments[2] & os.O_CREAT:
            step("create", arguments[0])

    sys.addaudithook(hook)


def _would_be_made(folder):
    return folder.parent.exists() and not folder.exists()


def _watch_writes(step):
    real_open, real_fsync = io.open, os.fsync

    def faulty_open(file, mode="r", *arguments, **options):
        stream = real_open(file, mode, *arguments, **options)
        if stream.writable():
            real_write = stream.write

            def write(data):
                # As on a real disk, a write that fails may have done half of its work.
                half = real_write(data[: len(data) // 2])
                stream.flush()
                step("write", file)
                return half + real_write(data[len(data) // 2 :])

            stream.write = write
        return stream

    def faulty_fsync(descriptor):
        step("fsync", Path(f"/proc/self/fd/{descriptor}").readlink())
        real_fsync(descriptor)

    io.open, os.fsync = faulty_open, faulty_fsync


def _watch_commits(step, archive):
    real_commit = DefaultDialect.do_commit

    def commit(dialect, connection):
        # How often a run looks for work and finds none depends on the machine.
        if connection.total_changes != connection.info.get("changes", 0):
            connection.info["changes"] = connection.total_changes
            try:
                step("commit", archive / "catalog.sqlite")
            except OSError as error:
                raise sqlite3.OperationalError(error.strerror) from None
        real_commit(dialect, connection)

    DefaultDialect.do_commit = commit
