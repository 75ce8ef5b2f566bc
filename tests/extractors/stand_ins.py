"""Parsers that misbehave to order. They run in worker processes."""

import ctypes
import errno
import os
import subprocess
import sys
import time
from pathlib import Path

from extractors.formats.pdf import reader
from extractors.formats.textual import text


def hang_in_native_code(report):
    """Holds the interpreter, so that no Python thread or signal handler can run. It also has a child."""
    child = subprocess.Popen(["sleep", "600"])
    Path(f"{report}.draft").write_text(f"{os.getpid()} {child.pid}")
    Path(f"{report}.draft").replace(report)
    ctypes.PyDLL(None).sleep(600)


def crash():
    ctypes.string_at(0)


def swell():
    hoard = [b"x" * 2**20 for _ in range(400)]
    time.sleep(600)
    return hoard


def imported_packages():
    return {name.partition(".")[0] for name in sys.modules}


def with_faults(function, *arguments):
    """Runs a task with readers that obey the words CRASH, ERROR and FULL in a page."""
    real = reader.read_pages, text.read

    def obey(pages):
        for page in pages:
            if "CRASH" in page.text:
                os.abort()
            if "ERROR" in page.text:
                raise ValueError("bad page \0\udc80")
            if "FULL" in page.text:
                raise OSError(errno.ENOSPC, "No space left on device")

    def read_pages(*given):
        pages, links = real[0](*given)
        obey(pages)
        return pages, links

    def read(*given):
        content = real[1](*given)
        obey(content.pages)
        return content

    reader.read_pages, text.read = read_pages, read
    try:
        return function(*arguments)
    finally:
        reader.read_pages, text.read = real


def copy_slowly(file, folder, started):
    """Says where it runs, and waits for the word to go on. `started` is text, so that no pool maps it."""
    Path(started, str(os.getppid())).touch()
    while not Path(started, "go").exists():
        time.sleep(0.05)
    (folder / "copy").write_bytes(file.read_bytes())
    return folder / "copy"


def describe_file(file):
    time.sleep(0.1)
    return os.getppid(), str(file), file.stat().st_ino
