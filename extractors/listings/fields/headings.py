"""The dates and years that stand above several rows."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from extractors.listings.dates import dates_in
from extractors.listings.layout import HEADINGS, Layout, cells_of
from extractors.text.dates import Order
from extractors.text.markup import Element

_LONGEST = 150
_YEAR = re.compile(r"(?:[^\d]{0,40} )?((?:19|20)\d\d)(?: [^\d]{0,40})?")
_ABOUT_THE_PAGE = re.compile(
    r"\b(?:updated|modified|reviewed|today|as of|copyright|next|since|through|effective|beginning)\b|©", re.I
)
_BOLD = {"b", "strong", "th", "caption", "dt", "summary", *HEADINGS}
_FRAME = {"footer", "aside"}


@dataclass(slots=True)
class _Heading:
    value: str
    # The pieces that it speaks of.
    start: int
    stop: int
    # A heading of this rank, or a higher one, ends its section.
    rank: int


class DateHeadings:
    """Each holds until the next one, or until the section or the element that it stands in ends."""

    def __init__(self, layout: Layout, order: Order, rows: set[int]) -> None:
        """`rows` has the pieces that belong to documents."""
        self._layout = layout
        self._rows = sorted(rows)
        self._dates: list[_Heading] = []
        self._years: list[_Heading] = []
        section = 2
        for line in dict.fromkeys(map(layout.line_at, range(len(layout.pieces)))):
            element = layout.pieces[line.start].element
            around = [element, *element.iterancestors()]
            if line.start in rows and not _heads_rows_too(around):
                continue
            if rank := next((HEADINGS[each.tag] for each in around if each.tag in HEADINGS), None):
                section = rank
                for last in self._dates[-1:] + self._years[-1:]:
                    last.stop = min(last.stop, line.start) if rank <= last.rank else last.stop
            text = layout.text(line)
            if len(text) > _LONGEST or not re.search(r"\d", text) or _ABOUT_THE_PAGE.search(text):
                continue
            dates, year = {date for _, date in dates_in(text, order)}, _YEAR.fullmatch(text)
            if len(dates) == 1 and self._may_be_heading(around):
                self._dates.append(_Heading(dates.pop(), line.start, self._reach(line, around), section))
            elif year and self._may_be_heading(around):
                self._years.append(_Heading(year[1], line.start, self._reach(line, around), section))

    def date_above(self, number: int) -> str | None:
        return _above(self._dates, number)

    def year_above(self, number: int) -> str | None:
        return _above(self._years, number)

    def _reach(self, line: range, around: list[Element]) -> int:
        """The end of the nearest element that holds the next row too."""
        following = bisect_right(self._rows, line[-1])
        if following < len(self._rows):
            for element in around:
                if self._rows[following] in self._layout.spans.get(element, ()):
                    return self._layout.spans[element].stop
        return line.stop

    def _may_be_heading(self, around: list[Element]) -> bool:
        """A link or an entry that has no document, such as a meeting yet to be held, heads nothing."""
        tags = {each.tag for each in around}
        if tags & _FRAME or (around[0].tag == "a" and not tags & _BOLD and _leads_away(around[0])):
            return False
        row = next((each for each in around if each.tag in ("tr", "li")), None)
        if row is None or row not in self._layout.spans:
            return True
        span = self._layout.spans[row]
        has_documents = bisect_right(self._rows, span.start - 1) < bisect_right(self._rows, span.stop - 1)
        if row.tag == "li":
            return has_documents or bool(tags & _BOLD)
        return has_documents or sum(bool(self._layout.spans.get(cell)) for cell in cells_of(row)) == 1


def _above(headings: list[_Heading], number: int) -> str | None:
    before = bisect_right(headings, number, key=lambda heading: heading.start)
    return headings[before - 1].value if before and number < headings[before - 1].stop else None


def _heads_rows_too(around: list[Element]) -> bool:
    """A day's heading may have a link of its own, such as to that day's summary."""
    return around[0].tag in _BOLD and not any(each.tag in ("a", "li", "tr") for each in around[:4])


def _leads_away(link: Element) -> bool:
    return not (link.get("href") or "#").startswith(("#", "javascript:"))
