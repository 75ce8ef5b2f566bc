"""Undoes what a spreadsheet does to cells that nobody edited."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, timedelta

from extractors.usreports.dockets import MONTHS

_MONTH_NAMES = [month[:3].lower() for month in MONTHS]
_TIME = re.compile(r"[ T]\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?$", re.I)
_DOCKET_LIKE_DATE = re.compile(r"\d\d-\d{1,4}")
_DATE_LIKE = re.compile(
    rf"\d+([-/.])\d+\1\d+.*|[\d\s./-]*(?:{'|'.join(_MONTH_NAMES)})[a-z]*[\d\s.,/-]*|\d{{5,7}}", re.I
)
_SPREADSHEET_EPOCH = date(1899, 12, 30)


class DateStyle:
    """Whether a sheet puts the day or the month first, as its dates that can be read only one way show."""

    def __init__(self, cells: Iterable[str]) -> None:
        readings = (_readings(cell) for cell in set(cells))
        self._orders = {order for each in readings if len(each) == 1 for order in each} & {"dmy", "mdy"}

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
    found = {}
    for order, year, month, day in _orders(_TIME.sub("", cell)):
        with suppress(ValueError, OverflowError):
            if year < 100:
                year += 2000 if 2000 + year <= date.today().year else 1900
            found[order] = date(year, month, day).isoformat()
    return found


def _orders(cell: str) -> Iterator[tuple[str, int, int, int]]:
    if re.fullmatch(r"[0-9]{5}", cell):
        day = _SPREADSHEET_EPOCH + timedelta(int(cell))
        yield "serial", day.year, day.month, day.day
    figures = [int(figure) for figure in re.findall(r"[0-9]{1,9}", cell)]
    months = [
        _MONTH_NAMES.index(word[:3]) + 1
        for word in re.findall("[a-z]+", cell.lower())
        if word[:3] in _MONTH_NAMES
    ]
    if len(figures) == 2 and months:
        yield "named", figures[1], months[0], figures[0]
    elif len(figures) == 3 and figures[0] > 999:
        yield "iso", figures[0], figures[1], figures[2]
    elif len(figures) == 3:
        yield "mdy", figures[2], figures[0], figures[1]
        yield "dmy", figures[2], figures[1], figures[0]
