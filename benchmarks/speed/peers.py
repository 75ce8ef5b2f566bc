"""Installs a peer from PyPI in an environment of its own, so that it never becomes a dependency."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import click


def python_with(requirement: str) -> str:
    """For a shell command: a Python that has the pinned package. It is made once, in the user's cache."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = cache / "harvester" / "peers" / requirement.replace("==", "-")
    python, finished = str(folder / "bin" / "python"), folder / "finished"
    if not finished.exists():
        click.echo(f"Installing {requirement} in {folder}", err=True)
        for command in (
            [sys.executable, "-m", "venv", "--clear", str(folder)],
            [python, "-m", "pip", "install", requirement],
        ):
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            if done.returncode:
                raise click.ClickException(f"{requirement} could not be installed:\n{done.stderr[-2000:]}")
        finished.touch()
    return shlex.quote(python)
