"""What says which field a piece of a row is."""

import re
from collections import Counter

from extractors.listings.layout import Layout
from extractors.listings.rows import Row

LABELLED = re.compile(r"([^\W\d][^\d:]{1,30}): *")
TITLE = re.compile(r"\b(?:title|caption|style|parties|partes|titre|titel|título)\b|^(?:case )?name\b", re.I)
DOCKET = re.compile(
    r"docket|\b(?:case|appeal|cause|file|action|ref)\w*\.? ?(?:no\b|num|#|id\b)|^(?:case|reference)\W*$"
    r"|aktenzeichen|expediente",
    re.I,
)
NUMBER = re.compile(r"(?:\b(?:nos?|number|núm|nr|id)\b|#|n[°º])\W*$", re.I)
# Further into a piece than this, a date or a number is part of a summary.
PROSE = 100


class Labels:
    def __init__(self, layout: Layout, rows: list[Row]) -> None:
        self._layout = layout
        self._uses: Counter[str] = Counter()
        for row in rows:
            own = row.groups[0] if row.groups else []
            self._uses.update({layout.text(row.link), *(layout.pieces[each].text for each in own)})
        self._often = max(3, len(rows) // 5)

    def is_usual(self, text: str) -> bool:
        """What many rows say is no title."""
        return self._uses[text] >= self._often

    def of(self, number: int) -> str:
        """A piece's label is its own first words, the piece before, or its column."""
        if own := LABELLED.match(self._layout.pieces[number].text):
            return own[1]
        column = self._layout.column_heading(number)
        # Before a table's first cell stands the heading of its last column.
        if number and self.is_label(number - 1) and not (column and self._begins_table_row(number)):
            return self._layout.pieces[number - 1].text
        return column

    def _begins_table_row(self, number: int) -> bool:
        row = next(self._layout.pieces[number].element.iterancestors("tr"), None)
        return row is not None and row in self._layout.spans and self._layout.spans[row].start == number

    def is_label(self, number: int) -> bool:
        text = self._layout.pieces[number].text
        if len(text) > 32 or re.search(r"\d", text):
            return False
        names_field = any(each.search(text) for each in (TITLE, DOCKET, NUMBER)) or "date" in text.lower()
        return text.endswith(":") or (names_field and len(text.split()) <= 3 and self._uses[text] != 1)
