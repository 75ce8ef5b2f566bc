"""Prints how accurately real files are typed, read, scored and sorted, each figure beside its target.

python -m benchmarks.accuracy [PART...] [--data FOLDER] [--misses]
"""

import csv
import gzip
import json
import os
import re
import shutil
import subprocess
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import correlation, fmean
from tempfile import TemporaryDirectory
from typing import Any

import click

from extractors.formats import format_for
from extractors.ocr.quality import score_text
from extractors.options import ReadOptions

ROOT = Path(__file__).resolve().parent.parent
_TEXT_TYPE = re.compile(r"text/.*|message/.*|application/(.*\+xml|xml|mbox|x-tex)")
_LEAST_CORRELATION = {"en": 0.8, "fr": 0.6, "de": 0.6}
# Scans whose text layer is only a stamp, with words that are on the paper alone (model-transcribed).
_STAMPED = {
    "theses/pdf/etd-104.pdf": "Presented to the Faculty",
    "extract/pdf/flp-gov.uscourts.cand.203070.27.0.pdf": "UNITED STATES DISTRICT COURT",
}


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    target: float
    basis: str
    misses: Sequence[str] = ()

    @property
    def holds(self) -> bool:
        return self.value >= self.target


def extraction(data: Path) -> Iterator[Figure]:
    expected = {row["file"]: row for row in _json_lines(data / "extract/expected.jsonl")}
    with TemporaryDirectory() as folder:
        copies = {name: Path(folder, str(number)) for number, name in enumerate(expected)}
        for name, copy in copies.items():
            shutil.copyfile(data / "extract" / name, copy)
        found = dict(zip(expected, _extract(*copies.values()), strict=True))
    typed = {name: found[name][0]["mime"] == row["mime"] for name, row in expected.items()}
    binary = {
        name: right for name, right in typed.items() if not _TEXT_TYPE.fullmatch(expected[name]["mime"])
    }
    yield _share("Types of binary files", binary, 1)
    yield _share("Types of all files", typed, 0.95)
    texts = {name: _text_of(records) for name, records in found.items()}
    phrases = {
        f"{name}, phrase {number}: {phrase}": _normal(phrase) in texts[name]
        for name, row in expected.items()
        for number, phrase in enumerate(row["contains"], 1)
        if phrase not in row.get("hard", ())
    }
    yield _share("Phrases found", phrases, 0.92)
    counted = {
        name: len(found[name][0]["pages"]) == found[name][0]["page_count"] == row["pages"]
        for name, row in expected.items()
        if "pages" in row and not row.get("password")
    }
    yield _share("Page counts", counted, 1)
    answered = {name: _is_answered(records) for name, records in found.items()}
    yield _share("Files read, or skipped with a reason", answered, 1)


def ocr_decisions(data: Path) -> Iterator[Figure]:
    scans = zip(_STAMPED.items(), _extract(*(data / name for name in _STAMPED)), strict=True)
    read = {
        name: words.casefold() in _text_of(records).casefold()
        and all(page["method"] == "ocr" for page in records[0]["pages"])
        for (name, words), records in scans
    }
    yield _share("Stamped scans given their real text", read, 1)
    # With OCR off, every page that would be sent to it has the method "none".
    volumes = _extract(*sorted(data.glob("scotus/volumes/*.pdf")), "--ocr", "never")
    spared = {
        f"{volume['name']}, page {page['number']}": page["method"] != "none"
        for volume, *_ in volumes
        for page in volume["pages"]
        if page["text"].strip()
    }
    yield _share("Pages of bound volumes spared OCR", spared, 1)


def score_correlations(data: Path) -> Iterator[Figure]:
    """The language is detected. A passage that gets no score counts as scoring 0."""
    pairs = _json_lines(data / "ocr/pairs.jsonl")
    for language, target in _LEAST_CORRELATION.items():
        chosen = [pair for pair in pairs if pair["lang"] == language]
        scores = [score_text(pair["ocr"]) or 0 for pair in chosen]
        value = correlation(_ranks(scores), _ranks([-pair["cer"] for pair in chosen]))
        yield Figure(f"Quality against error rate, {language}", value, target, f"{len(chosen)} passages")


def articles(data: Path) -> Iterator[Figure]:
    truths = json.loads((data / "articles/ground-truth.json").read_bytes())
    texts = []
    with TemporaryDirectory() as folder:
        file = Path(folder, "page")
        for name, truth in truths.items():
            file.write_bytes(gzip.decompress((data / f"articles/html/{name}.html.gz").read_bytes()))
            options = ReadOptions(article=True, charset="utf-8", base_url=truth["url"])
            (page,) = format_for("text/html").read(file, "text/html", options, Path(folder)).pages
            texts.append((page.text, truth["articleBody"]))
    yield Figure("Article text, F1", article_f1(texts), 0.975, f"{len(truths)} pages")


def article_f1(texts: Iterable[tuple[str, str]]) -> float:
    """The metric of Zyte's article-extraction-benchmark, over pairs of extracted and true text."""
    precisions, recalls = [], []
    for text, truth in texts:
        found, wanted = _shingles(text), _shingles(truth)
        right = (found & wanted).total()
        precisions += [right / found.total()] if found else []
        recalls += [right / wanted.total()] if wanted else []
    precision, recall = fmean(precisions), fmean(recalls)
    return 2 * precision * recall / (precision + recall)


def theses(data: Path) -> Iterator[Figure]:
    """The labels are the list of departments. Placing a page that has no label counts as wrong."""
    pages = _json_lines(data / "theses/title_pages.jsonl")
    labels = {page["id"]: (page["department"] or "").lower() for page in pages}
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for page in pages:
            (folder / f"{page['id']}.txt").write_text(page["text"], "utf-8")
        with (folder / "list.csv").open("w", encoding="utf-8", newline="") as sheet:
            listed = (
                (name, f"1/{number}") for number, name in enumerate(sorted(set(labels.values()) - {""}))
            )
            csv.writer(sheet).writerows([("department", "handle"), *listed])
        _harvester("triage", folder, "--out", folder / "out", "--departments", folder / "list.csv")
        with (folder / "out/triage.csv").open(encoding="utf-8", newline="") as sheet:
            placed = {row["id"]: row["department"] for row in csv.DictReader(sheet)}
    right = {name: placed[name] == label for name, label in labels.items()}
    yield _share(
        "Labelled title pages placed rightly", {key: right[key] for key in right if labels[key]}, 0.9
    )
    yield _share("Placements that are right", {key: right[key] for key in right if placed[key]}, 0.97)


PARTS: dict[str, Callable[[Path], Iterator[Figure]]] = {
    "extraction": extraction,
    "ocr": ocr_decisions,
    "quality": score_correlations,
    "articles": articles,
    "theses": theses,
}


@click.command(help=__doc__.splitlines()[0])
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=ROOT.parent / "shared/data",
    help="The folder of real files.",
)
@click.option("--misses", is_flag=True, help="List what each figure missed.")
def main(parts: Sequence[str], data: Path, misses: bool) -> None:
    click.echo("| Figure | Result | Of | Target |\n|---|---|---|---|")
    figures = []
    for part in parts or PARTS:
        for figure in PARTS[part](data):
            target = f"{figure.target:.2f}" + ("" if figure.holds else " MISSED")
            click.echo(f"| {figure.name} | {figure.value:.3f} | {figure.basis} | {target} |")
            figures.append(figure)
    for figure in figures if misses else ():
        for miss in figure.misses:
            click.echo(f"{figure.name}: {miss}")
    sys.exit(0 if all(figure.holds for figure in figures) else 1)


def _share(name: str, checks: Mapping[str, bool], target: float) -> Figure:
    right = sum(checks.values())
    misses = [check for check, passed in checks.items() if not passed]
    return Figure(name, right / max(len(checks), 1), target, f"{right:,} of {len(checks):,}", misses)


def _harvester(*arguments: object) -> str:
    defaults = {name: value for name, value in os.environ.items() if not name.startswith("HARVESTER_")}
    command = [sys.executable, "-m", "harvester", *map(str, arguments)]
    done = subprocess.run(command, env=defaults | {"PYTHONPATH": str(ROOT)}, capture_output=True)
    if done.returncode not in (0, 3):
        raise click.ClickException(done.stderr.decode())
    return done.stdout.decode()


def _extract(*arguments: object) -> list[list[dict[str, Any]]]:
    """For each file, its own record and then those of its members."""
    families: list[list[dict[str, Any]]] = []
    for record in map(json.loads, _harvester("extract", "--format", "json", *arguments).splitlines()):
        if record["parent"] is None:
            families.append([])
        families[-1].append(record)
    return families


def _is_answered(records: Sequence[dict[str, Any]]) -> bool:
    explained = any(record["reason"] for record in records)
    return all(record["status"] != "failed" for record in records) and (explained or bool(_text_of(records)))


def _text_of(records: Sequence[dict[str, Any]]) -> str:
    return _normal(" ".join(page["text"] for record in records for page in record["pages"]))


def _normal(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


def _json_lines(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_bytes().splitlines()]


def _ranks(values: Sequence[float]) -> list[float]:
    """Equal values share the mean of their places."""
    ordered = sorted(values)
    return [ordered.index(value) + ordered.count(value) / 2 for value in values]


def _shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[at : at + 4]) for at in range(max(len(words) - 3, 1)) if words)


if __name__ == "__main__":
    main()
