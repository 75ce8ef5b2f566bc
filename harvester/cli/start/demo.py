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
from harvester.errors import Exit, HarvesterError

# The site is our own, so there is nobody to wait for or to introduce ourselves to.
_SETTINGS = """
[settings]
DOWNLOAD_DELAY = 0
HARVESTER_CONTACT = "demo"
LOG_LEVEL = "WARNING"
"""
_USES = {
    "Find a case from a pasted citation": "search 'Abel v. Baker, 900 U.S. 1 (2031)'",
    "Find what one witness said": "search 'copy /10 prov*' --where speaker=Reef",
    "Find a word that only OCR could read, misspelt": "search glazeir~",
    "Prove that all is intact": "audit",
}
_NEXT_STEPS = {
    "Search, read and review in a browser": "serve",
    "See what awaits a person": "review list",
    "Read a case": "show 900.US.1",
    "Export a hearing, turn by turn": "export speeches",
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
    """Crawl a small built-in sample site, and search and audit the result.

    It needs no network, and ignores your settings, so that no sample enters your own archive.
    """
    from harvester.demo.feed import FEED_PATH
    from harvester.demo.site import serve_samples
    from harvester.demo.town import LISTING_PATH

    with serve_samples() as site, tempfile.NamedTemporaryFile("w", suffix=".toml") as settings:
        print(_SETTINGS, file=settings, flush=True)
        environment = {name: value for name, value in os.environ.items() if not name.startswith(PREFIX)}
        environment |= {"HARVESTER_ARCHIVE": str(folder), "HARVESTER_CONFIG": settings.name, "no_proxy": "*"}
        crawls = {
            "Collect a committee's papers, checked against their publisher's hashes": (
                f"crawl gpo -a base_url={site} -a congresses=recent"
            ),
            "Split a volume of court reports into cases": f"crawl scotus -a base_url={site}",
            "Follow a news feed": f"crawl feeds -a feeds={site}{FEED_PATH}",
        }
        for about, step in crawls.items():
            _show(about, step, environment)
        about = "Take what any page lists. Here one PDF is a scan, and the other is really a login page"
        _show(about, f"crawl site -a url={site}{LISTING_PATH}", environment, Exit.NEEDS_ATTENTION)
        for about, step in _USES.items():
            _show(about, step, environment)
    program = _as_typed()
    click.secho("What to try next", bold=True)
    for about, step in _NEXT_STEPS.items():
        click.echo(f"  {about}:\n    {program} {step} --archive {shlex.quote(str(folder))}")
    click.echo(f"  Start a collection of your own:\n    {program} crawl --help")


def _show(about: str, step: str, environment: dict[str, str], expected_status: int = 0) -> None:
    click.echo(f"{click.style(about, bold=True)}\n$ harvester {step}")
    # A process can run Scrapy's engine only once.
    done = subprocess.run([sys.executable, "-P", "-m", "harvester", *shlex.split(step)], env=environment)
    if done.returncode not in (0, expected_status):
        raise HarvesterError("The demo could not go on. `harvester doctor` checks this machine.")
    click.echo()


def _as_typed() -> str:
    """How to call Harvester from the user's shell, where its environment may not be active."""
    if Path(shutil.which("harvester") or "").parent == Path(sys.executable).parent:
        return "harvester"
    run = Path(sys.prefix).with_name("run")
    program = run if run.is_file() else Path(sys.executable).with_name("harvester")
    return "./run" if program == Path("run").absolute() else shlex.quote(str(program))
