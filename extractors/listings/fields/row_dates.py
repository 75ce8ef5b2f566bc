"""A document's date, among those in its row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from extractors.listings import words
from extractors.listings.dates import dates_in
from extractors.listings.fields.labels import DOCKET, PROSE, Labels
from extractors.listings.layout import Layout
from extractors.listings.rows import Row
from extractors.text.dates import Order

_OWN_DATE = re.compile(r"decided|decision|filed|issued|opinion|judgment|release|meeting|publi|deliver", re.I)
_OTHER_DATE = re.compile(
    r"argu|heard|hearing|submitted|posted|revis|updat|modif|correct|substitut|upload|deadline|\bdue\b|expir|\bfrom\b",
    re.I,
)
_MOST_DATES_BESIDE = 3


@dataclass(frozen=True, slots=True)
class _Date:
    value: str
    piece: int
    # Its label says that it is the document's own, or that it is something else's.
    is_own: bool
    is_other: bool
    is_in_sentence: bool


class RowDates:
    def __init__(self, layout: Layout, labels: Labels, order: Order) -> None:
        self._layout = layout
        self._labels = labels
        self._order = order

    def of(self, row: Row) -> str | None:
        found = []
        for distance, group in enumerate(row.groups):
            dates = [each for number in group if number not in row.undated for each in self._dates(number)]
            # Many dates near a link are those of many things.
            if distance and len({date.value for date in dates}) > _MOST_DATES_BESIDE:
                continue
            for date in dates:
                if not (distance and date.is_other and date.is_in_sentence):
                    place = abs(date.piece - row.link.start) if distance else date.piece
                    rank = (
                        date.is_other,
                        distance,
                        -len(date.value),
                        not date.is_own,
                        date.is_in_sentence,
                        place,
                    )
                    found.append((rank, date.value))
        values = [value for _, value in sorted(found, key=lambda each: each[0])]
        # "March 2020" may be made exact by a day of that month.
        return max((each for each in values if each.startswith(values[0])), key=len, default=None)

    def has_only_side_dates(self, row: Row) -> bool:
        """Such as that of a later correction."""
        return all(date.is_other for group in row.groups for each in group for date in self._dates(each))

    def _dates(self, number: int) -> Iterator[_Date]:
        text = self._layout.pieces[number].text
        end = 0
        for match, value in dates_in(text, self._order):
            said, end = text[end : match.start()][-30:], match.end()
            label = said if words.words_of(said) else f"{self._labels.of(number)} {said}"
            is_prose = match.start() > PROSE and len(text) - match.end() > 2
            is_docket = DOCKET.search(label) and re.fullmatch(r"\d+-\d+-\d\d", match[0])
            if not (is_prose or is_docket):
                is_own, is_other = bool(_OWN_DATE.search(label)), bool(_OTHER_DATE.search(label))
                yield _Date(value, number, is_own, is_other, is_in_sentence=match.start() > 40)
