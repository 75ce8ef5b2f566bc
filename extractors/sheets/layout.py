"""Works out, from a sheet's first lines, where its rows start and what its columns are."""

import csv
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mode

from extractors.errors import InputError

SEPARATORS = "\t,;|"
_DECLARED_SEPARATOR = re.compile(r'"?sep=([^"\n])', re.IGNORECASE)
_MAX_HEADER_LINES = 5
_FILE_NAME = re.compile(r"//[^?]+/[^?]*\.(pdf|html?|txt|docx?|xlsx?|pptx?|rtf|epub|zip|xml|rss)$", re.I)

# The spellings of each column's heading.
Headings = Mapping[str, Sequence[str]]
# Tells a value of the first required column.
Recogniser = Callable[[str], object]


@dataclass(frozen=True, slots=True)
class Layout:
    # How many lines come before the rows.
    start: int
    # Empty for a list of one value a line.
    separator: str
    # Names by position: of the columns that were asked for, and of the others.
    columns: dict[int, str]
    extras: dict[int, str] = field(default_factory=dict)
    # In a list, the separator with which a spreadsheet ended every line.
    padding: str = ""

    @property
    def width(self) -> int:
        return len(self.columns) + len(self.extras)


def split_line(line: str, separator: str) -> list[str]:
    return _first_record([line], separator)[0]


def find_by_header(
    sample: list[str],
    headings: Headings,
    required: Sequence[str],
    path: Path,
    recognise: Recogniser | None = None,
) -> Layout | None:
    """The layout under the first row that names every required column.

    A title such as "Links" looks like that row too. So with `recognise`, the last one above the values wins.
    """
    declared = _DECLARED_SEPARATOR.match(sample[0]) if sample else None
    found = None
    for index, line in enumerate(sample):
        if recognise and _holds_value(line, recognise):
            if found:
                return None if _is_title(found, sample, recognise) else found
            continue
        layouts = []
        for separator in declared[1] if declared else SEPARATORS:
            cells, height = _first_record(sample[index : index + _MAX_HEADER_LINES], separator)
            columns = _named_columns(cells, headings, f"{path}, line {index + 1}")
            if set(required) <= set(columns.values()):
                between = separator if len(cells) > 1 else ""
                layouts.append(Layout(index + height, between, columns, _other_columns(cells, columns)))
        found = max(layouts, key=lambda layout: (len(layout.columns), layout.width), default=found)
        if found and not recognise:
            break
    return found


def find_by_values(
    sample: list[str], headings: Headings, column: str, path: Path, recognise: Recogniser
) -> Layout | None:
    """The layout of a sheet that does not name `column`, from where its values stand."""
    hits = [index for index, line in enumerate(sample) if _holds_value(line, recognise)]
    if not hits:
        return None
    lines = [sample[index].rstrip("\n") for index in hits]
    for separator in f"{SEPARATORS} ":
        rows = [split_line(line, separator) for line in lines]
        position = next((at for at, cell in enumerate(rows[0]) if recognise(cell)), None)
        if position is None:
            continue
        above = [split_line(line, separator) for line in sample[: hits[0]]]
        at = _header_among(above, headings, position, mode(map(len, rows)))
        if _is_table(rows, position, separator, has_header=at is not None):
            names = [""] * max(map(len, rows)) if at is None else above[at]
            columns = _named_columns(names, headings, str(path))
            columns = {index: name for index, name in columns.items() if name != column} | {position: column}
            return Layout(
                hits[0] if at is None else at + 1, separator, columns, _other_columns(names, columns)
            )
    # A mistyped first address is a row for the caller to report, not a title.
    mistyped = (index for index in range(hits[0]) if re.fullmatch(r"\S+[./]\S+\s*", sample[index]))
    padding = "".join(mark for mark in SEPARATORS if all(line.endswith(mark) for line in lines))
    return Layout(next(mistyped, hits[0]), "", {0: column}, padding=padding)


def _is_title(layout: Layout, sample: list[str], recognise: Recogniser) -> bool:
    """A lone word is no heading if no line below starts with a value."""
    is_lone = not any(split_line(sample[layout.start - 1], layout.separator or "\t")[1:])
    return is_lone and not any(
        recognise(re.split("[\t,;|]", line)[0].strip(' "\n')) for line in sample[layout.start :]
    )


def _holds_value(line: str, recognise: Recogniser) -> bool:
    return not line.startswith("#") and any(
        recognise(part.strip(' "\n')) for part in re.split("[\t,;|]", line)
    )


def _header_among(above: list[list[str]], headings: Headings, position: int, width: int) -> int | None:
    """Of the rows that fit the table, the last that has a known heading, or else the last."""
    known = {_fold(spelling) for spellings in headings.values() for spelling in spellings}
    fitting = [
        index
        for index, cells in enumerate(above)
        if len(cells) == width > position and cells[position] and sum(map(bool, cells)) > 1
    ]
    return max(reversed(fitting), key=lambda index: bool(known & set(map(_fold, above[index]))), default=None)


def _is_table(rows: list[list[str]], position: int, separator: str, *, has_header: bool) -> bool:
    """Whether the separator divides columns, rather than being a part of some addresses."""
    others = [cell for row in rows for at, cell in enumerate(row) if at != position and cell]
    # An address seldom goes on after a file's name, except as in `;jsessionid=1`.
    # Addresses in a row are no columns either: all but the first would be lost without a word.
    ended = sum(
        1 for row in rows if row[1:] and _FILE_NAME.search(row[0]) and not re.match(r"#|\w+=|http", row[1])
    )
    if separator == " ":
        return position == 0 and 2 * ended > len(rows)
    if position > 0:
        return True
    if not others:
        return False
    if separator == "\t" or 2 * ended >= len(rows):
        return True
    is_marked = has_header or separator == "|" or any(" " in cell for cell in others)
    return is_marked and all(len(row) > 1 for row in rows)


def _first_record(lines: list[str], separator: str) -> tuple[list[str], int]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        return [cell.strip() for cell in next(reader, [])], reader.line_num
    except csv.Error:
        return [], 1


def _fold(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading).casefold()


def _named_columns(cells: list[str], headings: Headings, place: str) -> dict[int, str]:
    """A column's own name wins over its aliases, which then stay as extra columns."""
    folded = [_fold(cell) for cell in cells]
    columns: dict[int, str] = {}
    for name, spellings in headings.items():
        found = next((each for each in map(_fold, spellings) if each in folded), None)
        if found is None:
            continue
        if folded.count(found) > 1:
            raise InputError(f"{place}: two columns are headed {name!r}. Rename or delete one of them.")
        columns.setdefault(folded.index(found), name)
    return columns


def _other_columns(cells: list[str], columns: Mapping[int, str]) -> dict[int, str]:
    extras: dict[int, str] = {}
    for index, cell in enumerate(cells):
        if index not in columns:
            name = " ".join(cell.split()) or f"column {index + 1}"
            extras[index] = f"{name} {index + 1}" if name in extras.values() else name
    return extras
