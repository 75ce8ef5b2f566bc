"""The text that a browser would show of an HTML tree, as blocks."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lxml import etree

from extractors.text.blocks import Block, Heading, Item, Table, flatten
from extractors.text.equations import from_mathml
from extractors.text.looks import PLAIN, Look
from extractors.text.markup import Element, text_of

_UNSEEN = {"script", "style", "template", "title", "iframe", "datalist", "rp", "rt", "desc", "annotation"}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "dialog"),
    *("div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5"),
    *("h6", "header", "hr", "legend", "main", "menu", "nav", "noscript", "ol", "p", "pre", "section"),
    *("summary", "table", "td", "textarea", "th", "tr", "ul"),
}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_APART = frozenset(["button", "label", "select", "img", "input"])
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none", re.I)
_STRUCK_STYLE = re.compile(r"text-decoration[^;]*line-through", re.I)
_FONT_STYLE = re.compile(r"(?<![\w-])font(?:-family)?\s*:([^;,]*)", re.I)
_NO_MARKER_STYLE = re.compile(r"list-style(?:-type)?\s*:\s*none", re.I)
_SPACES = re.compile(r"[ \t\r\n\f]+")
# Any of these inside a table shows that it lays out the page, and holds no data.
_LAYOUT_SIGNS = ("table", "pre", "h1", "h2", "form", "blockquote")


def visible_blocks(root: Element, look: Look = PLAIN) -> list[Block]:
    """`look` is what the root inherits."""
    flow = _Flow(look)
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
    def __init__(self, look: Look) -> None:
        self.blocks: list[Block] = []
        self._pieces: list[str] = []
        self._preformatted = 0
        # One for each open element, heading and list item.
        self._looks = [look]
        self._headings: list[int] = []
        self._items: list[Item] = []
        # The next number of each open list; None where it has bullets.
        self._lists: list[int | None] = []
        # Whether only the edge of a list item lies between the last block and the next.
        self._tight = False
        self._skipped: Element | None = None

    def open(self, element: Element) -> bool:
        """Whether the element's children are still to be visited."""
        tag = element.tag
        if is_unseen(element):
            self._skipped = element
            return False
        self._part(element)
        look = _look_of(element, self._looks[-1])
        if tag == "table" and holds_data(element):
            self.blocks += _table_blocks(element, look)
            self._skipped = element
            return False
        if tag in ("math", "mml:math", "m:math"):
            self._write(from_mathml(element))
            self._skipped = element
            return False
        self._looks.append(look)
        if tag == "br":
            self._pieces.append("\n")
        elif tag == "pre":
            self._preformatted += 1
        elif tag in ("ol", "ul"):
            self._lists.append(_number(element.get("start"), 1) if tag == "ol" else None)
        elif tag == "li":
            self._items.append(Item("", max(len(self._lists), 1), self._label(element)))
        elif tag in _HEADINGS:
            self._headings.append(_HEADINGS[tag])
        self._write(element.text)
        return True

    def close(self, element: Element, with_tail: bool) -> None:
        if element is not self._skipped:
            self._part(element)
            self._looks.pop()
            if element.tag == "pre":
                self._preformatted -= 1
            elif element.tag in ("ol", "ul"):
                self._lists.pop()
            elif element.tag == "li":
                self._items.pop()
            elif element.tag in _HEADINGS:
                self._headings.pop()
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
            self.blocks.append(self._block(text))
            self._tight = True

    def _block(self, text: str) -> Block:
        if not self._items:
            return Heading(text, self._headings[-1]) if self._headings else text
        item = self._items[-1]
        self._items[-1] = Item("", item.depth, continues=True)
        if self._headings:
            return Heading(item.label + text, self._headings[-1])
        return Item(text, item.depth, item.label, item.continues, self._tight)

    def _label(self, item: Element) -> str:
        if not self._lists or self._lists[-1] is None:
            return ""
        number = _number(item.get("value"), self._lists[-1])
        self._lists[-1] = number + 1
        return "" if _NO_MARKER_STYLE.search(item.get("style", "")) else f"{number}. "

    def _part(self, element: Element) -> None:
        if element.tag in _BLOCKS:
            self.end_paragraph()
            self._tight = False
        elif element.tag == "li":
            self.end_paragraph()
        elif element.tag == "option" and self._pieces and self._pieces[-1] != "\n":
            self._pieces.append("\n")
        elif element.tag in _APART and not self._preformatted:
            self._write(" ")

    def _write(self, text: str | None) -> None:
        if not text:
            return
        if self._looks[-1] is not PLAIN:
            text = self._looks[-1].mark(text)
        if self._preformatted:
            self._pieces.append(text)
        elif not text.isspace():
            self._pieces.append(_SPACES.sub(" ", text))
        elif self._pieces and self._pieces[-1] != "\n":
            self._pieces.append(" ")


def _look_of(element: Element, look: Look) -> Look:
    tag, style = element.tag, element.get("style")
    if tag == "del" or (style and _STRUCK_STYLE.search(style)):
        look = replace(look, struck=True)
    if tag in ("sup", "sub"):
        look = replace(look, shift="raised" if tag == "sup" else "lowered")
    styled = _FONT_STYLE.search(style) if style else None
    if font := styled[1] if styled else tag == "font" and element.get("face"):
        look = replace(look, font=font.partition(",")[0])
    return look


def is_block(element: Element) -> bool:
    return element.tag in _BLOCKS or element.tag == "li"


def is_unseen(element: Element) -> bool:
    if element.tag in _UNSEEN:
        return True
    # A page that hides all of itself is waiting for a script to show it.
    if element.tag in ("html", "body"):
        return False
    hidden = element.get("hidden") not in (None, "until-found")
    return hidden or bool(_HIDDEN_STYLE.search(element.get("style", "")))


def holds_data(table: Element) -> bool:
    if table.get("role") == "presentation" or next(table.iterdescendants(*_LAYOUT_SIGNS), None) is not None:
        return False
    cells = list(table.iter("td", "th"))
    in_rows = [cell for row in table.iter("tr") for cell in row if cell.tag in ("td", "th")]
    # Browsers also show text that has strayed outside the cells.
    complete = sum(map(_length, [*in_rows, *table.iter("caption")])) == _length(table)
    return len(cells) > 1 and complete and all(len(cell.findall(".//p")) < 4 for cell in cells)


def _length(element: Element) -> int:
    return len(text_of(element).replace(" ", ""))


def _table_blocks(table: Element, look: Look) -> list[Block]:
    captions = [flatten(visible_blocks(caption, look)) for caption in table.iter("caption")]
    rows = (_cells(row, _look_of(row, look)) for row in table.iter("tr") if not is_unseen(row))
    return [*captions, Table.from_spans(rows)]


def _cells(row: Element, look: Look) -> Iterator[tuple[str, int, int]]:
    for cell in row.iterchildren("td", "th"):
        text = flatten(visible_blocks(cell, look))
        yield text, _number(cell.get("colspan"), 1), _number(cell.get("rowspan"), 1)


def _number(attribute: str | None, default: int) -> int:
    return int(attribute) if attribute and attribute.isdecimal() and len(attribute) < 10 else default
