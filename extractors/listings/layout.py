"""A page as a reader sees it: pieces of text, in lines."""

import re
from dataclasses import dataclass

from lxml import etree

from extractors.text.markup import Element

HEADINGS = {f"h{rank}": rank for rank in range(1, 7)}
BLOCKS = {
    *HEADINGS,
    *("address", "article", "aside", "blockquote", "body", "br", "caption", "center", "dd", "details", "div"),
    *("dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li"),
    *("main", "nav", "ol", "p", "pre", "section", "summary", "table", "tbody", "td", "th", "tr", "ul"),
}
_UNSEEN = {"head", "script", "style", "template", "select", "textarea", "svg"}
# These style part of a phrase. Any other element may hold a field of its own.
_EMPHASIS = {"em", "i", "u", "sup", "sub", "wbr", "abbr", "mark"}
_MOST_ROWS_SPANNED = 50
_FOR_SCREEN_READERS = re.compile(r"sr-only|visually-?hidden|screen-reader|element-invisible")


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    line: int
    # The innermost element around it.
    element: Element


class Layout:
    def __init__(self, root: Element) -> None:
        self.pieces: list[Piece] = []
        # The pieces that each element holds, and that each line has, by their numbers.
        self.spans: dict[Element, range] = {}
        self._lines: dict[int, range] = {}
        self._line_of: dict[Element, int] = {}
        self._columns: dict[Element, list[str]] = {}
        self._line = 0
        self._words: list[str] = []
        self.has_rowspans = root.find(".//*[@rowspan]") is not None
        self._read(root)

    def text(self, span: range | list[int]) -> str:
        return " ".join(self.pieces[number].text for number in span)

    def line_at(self, number: int) -> range:
        return self._lines[self.pieces[number].line]

    def whole_lines(self, element: Element) -> range:
        """Its pieces, with the rest of the lines that they stand in."""
        if span := self.spans[element]:
            return range(self.line_at(span[0]).start, self.line_at(span[-1]).stop)
        return self._lines.get(self._line_of[element], span)

    def column_heading(self, number: int) -> str:
        element = self.pieces[number].element
        cell = element if element.tag in ("td", "th") else next(element.iterancestors("td", "th"), None)
        row = None if cell is None else cell.getparent()
        table = None if row is None else next(row.iterancestors("table"), None)
        if cell is None or row is None or table is None:
            return ""
        if table not in self._columns:
            self._columns[table] = self._headings(table)
        headings, cells = self._columns[table], cells_of(row)
        return headings[cells.index(cell)] if len(headings) == len(cells) else ""

    def cells_from_above(self, row: Element) -> list[int]:
        """The pieces of earlier rows' cells that reach down into this one."""
        earlier = zip(row.itersiblings("tr", preceding=True), range(2, _MOST_ROWS_SPANNED), strict=False)
        return [
            number
            for above, needed in earlier
            for cell in above
            if re.fullmatch("[0-9]{1,4}", rows := cell.get("rowspan") or "") and int(rows) >= needed
            for number in self.spans.get(cell, ())
        ]

    def _headings(self, table: Element) -> list[str]:
        """Many tables have no `th`, and just begin with a row of a few words each."""
        for row, _ in zip(table.iter("tr"), range(4), strict=False):
            cells = [cell for cell in cells_of(row) if cell in self.spans]
            if len(cells) > 1:
                texts = [self.text(self.spans[cell]) for cell in cells]
                is_plain = not any(len(text) > 40 or re.search(r"\d", text) for text in texts)
                return texts if is_plain or all(cell.tag == "th" for cell in cells) else []
        return []

    def _read(self, root: Element) -> None:
        inside = [(root, 0)]
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if element.tag in _UNSEEN or _FOR_SCREEN_READERS.search(element.get("class") or ""):
                if event == "start":
                    walk.skip_subtree()
            elif element.tag not in _EMPHASIS:
                self._end_piece(inside[-1][0])
                if element.tag in BLOCKS:
                    self._line += 1
                if event == "start":
                    inside.append((element, len(self.pieces)))
                    self._line_of[element] = self._line
                    self._words.append(_own_text(element))
                else:
                    self.spans[element] = range(inside.pop()[1], len(self.pieces))
            elif event == "start":
                self._words.append(element.text or "")
            if event == "end":
                self._words.append(element.tail or "")

    def _end_piece(self, element: Element) -> None:
        if text := " ".join("".join(self._words).split()):
            number = len(self.pieces)
            self.pieces.append(Piece(text, self._line, element))
            first = self._lines[self._line].start if self._line in self._lines else number
            self._lines[self._line] = range(first, number + 1)
        self._words.clear()


def cells_of(row: Element) -> list[Element]:
    return [cell for cell in row if cell.tag in ("td", "th")]


def _own_text(element: Element) -> str:
    """A `time` may show only "Monday", and name its day in an attribute."""
    text = element.text or ""
    if element.tag == "time" and not re.search(r"\d{4}|\d/\d+/\d", "".join(map(str, element.itertext()))):
        return (element.get("datetime") or "")[:10] or text
    return text
