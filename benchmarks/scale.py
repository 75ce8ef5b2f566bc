"""Prints what a large archive, a large folder and a large file cost, each figure beside its target.

python -m benchmarks.scale [PART...] [--data FOLDER]
"""

import os
import random
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from operator import truediv
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click
from click.testing import CliRunner

import harvester
from benchmarks.serving import serve_folder
from benchmarks.speed.measuring import HARVESTER, ROOT, Cost, measure
from harvester.cli.collect import status
from harvester.demo.pdf import build_pdf

_ISSUE_PAGES = 20
_BATCHES, _BATCH_PAGES = 5, 8000


class Figure(NamedTuple):
    name: str
    value: float
    unit: str
    # Must not be exceeded.
    target: float | None = None


def pages(data: Path, scratch: Path) -> Iterator[Figure]:
    """The same batches join a small and a large archive in turn, so that a busy spell meets both."""
    (volume,) = harvester.extract(data / "scotus/volumes/502bv.pdf")
    lines = volume.text.encode("cp1252", "ignore").decode("cp1252").splitlines()
    first = _crawl(_issues(scratch / "first", 20_000, lines), "small")
    shutil.copytree(scratch / "small", scratch / "large")
    middle = _crawl(_issues(scratch / "middle", 180_000 - _BATCHES * _BATCH_PAGES, lines), "large")
    small, large = [], []
    for number in range(_BATCHES):
        batch = _issues(scratch / f"batch{number}", _BATCH_PAGES, lines)
        shutil.copytree(scratch / "small", scratch / f"small{number}")
        os.sync()
        small.append(_crawl(batch, f"small{number}").wall_seconds)
        large.append(_crawl(batch, "large").wall_seconds)
    yield Figure("Adding a page to 20,000", 1000 * median(small) / _BATCH_PAGES, "ms")
    yield Figure("Adding a page on the way to 200,000", 1000 * median(large) / _BATCH_PAGES, "ms")
    yield Figure("Growth of that cost", median(map(truediv, large, small)), "times", 1.3)
    yield Figure("Memory, crawling 20,000 pages", first.peak_bytes / 1e6, "MB")
    yield Figure("Memory, crawling 140,000 more", middle.peak_bytes / 1e6, "MB", 1.2 * first.peak_bytes / 1e6)
    yield Figure("Size of the catalog", (scratch / "large/catalog.sqlite").stat().st_size / 1e6, "MB")
    yield Figure("A rerun over 7,000 held files", _crawl(scratch / "middle", "large").wall_seconds, "s")
    yield from _answers(scratch / "large")


def files(data: Path, scratch: Path) -> Iterator[Figure]:
    (scratch / "notes").mkdir()
    for number in range(50_000):
        (scratch / f"notes/{number}.txt").write_text(f"This is note {number} of a long series.")
    cost = measure(f"{HARVESTER} crawl files -a path=notes", scratch)
    with harvester.Archive(scratch / "archive") as archive:
        stored = sum(1 for _ in archive.documents(pages=False, status="stored"))
    yield Figure("A folder of 50,000 files", cost.wall_seconds, "s")
    yield Figure("Its memory", cost.peak_bytes / 1e6, "MB")
    yield Figure("Its files that were not stored", 50_000 - stored, "", 0)


def download(data: Path, scratch: Path) -> Iterator[Figure]:
    with (scratch / "large.bin").open("wb") as large:
        large.writelines(random.Random(seed).randbytes(2**20) for seed in range(2048))
    with serve_folder(scratch) as address:
        (scratch / "urls").write_text(f"{address}/large.bin")
        cost = measure(f"{HARVESTER} crawl urls -a urls=urls", scratch)
    kept = sum(file.stat().st_size for file in scratch.glob("archive/originals/*/*"))
    yield Figure("Memory, downloading a file of 2 GiB", cost.peak_bytes / 1e6, "MB", 250)
    yield Figure("Its bytes that were not stored", 2**31 - kept, "", 0)


def texts(data: Path, scratch: Path) -> Iterator[Figure]:
    """Each file is one long page."""
    (volume,) = harvester.extract(data / "scotus/volumes/502bv.pdf")
    lines, draw = volume.text.splitlines(), random.Random(1).choices
    (scratch / "books").mkdir()
    for number in range(40):
        (scratch / f"books/{number}.txt").write_text("\n".join(draw(lines, k=85_000)))
    yield Figure(
        "Memory, crawling 40 texts of 5 MB", _crawl(scratch / "books", "a").peak_bytes / 1e6, "MB", 500
    )
    (scratch / "sheet").mkdir()
    rows = (f"{number},buoy red,Maine,{number * 7919 % 10**6}.00\n" for number in range(600_000))
    (scratch / "sheet/sheet.csv").write_text("id,name,state,amount\n" + "".join(rows))
    yield Figure(
        "Memory, crawling a CSV of 20 MB", _crawl(scratch / "sheet", "b").peak_bytes / 1e6, "MB", 500
    )
    cost = measure(f"{HARVESTER} search buoy --archive b", scratch)
    yield Figure("`search` for a word in each of its rows, with start-up", cost.cpu_seconds, "s of CPU")


PARTS = {"pages": pages, "texts": texts, "files": files, "download": download}


def _issues(folder: Path, page_count: int, lines: list[str]) -> Path:
    """A periodical, whose pages are each 40 lines drawn from a real volume."""
    draw = random.Random(folder.name).choices
    folder.mkdir()
    for number in range(page_count // _ISSUE_PAGES):
        texts = ["\n".join(draw(lines, k=40)) for _ in range(_ISSUE_PAGES)]
        (folder / f"{number}.pdf").write_bytes(build_pdf(texts, title=f"Issue {folder.name} {number}"))
    return folder


def _crawl(folder: Path, archive: str) -> Cost:
    arguments = f"-a path={folder.name} -a tag={folder.name} -s HARVESTER_ARCHIVE={archive}"
    return measure(f"{HARVESTER} crawl files {arguments}", folder.parent)


def _answers(archive: Path) -> Iterator[Figure]:
    def command(which: click.Command, *arguments: str) -> None:
        done = CliRunner().invoke(which, [*arguments, "--archive", str(archive)], catch_exceptions=False)
        if done.exit_code:
            raise click.ClickException(done.output)

    # The first call pays for imports, which are start-up.
    command(status.command)
    yield _slowest("status", {" ".join(f): partial(command, status.command, *f) for f in ([], ["--quality"])})


def _slowest(kind: str, calls: dict[str, Callable[[], None]]) -> Figure:
    seconds = {}
    for name, call in calls.items():
        began = time.perf_counter()
        call()
        seconds[name] = time.perf_counter() - began
    name = max(seconds, key=lambda each: seconds[each])
    return Figure(f"The slowest {kind} of {len(seconds)} (`{name or kind}`)", seconds[name] * 1000, "ms", 200)


@click.command(help=__doc__.splitlines()[0])
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    default=ROOT.parent / "shared/data",
    help="The folder of real files.",
)
def main(parts: tuple[str, ...], data: Path) -> None:
    click.echo("| Figure | Result | At most |\n|---|---|---|")
    missed = False
    for part in parts or PARTS:
        with TemporaryDirectory() as scratch:
            for name, value, unit, target in PARTS[part](data, Path(scratch)):
                misses = target is not None and value > target
                missed |= misses
                bound = "" if target is None else f"{target:.3g}{' MISSED' * misses}"
                click.echo(f"| {name} | {value:,.{2 if 0 < value < 10 else 0}f} {unit} | {bound} |")
    sys.exit(missed)


if __name__ == "__main__":
    main()
