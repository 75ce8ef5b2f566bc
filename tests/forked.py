"""Runs `harvester` in a process that is forked from one with the imports done, which saves most of a run."""

import multiprocessing
import os
import signal
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

from harvester.cli import main
from tests.support import checked, environment

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["tests.preloaded"])


@dataclass
class Ending:
    status: int
    log: str


def harvester(*arguments, cwd, status=0):
    """As `tests.support.harvester`. What it prints is kept outside `cwd`."""
    with TemporaryDirectory() as name:
        outputs = Path(name)
        with started(cwd, list(map(str, arguments)), outputs=outputs) as process:
            ending = ending_of(process, outputs, seconds=280)
        printed = (outputs / "output").read_text("utf-8")
    return checked(CompletedProcess(arguments, ending.status, printed, ending.log), status)


def warm_up():
    """Wait for the imports, which the first run would otherwise include."""
    process = _CONTEXT.Process()
    process.start()
    process.join()


@contextmanager
def started(folder, arguments, fault=None, outputs=None):
    """Gives the process. It leads a process group, like a shell's job, and is killed on the way out."""
    process = _CONTEXT.Process(target=_run, args=(folder, arguments, fault, environment(), outputs or folder))
    process.start()
    try:
        yield process
    finally:
        process.kill()
        process.join()


def ending_of(process, folder, seconds=120):
    process.join(seconds)
    log = (folder / "log").read_text()
    assert process.exitcode is not None, f"it hangs:\n{log}"
    return Ending(process.exitcode, log)


def run(folder, arguments, fault=None):
    with started(folder, arguments, fault) as process:
        return ending_of(process, folder)


def _run(folder, arguments, fault, variables, outputs):
    os.chdir(folder)
    # As `python -m` does.
    sys.path.insert(0, str(folder))
    os.environ.clear()
    os.environ.update(variables)
    for name, stream in (("output", sys.stdout), ("log", sys.stderr)):
        os.dup2(os.open(outputs / name, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), stream.fileno())
    if fault:
        fault.install(folder / "archive", folder / "hit")
    sys.argv = ["harvester", *arguments]
    # Tests that a script runs in the background inherit deafness to Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.setpgrp()
    main()
