"""Runs the product as its users do: as a command, in a process of its own."""

import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT.parent / "shared" / "data"


def lacking(what):
    """Skips a test that cannot run here. In CI, every test must run."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(what)


def environment(**extra):
    return {**os.environ, "PYTHONPATH": str(ROOT), "no_proxy": "*", **extra}


def harvester(*arguments, cwd=None, status=0, env=None, stdin=None):
    """Run `harvester ARGUMENTS` and check its exit status, unless `status` is None."""
    done = subprocess.run(
        [sys.executable, "-m", "harvester", *map(str, arguments)],
        cwd=cwd,
        env=environment(**(env or {})),
        input=stdin,
        capture_output=True,
        encoding="utf-8",
    )
    return checked(done, status)


def checked(done, status):
    assert status in (None, done.returncode), f"exit {done.returncode}\n{done.stderr[-4000:]}"
    return done


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def zipped(members):
    """The same members give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as container:
        for name, body in members.items():
            container.writestr(zipfile.ZipInfo(name), body, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
