"""The day of each order. The date line above gives it, and the running head must list it."""

import re
from collections.abc import Iterable, Sequence

from extractors.text.dates import MONTHS
from extractors.usreports.dockets import first_day
from extractors.usreports.model import MISSING

_MONTHS = {month[:3]: month for month in MONTHS}
_WORD = re.compile(rf"\b(?:{'|'.join(_MONTHS)})|\d+(?!\d| U\.)")


class Calendar:
    """Goes through the orders with their reader: `turn` at each date line, and `date` for each order."""

    def __init__(self, date_lines: Sequence[str], labels: Iterable[str]) -> None:
        self._coming = [first_day(line.title()) for line in reversed(date_lines)]
        self._stated = {label: _days_in_head(label) for label in labels}
        self._in_any_head = {day for days in self._stated.values() for day in days}
        self._day = ""
        self._reported: set[tuple[str, str]] = set()

    def turn(self) -> None:
        self._day = self._coming.pop()

    def date(self, label: str) -> tuple[str, list[str]]:
        """The day of the next order, which stands under a head with this label; and any doubts about it."""
        stated = self._stated[label]
        if self._day and (self._day in stated or not stated):
            return self._day, []
        # Pages that were cut from a volume may start below a date line, and a lost page takes one along.
        between = [day for day in stated if self._day < day and day not in self._coming[-1:]]
        if between and between[0] < (self._coming[-1] if self._coming else "9999"):
            is_sure = not self._day
            self._day = between[0]
            return self._day, [] if is_sure else [
                "its date is from the head of the page, not from a date line"
            ]
        if not self._day:
            return "", [MISSING["decided"]]
        # Where other heads bear the date line out, this head is misprinted, and one flag says so.
        if self._day in self._in_any_head and (label, self._day) in self._reported:
            return self._day, []
        self._reported.add((label, self._day))
        return self._day, [f"the head of the page has another date: {', '.join(stated)}"]


def _days_in_head(label: str) -> list[str]:
    """`June 30, July 2, 9, 2009` is three days."""
    days: list[str] = []
    pending: list[str] = []
    month = ""
    for word in _WORD.findall(label):
        if not word.isdigit():
            month = _MONTHS[word]
        elif len(word) == 4:
            days += filter(None, (first_day(f"{day}, {word}") for day in pending))
            pending = []
        elif month:
            pending.append(f"{month} {word}")
    return days
