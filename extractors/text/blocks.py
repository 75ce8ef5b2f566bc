"""The paragraphs, headings, lists and tables that readers find, and the page that they make."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape
from itertools import groupby, islice, product
from typing import cast

from extractors.model import Page
from extractors.text.looks import has_marks, spell_out
from extractors.text.markup import Element, xml_safe

# With --layout, one long cell does not push its whole column wider than this.
_WIDEST_COLUMN = 60
_WIDEST_SPAN = 100
_ROWS_AT_A_TIME = 2000
# Unseen, it would yet keep a search from finding the word.
_SOFT_HYPHEN = "\xad"
_PLAIN_NUMBER = re.compile(r"([0-9]{1,9})\. ")
# XML parsers refuse a very deep tree.
_DEEPEST_LIST = 20


@dataclass(frozen=True, slots=True)
class Table:
    rows: Sequence[Sequence[str]]
    # Where the whole grid is known: the rows and columns that each merged cell takes, by its row and column.
    spans: Mapping[tuple[int, int], tuple[int, int]] | None = None

    @classmethod
    def from_spans(cls, rows: Iterable[Iterable[tuple[str, int, int]]]) -> "Table":
        """From cells as (text, columns, rows). Blanks fill what a merged cell covers."""
        grid = []
        # For each column that a cell above reaches down into, the first row that is free again.
        taken: dict[int, int] = {}
        for index, row in enumerate(rows):
            cells: list[str] = []
            for text, width, height in row:
                while taken.get(len(cells), 0) > index:
                    cells.append("")
                width = min(max(width, 1), _WIDEST_SPAN)
                if height > 1:
                    taken |= dict.fromkeys(range(len(cells), len(cells) + width), index + height)
                cells += [text] + [""] * (width - 1)
            grid.append(cells)
        return cls(grid)

    @classmethod
    def from_markup(cls, table: Element, cell_text: Callable[[Element], str]) -> "Table":
        """From a table in a page's own `html`."""
        return cls.from_spans(
            ((cell_text(cell), int(cell.get("colspan", "1")), int(cell.get("rowspan", "1"))) for cell in row)
            for row in table.iter("tr")
        )


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    level: int = 1


# Not frozen, which would triple the cost of making one.
@dataclass(slots=True)
class Item:
    """A paragraph in a list."""

    text: str
    # 1 in a list that is not inside another.
    depth: int = 1
    # As it stands before the text, such as "3. " or "(b) ". Empty for a bullet.
    label: str = ""
    # A further paragraph of the item before.
    continues: bool = False
    # In the text, no blank line parts it from the block before.
    tight: bool = False


# A string is a paragraph. Its line breaks and indentation are kept. Any text may hold the marks of `looks`.
Paragraph = str | Heading | Item
Block = Paragraph | Table


def make_page(
    blocks: Iterable[Block], layout: bool, number: int = 1, label: str | None = None, *, markup: bool = True
) -> Page:
    """In the text, tabs part a table's cells; with `layout`, its columns are lined up instead."""
    kept = [block for block in map(_tidy, blocks) if block]
    pieces = []
    for block in kept:
        pieces.append("\n" if isinstance(block, Item) and block.tight else "\n\n")
        pieces.append(_table_text(block, layout) if isinstance(block, Table) else spell_out(_words(block)))
    structured = markup and any(not isinstance(block, str) or has_marks(block) for block in kept)
    return Page(number, "".join(pieces[1:]), label, html=_fragment(kept) if structured else None)


def make_table_page(rows: Iterable[Sequence[str]], layout: bool) -> Page:
    """As `make_page` with one table. Its cells take twenty times their text, so few are held at once."""
    if layout:
        return make_page([Table(list(rows))], layout)
    rows, texts, markup = iter(rows), [], []
    while some := list(islice(rows, _ROWS_AT_A_TIME)):
        if isinstance(table := _tidy(Table(some)), Table):
            texts.append(_table_text(table, layout))
            markup.append(_finish("".join(f"<tr>{row}</tr>\n" for row in _row_markup(table))))
    return Page(1, "\n".join(texts), html="".join(["<table>\n", *markup, "</table>"]) if markup else None)


def flatten(blocks: Iterable[Block]) -> str:
    """Blocks as the text of one table cell."""
    return " ".join(map(_words, blocks))


def paragraphs_markup(text: str) -> str:
    """Plain text as XHTML paragraphs."""
    return "\n".join(_markup(part) for part in re.split(r"\n[ \t]*\n+", text) if part.strip())


def _words(block: Block) -> str:
    if isinstance(block, str):
        return block
    if isinstance(block, Table):
        return " ".join(" ".join(row) for row in block.rows)
    return block.label + block.text if isinstance(block, Item) else block.text


def _tidy(block: Block) -> Block | None:
    if isinstance(block, str):
        return block.replace(_SOFT_HYPHEN, "").rstrip().lstrip("\n")
    if not isinstance(block, Table):
        text = _tidy(block.text)
        if text == block.text:
            return block if text else None
        return replace(block, text=str(text)) if text else None
    rows = []
    for row in block.rows:
        cells = [" ".join(cell.replace(_SOFT_HYPHEN, "").split()) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells or block.spans:
            rows.append(cells)
    return Table(rows, block.spans) if rows else None


def _table_text(table: Table, layout: bool) -> str:
    if not layout:
        return spell_out("\n".join("\t".join(row) for row in table.rows))
    rows = [list(map(spell_out, row)) for row in table.rows]
    widths = [0] * max(map(len, rows))
    for row in rows:
        for column, cell in enumerate(row):
            widths[column] = max(widths[column], min(len(cell), _WIDEST_COLUMN))
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _fragment(blocks: Iterable[Block]) -> str:
    parts = []
    for is_list, run in groupby(blocks, lambda block: isinstance(block, Item)):
        if is_list:
            parts.append(_list_markup(cast(Iterable[Item], run)))
        else:
            parts += map(_markup, run)
    return "\n".join(parts)


def _markup(block: Block) -> str:
    if isinstance(block, Table):
        return _finish("<table>\n" + "".join(f"<tr>{row}</tr>\n" for row in _row_markup(block)) + "</table>")
    tag = f"h{min(max(block.level, 1), 6)}" if isinstance(block, Heading) else "p"
    return _finish(f"<{tag}>{escape(_words(block), quote=False)}</{tag}>")


def _row_markup(table: Table) -> Iterator[str]:
    if table.spans is None:
        yield from ("".join([f"<td>{escape(cell, quote=False)}</td>" for cell in row]) for row in table.rows)
        return
    width = max(map(len, table.rows))
    covered: set[tuple[int, int]] = set()
    for top, row in enumerate(table.rows):
        cells = []
        for left, text in enumerate([*row, *[""] * (width - len(row))]):
            if (top, left) not in covered:
                down, across = table.spans.get((top, left), (1, 1))
                covered.update(product(range(top, top + down), range(left, left + across)))
                spans = f' rowspan="{down}"' if down > 1 else ""
                spans += f' colspan="{across}"' if across > 1 else ""
                cells.append(f"<td{spans}>{escape(text, quote=False)}</td>")
        yield "".join(cells)


def _list_markup(items: Iterable[Item]) -> str:
    parts: list[str] = []
    # The tag of each open list, whose last item is open too.
    lists: list[str] = []
    for item in items:
        depth = min(item.depth, len(lists) + 1, _DEEPEST_LIST)
        while len(lists) > depth:
            parts.append(f"</li></{lists.pop()}>")
        tag = "ol" if item.label else "ul"
        if len(lists) < depth:
            lists.append(tag)
            parts.append(f"<{tag}>{_open_item(item)}")
        elif item.continues:
            parts.append(_markup(item.text))
        elif lists[-1] == tag:
            parts.append(f"</li>\n{_open_item(item)}")
        else:
            parts.append(f"</li></{lists[-1]}><{tag}>{_open_item(item)}")
            lists[-1] = tag
    return _finish("".join([*parts, *(f"</li></{tag}>" for tag in reversed(lists))]))


def _open_item(item: Item) -> str:
    """A label that a browser cannot count out, such as "2.1" or "(b)", stays in the text."""
    if number := _PLAIN_NUMBER.fullmatch(item.label):
        return f'<li value="{number[1]}">{escape(item.text, quote=False)}'
    style = ' style="list-style: none"' if item.label else ""
    return f"<li{style}>{escape(_words(item), quote=False)}"


def _finish(markup: str) -> str:
    return xml_safe(spell_out(markup, "<del>", "</del>"))
