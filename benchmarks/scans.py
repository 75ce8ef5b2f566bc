"""Prints the word errors of OCR on real scans, upright and skewed, and what their searchable PDFs give.

python -m benchmarks.scans FOLDER

FOLDER has scans/, and scans.jsonl with a `file`, `language` and true `text` for each. Needs pdftotext.
"""

import json
import re
import subprocess
import sys
import unicodedata
from collections import Counter
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import click
from PIL import Image
from rapidfuzz.distance import Levenshtein

_MOST_ERRORS = {"en": 0.024, "fr": 0.055, "de": 0.05}
_LEAST_FOUND = 0.98
_ANGLES = (6, -10, 2, -4, 10, -7)
# Turning a picture blurs it, which may cost a word or two of a page.
_AS_WELL = 0.005
# The true text may lack running heads and page feet.
_MOST_UNJUDGED = 30


def words_of(text: str) -> list[str]:
    closed_up = re.sub(r"[-¬⸗] *\n\s*", "", unicodedata.normalize("NFC", text))
    return re.findall(r"[^\W\d_]+", closed_up.lower())


def word_errors(text: str, true_text: str) -> float:
    """The words to insert, delete or replace, over the true words. Those before and after are not judged."""
    read, true = words_of(text), words_of(true_text)
    cuts = [(start, len(read) - end) for start in range(_MOST_UNJUDGED) for end in range(_MOST_UNJUDGED)]
    return min(Levenshtein.distance(read[start:stop], true) for start, stop in cuts) / len(true)


def share_found(text: str, true_text: str) -> float:
    true = Counter(words_of(true_text))
    return (true & Counter(words_of(text))).total() / true.total()


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    rows = [json.loads(line) for line in (folder / "scans.jsonl").read_bytes().splitlines()]
    files = [folder / "scans" / Path(row["file"]).name for row in rows]
    with TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        skewed = [_turn(file, _ANGLES[place % len(_ANGLES)], scratch) for place, file in enumerate(files)]
        for row, file, upright, turned in zip(rows, files, _texts(files), _texts(skewed), strict=True):
            row["upright"], row["skewed"] = (word_errors(text, row["text"]) for text in (upright, turned))
            row["found"] = share_found(_searchable_text(file, scratch), row["text"])
            print(
                f"{file.name:24} {row['upright']:6.1%} {row['skewed']:6.1%} skewed {row['found']:6.1%} found"
            )
    holds = True
    for language, most in _MOST_ERRORS.items():
        upright_errors, skewed_errors, found = (
            fmean(row[key] for row in rows if row["language"] == language)
            for key in ("upright", "skewed", "found")
        )
        print(
            f"{language}: word errors {upright_errors:.1%} (at most {most:.1%}), skewed {skewed_errors:.1%}; "
            f"pdftotext finds {found:.1%}"
        )
        holds &= upright_errors <= most and skewed_errors <= upright_errors + _AS_WELL
    found = fmean([row["found"] for row in rows], [len(words_of(row["text"])) for row in rows])
    print(f"Of all true words, pdftotext finds {found:.1%} (at least {_LEAST_FOUND:.0%})")
    sys.exit(0 if holds and found >= _LEAST_FOUND else 1)


def _turn(file: Path, degrees: int, scratch: Path) -> Path:
    target = scratch / f"{file.stem}.png"
    with Image.open(file) as image:
        turned = image.convert("L").rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
        turned.save(target, compress_level=1, dpi=image.info.get("dpi"))
    return target


def _texts(files: list[Path]) -> list[str]:
    lines = _run(sys.executable, "-m", "harvester", "extract", "--format", "json", *files).splitlines()
    return [json.loads(line)["pages"][0]["text"] for line in lines]


def _searchable_text(file: Path, scratch: Path) -> str:
    _run(sys.executable, "-m", "harvester", "ocr", file, "--out", scratch / "searchable.pdf")
    return _run("pdftotext", scratch / "searchable.pdf", "-").decode()


def _run(*command: str | Path) -> bytes:
    return subprocess.run(command, check=True, capture_output=True).stdout


if __name__ == "__main__":
    main()
