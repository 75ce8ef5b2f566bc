"""Undoes what a spreadsheet does to cells that nobody edited."""

import re
from collections.abc import Iterable

from extractors.text.dates import MONTHS, ORDERS, parse_date, spreadsheet_date

_MONTH_NAMES = [month[:3].lower() for month in MONTHS]
_DOCKET_LIKE_DATE = re.compile(r"\d\d-\d{1,4}")
_DATE_LIKE = re.compile(
    rf"\d+([-/.])\d+\1\d+.*|[\d\s./-]*(?:{'|'.join(_MONTH_NAMES)})[a-z]*[\d\s.,/-]*|\d{{5,7}}", re.I
)


class DateStyle:
    """Whether a sheet puts the day or the month first, as its dates that can be read only one way show."""

    def __init__(self, cells: Iterable[str]) -> None:
        readings = (_readings(cell) for cell in set(cells))
        self._orders = {order for each in readings if len(each) == 1 for order in each}

    def restore(self, cell: str, written: str) -> str:
        """The cell's date in ISO 8601. `written` is what the cell held when we wrote it."""
        readings = _readings(cell)
        days = {day for order, day in readings.items() if order in self._orders} or set(readings.values())
        if written in days:
            return written
        return days.pop() if len(days) == 1 else cell


def restore_docket(cell: str, written: str) -> str:
    """A spreadsheet takes docket 08-6 for the sixth of August, and 08-9744 for a month in 9744."""
    return written if _DOCKET_LIKE_DATE.fullmatch(written) and is_date_like(cell) else cell


def restore_number(cell: str) -> str:
    """A column that is taken for numbers may gain decimals, a thousands separator or an exponent."""
    if re.fullmatch(r"\d[.,]?\d{0,9}e\+?0?\d", cell, re.I):
        return f"{float(cell.replace(',', '.')):g}"
    return re.sub(r"[.,]0{1,2}$|(?<=\d)[,. ](?=\d{3}$)", "", cell)


def is_date_like(cell: str) -> bool:
    return bool(_DATE_LIKE.fullmatch(cell))


def restore_text(cell: str, written: str) -> str:
    """Saving in an older encoding turns the letters that it lacks into question marks."""
    if cell == written or written.isascii() or len(cell) != len(written):
        return cell
    is_same = all(
        new == old or (new in "?\ufffd" and not old.isascii()) for new, old in zip(cell, written, strict=True)
    )
    return written if is_same else cell


def _readings(cell: str) -> dict[str, str]:
    """The day that the cell names in each order in which it names one."""
    days = {order: spreadsheet_date(cell) or parse_date(cell, order, short_years=True) for order in ORDERS}
    return {order: day for order, day in days.items() if day and len(day) == len("1991-10-15")}
