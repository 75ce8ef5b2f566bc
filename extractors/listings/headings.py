"""The dates that stand above several rows."""

import re
from bisect import bisect_right

from extractors.listings.dates import dates_in
from extractors.listings.layout import HEADINGS, Layout, cells_of
from extractors.text.dates import Order
from extractors.text.markup import Element

_LONGEST = 150
_ABOUT_THE_PAGE = re.compile(r"updated|modified|reviewed|today|as of|copyright|©|next|since|through", re.I)
_BOLD = {"b", "strong", "th", "caption", "dt", "summary", *HEADINGS}
_FRAME = {"nav", "footer", "aside"}


class DateHeadings:
    """A date holds until the next one, or until the section that it stands in ends."""

    def __init__(self, layout: Layout, order: Order, rows: set[int]) -> None:
        """`rows` has the pieces that belong to documents."""
        self._starts = [0]
        self._dates: list[str | None] = [None]
        section = ends_at = 2
        for line in dict.fromkeys(map(layout.line_at, range(len(layout.pieces)))):
            element = layout.pieces[line.start].element
            around = [element, *element.iterancestors()]
            rank = next((HEADINGS[each.tag] for each in around if each.tag in HEADINGS), None)
            if line.start in rows and not _heads_rows_too(around):
                continue
            section = rank or section
            if date := _date_of(layout, line, around, order):
                self._note(line.start, date)
                ends_at = section
            elif rank and rank <= ends_at:
                self._note(line.start, None)

    def above(self, number: int) -> str | None:
        return self._dates[bisect_right(self._starts, number) - 1]

    def _note(self, start: int, date: str | None) -> None:
        self._starts.append(start)
        self._dates.append(date)


def _heads_rows_too(around: list[Element]) -> bool:
    """A day's heading may have a link of its own, such as to that day's summary."""
    return around[0].tag in _BOLD and not any(each.tag in ("a", "li", "tr", "article") for each in around[:4])


def _date_of(layout: Layout, line: range, around: list[Element], order: Order) -> str | None:
    text = layout.text(line)
    dates = {date for _, date in dates_in(text, order)} if len(text) <= _LONGEST else set()
    if len(dates) != 1 or _ABOUT_THE_PAGE.search(text) or any(each.tag in _FRAME for each in around):
        return None
    row = next((each for each in around if each.tag in ("tr", "li")), None)
    is_bold = any(each.tag in _BOLD for each in around)
    if row is not None and not is_bold and len(layout.spans[row]) < 12:
        # An entry that has no document, such as a meeting that is yet to be held.
        if row.tag == "li" and not row.findall(".//li"):
            return None
        if sum(bool(layout.spans.get(cell)) for cell in cells_of(row)) > 1:
            return None
    return dates.pop()
