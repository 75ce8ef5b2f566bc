"""Prints how exactly `harvester export speeches` reads real hearings.

python -m benchmarks.hearings [--data FOLDER]

The transcripts of hearings/labelled and the PDF of hearings/built are crawled, and their turns are compared
with the model-labelled tables beside them. A turn is right if its label and its first six words are.
"""

import csv
import json
import lzma
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from difflib import SequenceMatcher
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import click

Row = dict[str, Any]
# A turn ends in the right place if its length is within this many words of what the labels allow.
_SLACK = 3


class Figure(NamedTuple):
    name: str
    value: float
    target: float


def export_speeches(hearings: Path, folder: Path) -> dict[str, list[Row]]:
    """By the name of each file."""
    (folder / "in").mkdir()
    for packed in hearings.glob("labelled/*.xz"):
        (folder / "in" / packed.stem).write_bytes(lzma.decompress(packed.read_bytes()))
    for pdf in hearings.glob("built/*.pdf"):
        shutil.copy(pdf, folder / "in")
    harvester = [sys.executable, "-m", "harvester"]
    archive = ["--archive", str(folder / "archive")]
    crawl = [*harvester, "crawl", "files", "-a", f"path={folder / 'in'}", *archive]
    subprocess.run(crawl, check=True, capture_output=True)
    done = subprocess.run([*harvester, "export", "speeches", *archive], check=True, capture_output=True)
    found = defaultdict(list)
    for turn in map(json.loads, done.stdout.splitlines()):
        found[turn["id"].rpartition("/")[2]].append(turn)
    return found


def measure(hearings: Path, found: dict[str, list[Row]]) -> list[Figure]:
    turns, speakers = _rows(hearings / "labelled/turns.tsv"), _rows(hearings / "labelled/speakers.tsv")
    speeches = defaultdict(list)
    for row in turns:
        if row["kind"] == "speech":
            speeches[row["file"]].append(row)
    given = {name: _speeches(found[f"{name}.htm"]) for name in speeches}
    pairs = {name: paired(wanted, given[name]) for name, wanted in speeches.items()}
    matched = [pair for each in pairs.values() for pair in each]
    everything = sum(map(len, [*speeches.values(), *given.values()]))
    worst = min(2 * len(pairs[name]) / (len(speeches[name]) + len(given[name])) for name in pairs)
    statements = [row for row in turns if row["kind"] == "prepared statement"]
    said = {(name, turn["speaker"]): turn for name, each in given.items() for turn in reversed(each)}
    people = [(row, said.get((row["file"], row["speaker"]), {})) for row in speakers]
    figures = [
        Figure("Turns and speakers, F1", 2 * len(matched) / everything, 0.998),
        Figure("The same in the worst hearing", worst, 0.98),
        Figure("Turns that end in the right place", _share([ends_well(*pair) for pair in matched]), 0.99),
        Figure("Prepared statements found", _share([_is_found(row, found) for row in statements]), 0.9),
        Figure("Names", _share([is_named(row, turn.get("name")) for row, turn in people]), 0.97),
        Figure("Roles", _share([turn.get("role") in row["role"].split("|") for row, turn in people]), 0.98),
    ]
    for pdf in sorted(hearings.glob("built/*.pdf")):
        wanted, in_pdf = speeches[pdf.stem], _speeches(found[pdf.name])
        pages = {row["line"]: int(row["printed_page"]) for row in _rows(pdf.with_suffix(".pages.tsv"))}
        right = paired(wanted, in_pdf)
        figures += [
            Figure("Turns of the PDF, F1", 2 * len(right) / (len(wanted) + len(in_pdf)), 0.99),
            Figure("Their pages", _share([turn["page"] == pages[row["line"]] for row, turn in right]), 0.98),
        ]
    return figures


def paired(wanted: list[Row], given: list[Row]) -> list[tuple[Row, Row]]:
    keys = [(row["speaker"].lower(), row["opening"]) for row in wanted]
    ours = [(turn["speaker"].lower(), " ".join(_words(turn["text"])[:6])) for turn in given]
    blocks = SequenceMatcher(None, keys, ours, autojunk=False).get_matching_blocks()
    return [(wanted[a + step], given[b + step]) for a, b, size in blocks for step in range(size)]


def ends_well(row: Row, turn: Row) -> bool:
    return int(row["words"]) - _SLACK <= len(_words(turn["text"])) <= int(row["most"]) + _SLACK


def is_named(row: Row, name: str | None) -> bool:
    """By the first given name and the surname. Where the transcript prints no name, there must be none."""
    if not row["names"] or not name:
        return not row["names"] and not name
    ours = _words(name)
    return any((ours[0], ours[-1]) == (each[0], each[-1]) for each in map(_words, row["names"].split("|")))


def _is_found(row: Row, found: dict[str, list[Row]]) -> bool:
    statements = (turn for turn in found[f"{row['file']}.htm"] if turn["kind"] == row["kind"])
    return any(row["opening"] in " ".join(_words(turn["text"])) for turn in statements)


def _speeches(turns: list[Row]) -> list[Row]:
    return [turn for turn in turns if turn["kind"] == "speech"]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"\[[^\]]*\]", " ", text).lower())


def _share(verdicts: list[bool]) -> float:
    return sum(verdicts) / max(len(verdicts), 1)


def _rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), default="../shared/data")
def main(data: Path) -> None:
    with TemporaryDirectory() as folder:
        figures = measure(data / "hearings", export_speeches(data / "hearings", Path(folder)))
    for name, value, target in figures:
        click.echo(f"{name:<36} {value:.4f}  (target {target})")
    sys.exit(any(value < target for _, value, target in figures))


if __name__ == "__main__":
    main()
