"""The text that a browser would show of an HTML tree, as paragraphs and tables."""

import re

from lxml import etree

from extractors.text.blocks import Block, Table, flatten
from extractors.text.markup import Element, text_of

_UNSEEN = {"script", "style", "template", "title", "iframe", "datalist", "rp", "desc", "annotation"}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "dialog"),
    *("div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5"),
    *("h6", "header", "hr", "legend", "main", "menu", "nav", "noscript", "ol", "p", "pre", "section"),
    *("summary", "table", "td", "textarea", "th", "tr", "ul"),
}
_LINES = frozenset(["li", "option"])
_APART = frozenset(["button", "label", "select", "img", "input"])
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none", re.I)
_SPACES = re.compile(r"[ \t\r\n\f]+")
# Any of these inside a table shows that it lays out the page, and holds no data.
_LAYOUT_SIGNS = ("table", "pre", "h1", "h2", "form", "blockquote")


def visible_blocks(root: Element) -> list[Block]:
    flow = _Flow()
    # Not recursive: unclosed tags nest a page thousands deep.
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            flow.close(element, with_tail=element is not root)
        elif not flow.open(element):
            walk.skip_subtree()
    flow.end_paragraph()
    return flow.blocks


class _Flow:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._pieces: list[str] = []
        self._preformatted = 0
        # The next number of each open list; None where it has bullets.
        self._lists: list[int | None] = []
        self._marker = ""
        self._skipped: Element | None = None

    def open(self, element: Element) -> bool:
        """Whether the element's children are still to be visited."""
        tag = element.tag
        if _is_unseen(element):
            self._skipped = element
            return False
        self._part(element)
        if tag == "table" and _holds_data(element):
            self.blocks += _table_blocks(element)
            self._skipped = element
            return False
        if tag == "br":
            self._pieces.append("\n")
        elif tag == "pre":
            self._preformatted += 1
        elif tag in ("ol", "ul"):
            self._lists.append(_number(element.get("start"), 1) if tag == "ol" else None)
        elif tag == "li" and self._lists and self._lists[-1] is not None:
            number = _number(element.get("value"), self._lists[-1])
            self._marker, self._lists[-1] = f"{number}. ", number + 1
        self._write(element.text)
        return True

    def close(self, element: Element, with_tail: bool) -> None:
        if element is not self._skipped:
            self._part(element)
            if element.tag == "pre":
                self._preformatted -= 1
            elif element.tag in ("ol", "ul"):
                self._lists.pop()
            elif element.tag == "li":
                self._marker = ""
        if with_tail:
            self._write(element.tail)

    def end_paragraph(self) -> None:
        if not self._pieces:
            return
        text = "".join(self._pieces)
        self._pieces = []
        if not self._preformatted:
            text = "\n".join(" ".join(line.split()) for line in text.split("\n"))
        if text.strip():
            self.blocks.append(text)

    def _part(self, element: Element) -> None:
        if element.tag in _BLOCKS:
            self.end_paragraph()
        elif element.tag in _LINES and self._pieces and self._pieces[-1] != "\n":
            self._pieces.append("\n")
        elif element.tag in _APART and not self._preformatted:
            self._write(" ")

    def _write(self, text: str | None) -> None:
        if not text:
            return
        if self._preformatted:
            self._pieces.append(text)
        elif not text.isspace():
            self._pieces.append(self._marker + _SPACES.sub(" ", text))
            self._marker = ""
        elif self._pieces and self._pieces[-1] != "\n":
            self._pieces.append(" ")


def _is_unseen(element: Element) -> bool:
    if element.tag in _UNSEEN:
        return True
    # A page that hides all of itself is waiting for a script to show it.
    if element.tag in ("html", "body"):
        return False
    hidden = element.get("hidden") not in (None, "until-found")
    return hidden or bool(_HIDDEN_STYLE.search(element.get("style", "")))


def _holds_data(table: Element) -> bool:
    if table.get("role") == "presentation" or next(table.iterdescendants(*_LAYOUT_SIGNS), None) is not None:
        return False
    cells = list(table.iter("td", "th"))
    in_rows = [cell for row in table.iter("tr") for cell in row if cell.tag in ("td", "th")]
    # Browsers also show text that has strayed outside the cells.
    complete = sum(map(_length, [*in_rows, *table.iter("caption")])) == _length(table)
    return len(cells) > 1 and complete and all(len(cell.findall(".//p")) < 4 for cell in cells)


def _length(element: Element) -> int:
    return len(text_of(element).replace(" ", ""))


def _table_blocks(table: Element) -> list[Block]:
    captions = [flatten(visible_blocks(caption)) for caption in table.iter("caption")]
    rows = (map(_cell, row.iterchildren("td", "th")) for row in table.iter("tr") if not _is_unseen(row))
    return [*captions, Table.from_spans(rows)]


def _cell(cell: Element) -> tuple[str, int, int]:
    return flatten(visible_blocks(cell)), _number(cell.get("colspan"), 1), _number(cell.get("rowspan"), 1)


def _number(attribute: str | None, default: int) -> int:
    return int(attribute) if attribute and attribute.isdecimal() and len(attribute) < 10 else default
