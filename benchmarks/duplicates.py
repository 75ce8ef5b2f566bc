"""Prints what `--similar 0.8` drops among real articles, and how its work grows with the number of texts.

python -m benchmarks.duplicates [--data FOLDER] [--texts 500000]
"""

import json
import random
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from extractors.text.comparing.resemblance import find_duplicates

_WORDS_A_TEXT = 100


def _with_other_words(text: str) -> str:
    words, choose = text.split(), random.Random(text)
    for place in choose.sample(range(len(words)), len(words) // 50):
        words[place] = choose.choice(words)
    return " ".join(words)


EDITS: dict[str, Callable[[str], str]] = {
    "dateline": lambda text: f"SPRINGFIELD, Ill. (Wire) — {text}\n\nCopyright 2019 Springfield Courier.",
    "reworded": _with_other_words,
    "shortened": lambda text: text[: len(text) * 9 // 10],
}


def dropped(articles: dict[str, str], folder: Path) -> tuple[int, int]:
    """How many edited copies are left out, and how many of the articles themselves."""
    for name, text in articles.items():
        for kind, edit in {"article": str, **EDITS}.items():
            (folder / "in" / kind).mkdir(parents=True, exist_ok=True)
            (folder / "in" / kind / f"{name}.txt").write_text(edit(text), "utf-8")
    harvester, archive = [sys.executable, "-m", "harvester"], ["--archive", str(folder / "archive")]
    crawl = [*harvester, "crawl", "files", "-a", f"path={folder / 'in'}", *archive]
    subprocess.run(crawl, check=True, capture_output=True)
    export = [*harvester, "export", "jsonl", "--similar", "0.8", *archive]
    lines = subprocess.run(export, check=True, capture_output=True).stdout.splitlines()
    kept = [Path(json.loads(line)["id"]).parent.name for line in lines]
    originals = kept.count("article")
    return len(EDITS) * len(articles) - (len(kept) - originals), len(articles) - originals


def _made_up(place: int) -> str:
    """All share their first half, as pages share menus. Every tenth is a copy of one far before it."""
    original = place // 20 * 10 + 1 if place % 10 == 9 else place
    own = (f"{original}x{number}" for number in range(_WORDS_A_TEXT // 2))
    return " ".join([f"from{place}", *(f"menu{number}" for number in range(_WORDS_A_TEXT // 2)), *own])


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), default="../shared/data")
@click.option("--texts", default=100_000, help="The most made-up texts to compare.")
def main(data: Path, texts: int) -> None:
    truths = json.loads((data / "articles/ground-truth.json").read_bytes())
    with TemporaryDirectory() as folder:
        copies, distinct = dropped({name: each["articleBody"] for name, each in truths.items()}, Path(folder))
    total = len(EDITS) * len(truths)
    click.echo(f"Dropped {copies} of {total} edited copies, and {distinct} of {len(truths)} articles.")
    for count in (texts // 10, texts):
        start = time.process_time()
        found = sum(1 for _ in find_duplicates(map(_made_up, range(count)), _made_up, 0.8))
        seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        click.echo(
            f"{count:,} texts: {found:,} of {count // 10:,} copies, {seconds:.1f} CPU s, {peak // 1024} MB"
        )
    sys.exit(copies < 0.98 * total or distinct > 0)


if __name__ == "__main__":
    main()
