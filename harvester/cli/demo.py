"""`harvester demo`."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from harvester.config import PREFIX
from harvester.errors import HarvesterError

_QUERY = "lighthouse logbooks"
# The site is our own, so there is nobody to wait for or to introduce ourselves to.
_SETTINGS = """
[settings]
DOWNLOAD_DELAY = 0
HARVESTER_CONTACT = "demo"
LOG_LEVEL = "WARNING"
"""
_NEXT_STEPS = {
    "Find a case by its citation": "search '900 U.S. 2'",
    "See what the archive holds": "status",
    "Prove that it is intact": "audit",
    "Open the console in a browser": "serve",
}


@click.command()
@click.option(
    "--archive",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    default="harvester-demo",
    metavar="DIR",
    help="The folder for the samples.  [default: ./harvester-demo]",
)
def command(folder: Path) -> None:
    """Crawl a small built-in sample site, and search the result.

    It needs no network, and ignores your settings, so that no sample enters your own archive.
    """
    from harvester.demo.feed import FEED_PATH
    from harvester.demo.site import serve_samples

    with serve_samples() as site, tempfile.NamedTemporaryFile("w", suffix=".toml") as settings:
        print(_SETTINGS, file=settings, flush=True)
        environment = {name: value for name, value in os.environ.items() if not name.startswith(PREFIX)}
        environment |= {"HARVESTER_ARCHIVE": str(folder), "HARVESTER_CONFIG": settings.name, "no_proxy": "*"}
        for about, *arguments in [
            ("A committee's papers", "crawl", "gpo", "-a", f"base_url={site}"),
            ("A volume of court reports", "crawl", "scotus", "-a", f"base_url={site}"),
            ("A news feed", "crawl", "feeds", "-a", f"feeds={site}{FEED_PATH}"),
            ("A search", "search", _QUERY, "--limit", "3"),
        ]:
            _show(about, arguments, environment)
    program = _as_typed()
    click.secho("What to try next", bold=True)
    for about, step in _NEXT_STEPS.items():
        click.echo(f"  {about}:\n    {program} {step} --archive {shlex.quote(str(folder))}")
    click.echo(f"  Start a collection of your own:\n    {program} crawl --help")


def _show(about: str, arguments: list[str], environment: dict[str, str]) -> None:
    click.echo(f"{click.style(about, bold=True)}: harvester {shlex.join(arguments)}")
    # A process can run Scrapy's engine only once.
    if subprocess.run([sys.executable, "-P", "-m", "harvester", *arguments], env=environment).returncode:
        raise HarvesterError("The demo could not go on. `harvester doctor` checks this machine.")
    click.echo()


def _as_typed() -> str:
    """How to call Harvester from the user's shell, where its environment may not be active."""
    if Path(shutil.which("harvester") or "").parent == Path(sys.executable).parent:
        return "harvester"
    run = Path(sys.prefix).with_name("run")
    program = run if run.is_file() else Path(sys.executable).with_name("harvester")
    return "./run" if program == Path("run").absolute() else shlex.quote(str(program))
