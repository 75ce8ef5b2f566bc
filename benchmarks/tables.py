"""Prints how well `extract --tables` finds tables and their cells, by the adjacency measure of ICDAR 2013.

python -m benchmarks.tables FOLDER

FOLDER has tables/, and tables.jsonl with a `file` and its true `tables` for each PDF. A table's `cells` are
[row, column, rows spanned, columns spanned, text].
"""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count, pairwise, product
from pathlib import Path
from statistics import fmean, harmonic_mean

import click

from extractors.text.markup import Element, parse_html

Cell = tuple[int, int, int, int, str]
Pairs = Counter[tuple[str, str, str]]

_LEAST_F1 = 0.94


def neighbours(tables: Iterable[Iterable[Cell]]) -> Pairs:
    """Each filled cell with the nearest to its right and below it. Only letters and digits are compared."""
    pairs: Pairs = Counter()
    for table in tables:
        cells = [cell for cell in table if cell[4].strip()]
        texts = ["".join(filter(str.isalnum, cell[4].casefold())) for cell in cells]
        places = [
            (row, column, number)
            for number, (top, left, down, across, _) in enumerate(cells)
            for row, column in product(range(top, top + down), range(left, left + across))
        ]
        for way, ordered in ("right", places), ("below", [(x, y, number) for y, x, number in places]):
            found = {(a[2], b[2]) for a, b in pairwise(sorted(ordered)) if a[0] == b[0] and a[2] != b[2]}
            pairs.update((texts[first], texts[second], way) for first, second in found)
    return pairs


def tables_in(xhtml: str) -> list[list[Cell]]:
    return [list(_cells(table)) for table in parse_html(xhtml).iter("table")]


def precision_and_recall(found: Pairs, true: Pairs) -> tuple[float, float]:
    right = (found & true).total()
    return right / (found.total() or 1), right / true.total()


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    rows = [json.loads(line) for line in (folder / "tables.jsonl").read_bytes().splitlines()]
    command = [sys.executable, "-m", "harvester", "extract", "--tables", "--format=xhtml", "--ocr=never"]
    files = [folder / row["file"] for row in rows]
    output = subprocess.run([*command, *files], check=True, capture_output=True).stdout.decode()
    scores = []
    for row, xhtml in zip(rows, output.split("<!DOCTYPE html>")[1:], strict=True):
        found = neighbours(tables_in(xhtml))
        readings = (row[key] for key in ("tables", "other_reading") if key in row)
        truths = (neighbours(table["cells"] for table in reading) for reading in readings)
        scores.append(max((precision_and_recall(found, true) for true in truths), key=sum))
        print(f"{row['file']:24} precision {scores[-1][0]:.3f}, recall {scores[-1][1]:.3f}")
    precision, recall = map(fmean, zip(*scores, strict=True))
    f1 = harmonic_mean([precision, recall])
    print(f"precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f} (at least {_LEAST_F1})")
    sys.exit(0 if f1 >= _LEAST_F1 else 1)


def _cells(table: Element) -> Iterator[Cell]:
    taken: set[tuple[int, int]] = set()
    for top, row in enumerate(table.iter("tr")):
        for cell in row:
            left = next(column for column in count() if (top, column) not in taken)
            down, across = int(cell.get("rowspan", "1")), int(cell.get("colspan", "1"))
            taken.update(product(range(top, top + down), range(left, left + across)))
            yield top, left, down, across, "".join(cell.itertext())


if __name__ == "__main__":
    main()
