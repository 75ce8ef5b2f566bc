"""Times a mixed set of searches, and every view of the console, on an archive of 200,000 pages."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import click

from benchmarks.search import collection, console
from benchmarks.speed.measuring import ROOT
from harvester.archive import Archive
from harvester.archive.records.filters import Filters
from harvester.archive.results.search import Search

Timing = tuple[str, float, float]

QUERIES = (
    *("Mireles", "xylophone", "immunity", "court", "the", "judicial immunity", "state court judgment"),
    *('"securities"', '"due process"', '"of the court"', '"United States"', "42 USC 1983", "502 U.S. 9"),
    *("immunity -qualified", "(tax OR levy) AND bankruptcy NOT state", "legisl*", "constitut* right*"),
    *("judicial /5 immunity", "court /10 appeals", '"due process" /20 violat*', "Blackmnu~", "jurisdction~"),
)
FILTERS: tuple[dict[str, str], ...] = (
    {},
    {"source": "gpo"},
    {"since": "1980", "until": "1991"},
    {"tag": "shelf3"},
    {"min_quality": "0.5"},
    {"where": "committee=committee7"},
    {"where": "author=Justice4"},
    {"where": "speaker=Member42"},
)
_IN_CONSOLE = ({}, {"since": "1980", "sort": "newest"}, {"committee": "committee7"})
_BARE = "SELECT rowid FROM search WHERE search MATCH 'words : court' ORDER BY rank LIMIT 20"


def _timed(name: str, work: Callable[[], object]) -> Timing:
    began, used = time.perf_counter(), time.process_time()
    work()
    return name, time.perf_counter() - began, time.process_time() - used


def _search(archive: Archive, query: str, filters: dict[str, str]) -> object:
    """The count and 20 hits, as the command gets them."""
    with archive.catalog.read() as db:
        found = Search(db, query, Filters.of(**filters))
        return found.count, found.best(20)


def _searches(archive: Archive) -> Iterator[Timing]:
    # The first call pays for imports, which are start-up.
    _search(archive, "warming~", {})
    for query, filters in product(QUERIES, FILTERS):
        yield _timed(" ".join([query, *filters.values()]), partial(_search, archive, query, filters))


def _rows(folder: Path) -> Iterator[tuple[str, list[Timing], float, int | None]]:
    """A heading, the timings, the share of them that the figure covers, and the target in ms."""
    with Archive(folder) as archive, archive.catalog.read() as db:
        searches = list(_searches(archive))
        yield "The median search", searches, 0.5, None
        yield "95% of searches", searches, 0.95, 100
        yield f"The slowest of {len(searches)}", searches, 1, 300
        yield "A common word", [each for each in searches if each[0] == "court"], 1, None
        yield (
            "The same, ranked by bare FTS5",
            [_timed("court", lambda: db.exec_driver_sql(_BARE).all())],
            1,
            None,
        )
    asked = (urlencode({"q": query} | filters) for query, filters in product(QUERIES, _IN_CONSOLE))
    addresses = ["/", *(f"/search?{each}" for each in asked), "/search?since=1980", "/search?q=lighthouse"]
    addresses.append("/documents/scotus/900bv?page=3&q=lamp")
    views = list(console.views(folder, addresses))
    yield "The console's first view", views[:1], 1, 200
    yield f"The slowest of {len(views)} views", views, 1, 200


@click.command(help=__doc__)
@click.option(
    "--data",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default=ROOT.parent / "shared/data",
    help="The folder of real files.",
)
@click.option("--pages", type=click.IntRange(collection.ROUND), default=200_000)
@click.option(
    "--keep",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="Build the archive here, or use the one that is here.",
)
@click.option("--slowest", default=0, metavar="N", help="List this many of the slowest on standard error.")
def main(data: Path, pages: int, keep: Path | None, slowest: int) -> None:
    missed = False
    with TemporaryDirectory() as scratch:
        folder = keep or Path(scratch) / "archive"
        if not folder.exists():
            collection.build(folder, data / "scotus/volumes/502bv.pdf", pages)
        click.echo("| Figure | Wall | CPU | At most |\n|---|---|---|---|")
        for heading, timings, share, target in _rows(folder):
            place = math.ceil(share * len(timings)) - 1
            wall, cpu = (1000 * sorted(each[column] for each in timings)[place] for column in (1, 2))
            misses = target is not None and wall > target
            missed |= misses
            bound = f"{target} ms{', **missed**' * misses}" if target else ""
            click.echo(f"| {heading} | {wall:.0f} ms | {cpu:.0f} ms | {bound} |")
            for name, _, seconds in sorted(timings, key=lambda each: -each[2])[: slowest * (share == 1)]:
                click.echo(f"{1000 * seconds:6.0f} ms of CPU: {name}", err=True)
    sys.exit(missed)


if __name__ == "__main__":
    main()
