"""Prints how exactly `harvester split` reads the real volumes of the U.S. Reports.

python -m benchmarks.us_reports [--data FOLDER]

Opinions are compared with the model-labelled tables in truth/. Orders are compared with a second reading,
which shares no code with ours: Poppler's text, with page numbers counted from truth/.
"""

import csv
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

from benchmarks.us_reports_edition import flowing_words, styled_words

_VOLUMES = (502, 557)
_ORDER = re.compile(r"Nos?\. ?(\d+, Orig\.|[\dA-Z]+ ?(?:– ?\d+)?(?=[.,;]| \()|(?=[–—]))")
_DATE_LINE = re.compile(r"([A-Z][a-z]+ \d+, \d{4})\*?")


class Figure(NamedTuple):
    name: str
    found: int
    total: int


def measure(data: Path, folder: Path) -> list[Figure]:
    """`folder` is what `split` made of the volumes in `data`."""
    cases = _rows(folder / "cases.csv", ",")
    truth = data / "scotus/truth"
    opinions = [
        (row["citation"], row["ml_last_page"], row["ml_printed_docket"], row["ml_printed_date_decided"])
        for volume in _VOLUMES
        for row in _rows(truth / f"{volume}.cases.tsv")
    ]
    in_chambers = [
        (row["citation"], row["last_page"], row["docket"], row["date_decided"])
        for row in _rows(truth / "in_chambers.tsv")
    ]
    orders = [order for volume in _VOLUMES for order in _orders(data, volume)]

    def matched(name: str, kind: str, wanted: list[tuple[str, ...]], *columns: str) -> Figure:
        found = Counter(tuple(case[each] for each in columns) for case in cases if case["kind"] == kind)
        return Figure(
            name, (found & Counter(wanted)).total(), max(len(wanted), found.total() * (kind != "TABLE"))
        )

    fields = ("citation", "last_page", "docket", "decided")
    return [
        matched(
            "Opinions with the right citation, last page, docket and date", "opinion", [*opinions], *fields
        ),
        matched("In-chambers opinions, likewise", "in-chambers", [*in_chambers], *fields),
        matched(
            "Orders with the right page, docket and date", "TABLE", orders, "citation", "docket", "decided"
        ),
        Figure("Pages with the right number and section", *_pages(truth, folder)),
        Figure("Records flagged", sum(bool(case["flags"]) for case in cases), len(cases)),
    ]


def measure_edition(data: Path, printed: Path, flowing: Path) -> list[Figure]:
    """The folders are what `split` made of the volumes, without `--flowing` and with it."""
    styled = [
        styled_words(data / f"scotus/volumes/{volume}bv.pdf", printed / f"US/{volume}") for volume in _VOLUMES
    ]

    def summed(name: str, style: str) -> Figure:
        return Figure(name, sum(each[style][0] for each in styled), sum(each[style][1] for each in styled))

    return [
        summed("Words in italics, as Poppler's fonts have them", "italic"),
        summed("Words in small capitals, likewise", "small-caps"),
        Figure("Words that the flowing and the printed form share", *flowing_words(printed, flowing)),
    ]


def _rows(file: Path, delimiter: str = "\t") -> list[dict[str, str]]:
    with file.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter=delimiter))


def _orders(data: Path, volume: int) -> Iterator[tuple[str, ...]]:
    (span,) = (
        row for row in _rows(data / f"scotus/truth/{volume}.sections.tsv") if row["section"] == "orders"
    )
    file = data / f"scotus/volumes/{volume}bv.pdf"
    command = ["pdftotext", "-layout", "-f", span["pdf_first"], "-l", span["pdf_last"], str(file), "-"]
    day = ""
    pages = subprocess.check_output(command, encoding="utf-8").split("\f")
    for number, page in enumerate(pages, int(span["printed_first"])):
        # The first line is the typesetter's.
        lines = [line for line in page.splitlines() if line.strip()][1:]
        margin = min((len(line) - len(line.lstrip()) for line in lines), default=0)
        for line in (line.strip() for line in lines if line[margin] == " "):
            if dated := _DATE_LINE.fullmatch(line):
                day = datetime.strptime(dated[1], "%B %d, %Y").date().isoformat()
            elif order := _ORDER.match(line):
                docket = order[1] if "Orig" in order[1] else order[1].replace(" ", "").replace("–", "-")
                yield f"{volume} U.S. {number}", docket, day


def _pages(truth: Path, folder: Path) -> tuple[int, int]:
    """Roman numbers are checked at the ends of each run, and arabic ones throughout."""
    right = total = 0
    for volume in _VOLUMES:
        pages = _rows(folder / f"US/{volume}/pages.csv", ",")
        for span in _rows(truth / f"{volume}.sections.tsv"):
            run = pages[int(span["pdf_first"]) - 1 : int(span["pdf_last"])]
            first, last = span["printed_first"].strip("-"), span["printed_last"].strip("-")
            labels = dict(enumerate(map(str, range(int(first), int(last) + 1)))) if first.isdigit() else {}
            labels |= {0: first, len(run) - 1: last}
            section = "front_matter" if span["section"] in ("spine", "title") else span["section"]
            for place, page in enumerate(run):
                right += (page["page"], page["section"]) == (labels.get(place, page["page"]), section)
            total += len(run)
    return right, total


@click.command(help=__doc__.splitlines()[0])
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=Path(__file__).resolve().parents[2] / "shared/data",
    help="The folder of real files.",
)
def main(data: Path) -> None:
    with TemporaryDirectory() as folder, TemporaryDirectory() as flowing:
        split = [sys.executable, "-m", "harvester", "split", str(data / "scotus/volumes")]
        for options in (["--out", folder], ["--out", flowing, "--flowing"]):
            subprocess.run([*split, *options], check=True, capture_output=True)
        figures = [*measure(data, Path(folder)), *measure_edition(data, Path(folder), Path(flowing))]
    click.echo("| Volumes 502 and 557 | Count | Share |\n|---|---|---|")
    for name, count, total in figures:
        click.echo(f"| {name} | {count:,} of {total:,} | {count / total:.2%} |")


if __name__ == "__main__":
    main()
