"""Reads CSV, TSV and plain lists as people save them, and writes CSV that is safe to open."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from extractors.errors import InputError
from extractors.sheets.layout import Layout, find_by_header, find_by_values, split_line
from extractors.text.charsets import encoding_of

SAMPLE_LINES = 200
MAX_LINE = 1024**2
_SAVE_AS_CSV = 'In your spreadsheet program, save it as "CSV UTF-8".'
_GIVE_ADDRESSES = "List addresses that start with http:// or https://."
_BINARY = re.compile(r"\A(PK\x03\x04|%PDF-|\{\\rtf)|[\x00-\x07]")
_COMMENT = re.compile(r"(^\s*#|[ \t]#\s).*")
# Apostrophes are included so that text which starts like a guarded cell also survives the round trip.
_FORMULA = re.compile(r"[\s']*[=+\-@＝＋－＠\t\r\n]")
_SIGNED = re.compile(r"-|-(?:\d{1,3}(?:,\d{3})+|\d+|(?=\.))(?:\.\d+)?%?", re.ASCII)


@dataclass(slots=True)
class Row:
    """`row["url"]` is the cell of a column that was asked for; it is empty if the sheet has none."""

    line: int
    cells: dict[str, str]
    # The filled cells of all other columns, under the sheet's own headings.
    extras: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")


def read_sheet(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    aliases: Mapping[str, Sequence[str]] | None = None,
    headless: Callable[[str], object] | None = None,
    on_bad_row: Callable[[int, str], None] | None = None,
) -> Iterator[Row]:
    """Stream the rows that are not blank, with their cells trimmed.

    Headings match whatever their case, spacing and punctuation; `aliases` gives a column's other headings.
    With `headless`, which recognises an address in the first required column, the header may be missing.
    A row that cannot be split raises InputError, unless `on_bad_row` takes its line number and the reason.
    """

    def refuse(line: int, reason: str) -> None:
        raise InputError(f"{path}, line {line}: {reason}")

    headings = {name: (name, *(aliases or {}).get(name, ())) for name in (*required, *optional)}
    with _open_text(path) as file:
        lines = _lines(file, path)
        sample = list(islice(lines, SAMPLE_LINES))
        if _BINARY.search("".join(sample)):
            raise InputError(f"{path} is a workbook or another binary file, not text. {_SAVE_AS_CSV}")
        layout = find_by_header(sample, headings, required, path, headless)
        if layout is None and headless:
            layout = find_by_values(sample, headings, required[0], path, headless)
        if layout is None:
            remedy = _GIVE_ADDRESSES if headless else "Add or rename the headings."
            raise InputError(f"{_no_header(path, sample, required)} {remedy}")
        body = chain(sample[layout.start :], lines)
        if layout.separator:
            yield from _table_rows(body, layout, on_bad_row or refuse)
        else:
            yield from _list_rows(body, layout)


class SheetWriter:
    """Writes a UTF-8 CSV file in which no cell can run as a formula. Use it as a context manager."""

    def __init__(self, path: Path, columns: Sequence[str], *, quote_all: bool = False) -> None:
        self._columns = columns
        self._file = path.open("w", encoding="utf-8", errors="backslashreplace", newline="")
        self._writer = csv.writer(self._file, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL)
        self._writer.writerow(map(_guard, columns))

    def write(self, row: Mapping[str, object]) -> None:
        """A column that `row` lacks, or holds None for, stays empty."""
        self._writer.writerow(map(_guard, map(row.get, self._columns)))

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> "SheetWriter":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def write_table(path: Path, rows: Sequence[Sequence[str]]) -> None:
    """As `SheetWriter` does, but a negative number stays a number, and a dash a dash."""
    width = max(map(len, rows))
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        csv.writer(file).writerows(
            [cell if _SIGNED.fullmatch(cell) else _guard(cell) for cell in row] + [""] * (width - len(row))
            for row in rows
        )


def _guard(value: object) -> object:
    if not isinstance(value, str):
        return value if value is None or isinstance(value, int | float) else _guard(str(value))
    text = value.replace("\0", "")
    if not text or text[0].isalnum():
        return text
    return f"'{text}" if _FORMULA.match(text) else text


def _unguard(cell: str) -> str:
    return (cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell).strip()


def _open_text(path: Path) -> TextIO:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the file's name.") from error
    return io.TextIOWrapper(io.BytesIO(data), encoding_of(data), "replace")


def _lines(file: TextIO, path: Path) -> Iterator[str]:
    while line := file.readline(MAX_LINE):
        if len(line) == MAX_LINE:
            raise InputError(f"{path} has a line of over {MAX_LINE:,} characters. {_SAVE_AS_CSV}")
        yield line.lstrip("\ufeff")


def _no_header(path: Path, sample: list[str], required: Sequence[str]) -> str:
    first = next((line.strip() for line in sample if line.strip()), None)
    columns = " and ".join(map(repr, required))
    found = f"It starts with {first[:80]!r}" if first else "It is empty"
    return f"{path} has no header row that names {columns}. {found}."


def _list_rows(lines: Iterable[str], layout: Layout) -> Iterator[Row]:
    """Each line is one value, whatever commas it holds."""
    (column,) = layout.columns.values()
    for number, line in enumerate(lines, layout.start + 1):
        value = _COMMENT.sub("", line).strip().rstrip(layout.padding)
        if len(value) > 1 and value[0] == value[-1] == '"':
            value = value[1:-1].replace('""', '"').strip()
        if value.strip(",;"):
            yield Row(number, {column: _unguard(value)}, {})


def _table_rows(lines: Iterable[str], layout: Layout, bad_row: Callable[[int, str], None]) -> Iterator[Row]:
    for number, raw in _records(lines, layout, bad_row):
        cells = [_unguard(cell) for cell in raw]
        if not any(cells):
            continue
        if any(cells[layout.width :]):
            advice = f"Put quotes around a cell that holds {layout.separator!r}."
            bad_row(number, f"the row has {len(cells)} cells, but there are {layout.width} columns. {advice}")
            continue
        cells += [""] * (layout.width - len(cells))
        known = {name: cells[index] for index, name in layout.columns.items()}
        extras = {name: cells[index] for index, name in layout.extras.items() if cells[index]}
        yield Row(number, known, extras)


def _records(
    lines: Iterable[str], layout: Layout, bad_row: Callable[[int, str], None]
) -> Iterator[tuple[int, list[str]]]:
    """Each record with the line on which it starts. A stray quote costs one line, not all that follow."""
    source = iter(lines)
    taken: list[str] = []
    given_back: list[str] = []

    def unread() -> Iterator[str]:
        while line := given_back.pop() if given_back else next(source, ""):
            taken.append(line)
            yield line

    number = layout.start + 1
    while True:
        try:
            for cells in csv.reader(unread(), delimiter=layout.separator, skipinitialspace=True, strict=True):
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            if taken[0].count('"') % 2 == 0 and (cells := split_line(taken[0], layout.separator)):
                yield number, cells
            else:
                bad_row(number, "a quote is never closed, or a cell is too long. Close or remove the quote.")
            given_back.extend(reversed(taken[1:]))
            taken.clear()
            number += 1
