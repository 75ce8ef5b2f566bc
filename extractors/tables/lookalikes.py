"""Lists, tables of contents, formulas and justified prose line up too, but are no tables."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean, median

from extractors.tables.model import Area, Cell
from extractors.tables.phrases import LIST_MARK, Phrase

_PAGE_NUMBER = re.compile(r"\d{1,4}|[ivxlc]+|[A-Z]?\d*-\d+")


def is_table(body: Sequence[Sequence[Cell]], width: int, is_ruled: bool, has_head: bool) -> bool:
    """Less is asked of rows that lie between rules."""
    rows = [row for row in body if len(row) > 1]
    cells = [cell for row in rows for cell in row]
    columns: list[list[Phrase]] = [[] for _ in range(width)]
    for cell in cells:
        columns[cell.columns.start].append(Phrase(cell.words))
    is_wide_pair = has_head and width > 3 and len(cells) == width * len(rows)
    fewest = 1 if is_ruled and has_head else 2 if is_ruled or is_wide_pair else 3
    if len(rows) < max(fewest, 0.4 * len(body)) or len(cells) < 0.45 * width * len(rows):
        return False
    if sum(len(cell.columns) > 1 for cell in cells) > len(cells) / 5:
        return False
    columns = [column for column in columns if 2 * len(column) >= len(rows)]
    if columns and not (is_ruled and has_head) and _share(columns[0], LIST_MARK) > 0.7:
        del columns[0]
    if len(columns) < 2 or all(fmean(len(each.words) for each in column) > 6 for column in columns):
        return False
    is_in_line = fmean(map(_share_in_line, columns)) > 0.5
    if is_ruled:
        return is_in_line or len(rows) < 3
    if figures := sum(map(_is_of_figures, columns[1:])):
        is_contents = figures == 1 and len(columns) <= 3 and _are_page_numbers(columns[-1])
        return is_in_line and not is_contents
    # Words alone must be short entries, neatly set.
    texts = [each for column in columns for each in column]
    return (
        len(columns) > 2
        and len(rows) > 3
        and min(map(_share_in_line, columns)) > 0.8
        and fmean(len(each.words) for each in texts) < 4
        and fmean(each.text[0].islower() for each in columns[0]) < 0.5
    )


def _share(column: list[Phrase], pattern: re.Pattern[str]) -> float:
    return fmean(bool(pattern.fullmatch(each.text)) for each in column)


def _is_of_figures(column: list[Phrase]) -> bool:
    figures = [each.text for each in column if each.is_figure]
    return len(figures) > 0.6 * len(column) and any(map(str.isdigit, "".join(figures)))


def _share_in_line(column: list[Phrase]) -> float:
    """Of the cells whose left edges, right edges or middles are in line, whichever are most."""
    areas = [Area.around(each.words) for each in column]
    shares = []
    for places in zip(
        *((area.left, area.right, (area.left + area.right) / 2) for area in areas), strict=True
    ):
        usual = median(places)
        shares.append(fmean(abs(place - usual) < 0.4 * column[0].words[0].size for place in places))
    return max(shares)


def _are_page_numbers(column: list[Phrase]) -> bool:
    numbers = [int(each.text) for each in column if each.text.isdecimal() and len(each.text) < 5]
    falls = sum(first > second for first, second in pairwise(numbers))
    return _share(column, _PAGE_NUMBER) > 0.8 and falls <= len(numbers) / 6
