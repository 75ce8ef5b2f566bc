"""Crawls a long list of addresses, sorted by host, and checks the start, the memory and the rate. Linux only.

python -m benchmarks.corpus [--lines N] [--seconds N] [--peer]
"""

import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

from harvester.archive import Archive
from harvester.archive.ledger import runs
from harvester.archive.records import totals
from harvester.archive.records.filters import Filters
from tests.sites.server import Reply, Site, Visit
from tests.support import environment

_HOSTS = 20
_PATH = "/report.txt"
_PATIENCE_SECONDS = 900
_SETTINGS = ("-s", "DOWNLOAD_DELAY=1", "-s", "DOWNLOAD_DELAY_JITTER=0", "-s", "LOG_LEVEL=INFO")
_OURS = ("harvester", "crawl", "urls", "-a", "urls=list.txt")
_PEER = ("scrapy", "runspider", "stock.py", "-s", "CONCURRENT_REQUESTS=128")
_STOCK_SPIDER = """
import scrapy

class Stock(scrapy.Spider):
    name = "stock"

    async def start(self):
        for line in open("list.txt"):
            yield scrapy.Request(line.strip())

    def parse(self, response):
        pass
"""


class Result(NamedTuple):
    seconds_to_first_fetch: float
    seconds_to_last_host: float
    seconds_to_read_the_list: float
    peak_megabytes: float
    documents_a_second: float
    least_gap: float


@click.command(help=__doc__.splitlines()[0])
@click.option("--lines", type=click.IntRange(10_000), default=500_000, show_default=True)
@click.option("--seconds", type=click.IntRange(5), default=30, show_default=True, help="To measure the rate.")
@click.option("--peer", is_flag=True, help="Also run a stock Scrapy spider that stores nothing.")
def main(lines: int, seconds: int, peer: bool) -> None:
    click.echo("| Crawler | First fetch | Last host | List read | Memory | Documents a second | Least gap |")
    click.echo("|---" * 7 + "|")
    click.echo("| Target | within 30 s | | | under 300 MB | at least 17 | 1 s |")
    ours = _crawl(_OURS, lines, seconds)
    _print_row("Harvester", ours)
    if peer:
        _print_row("Stock Scrapy", _crawl(_PEER, lines, seconds))
    is_quick = ours.seconds_to_first_fetch <= 30 and ours.documents_a_second >= 17
    sys.exit(0 if is_quick and ours.peak_megabytes < 300 and ours.least_gap >= 1 else 1)


def _print_row(name: str, result: Result) -> None:
    click.echo(
        "| {} | {:.1f} s | {:.1f} s | {:.0f} s | {:.0f} MB | {:.1f} | {:.2f} s |".format(name, *result)
    )


def _crawl(command: Sequence[str], lines: int, seconds: int) -> Result:
    """The rate is taken once the list has been read. Ours counts what is stored, the peer's its requests."""
    with TemporaryDirectory() as scratch, _hosts() as (troublesome, sites):
        folder, urls = Path(scratch), [*troublesome, *(site.url for site in sites)]
        with (folder / "list.txt").open("w") as file:
            file.writelines(f"{urls[line * len(urls) // lines]}{_PATH}?n={line}\n" for line in range(lines))
        (folder / "stock.py").write_text(_STOCK_SPIDER)

        def done() -> int:
            return _stored(folder) if command == _OURS else sum(len(site.visits) for site in sites)

        def has_read_the_list() -> bool:
            all_asked = all(site.visits_to(_PATH) for site in sites)
            return all_asked and (command == _PEER or _listed(folder) == lines)

        began = time.monotonic()
        with _running(command, folder) as process:
            while not has_read_the_list():
                if process.poll() is not None or time.monotonic() - began > _PATIENCE_SECONDS:
                    raise click.ClickException(
                        f"The list was not read, or not every host was asked:\n{_log_of(folder)}"
                    )
                time.sleep(1)
            read_at, before = time.monotonic(), done()
            time.sleep(seconds)
            elapsed, after = time.monotonic() - read_at, done()
            peak = _peak_megabytes(process.pid)
        firsts = [site.visits_to(_PATH)[0].at - began for site in sites]
        gap = min(min(site.gaps()) for site in sites)
        return Result(min(firsts), max(firsts), read_at - began, peak, (after - before) / elapsed, gap)


@contextmanager
def _hosts() -> Iterator[tuple[list[str], list[Site]]]:
    """The addresses of a host that refuses connections and of one that hardly answers, and the good sites."""
    with ExitStack() as stack:
        dead = stack.enter_context(socket.socket())
        dead.bind(("127.0.2.1", 0))
        slow = stack.enter_context(Site("127.0.2.2"))
        slow[_PATH] = Reply("At last.", "text/plain", wait=60)
        sites = [stack.enter_context(Site(f"127.0.1.{number + 1}")) for number in range(_HOSTS)]
        for site in sites:
            site[_PATH] = _report
        yield ["http://{}:{}".format(*dead.getsockname()), slow.url], sites


def _report(visit: Visit) -> Reply:
    return Reply(
        f"Report {visit.target}\n" + "The committee met and heard the witnesses.\n" * 50, "text/plain"
    )


@contextmanager
def _running(command: Sequence[str], folder: Path) -> Iterator["subprocess.Popen[bytes]"]:
    arguments = [sys.executable, "-m", *command, *_SETTINGS]
    with (
        (folder / "log").open("wb") as log,
        subprocess.Popen(arguments, cwd=folder, env=environment(), stderr=log) as process,
    ):
        try:
            yield process
        finally:
            process.kill()


def _listed(folder: Path) -> int:
    with Archive(folder / "archive") as archive, archive.catalog.read() as db:
        return int(runs.latest(db, 1)[0].progress.get("listed", 0))


def _stored(folder: Path) -> int:
    with Archive(folder / "archive") as archive, archive.catalog.read() as db:
        return sum(
            each.documents for each in totals.totals(db, Filters(source=("urls",), status=("stored",)))
        )


def _peak_megabytes(pid: int) -> float:
    """Of the crawl process alone, without its workers."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) * 1024 / 1e6


def _log_of(folder: Path) -> str:
    return (folder / "log").read_text(errors="replace")[-2000:]


if __name__ == "__main__":
    main()
