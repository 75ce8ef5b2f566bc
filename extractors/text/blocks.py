"""The paragraphs and tables that readers find, and the page that they make."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

from extractors.model import Page
from extractors.text.markup import xml_safe

# With --layout, one long cell does not push its whole column wider than this.
_WIDEST_COLUMN = 60
_WIDEST_SPAN = 100
# Unseen, it would yet keep a search from finding the word.
_SOFT_HYPHEN = "\xad"


@dataclass(frozen=True, slots=True)
class Table:
    rows: Sequence[Sequence[str]]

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


# A string is a paragraph. Its line breaks and indentation are kept.
Block = str | Table


def make_page(blocks: Iterable[Block], layout: bool, number: int = 1, label: str | None = None) -> Page:
    """In the text, tabs part a table's cells; with `layout`, its columns are lined up instead."""
    kept = [block for block in map(_tidy, blocks) if block]
    text = "\n\n".join(block if isinstance(block, str) else _table_text(block, layout) for block in kept)
    structured = any(isinstance(block, Table) for block in kept)
    return Page(number, text, label, html="\n".join(map(_markup, kept)) if structured else None)


def flatten(blocks: Iterable[Block]) -> str:
    """Blocks as the text of one table cell."""
    return " ".join(
        block if isinstance(block, str) else " ".join(" ".join(row) for row in block.rows) for block in blocks
    )


def paragraphs_markup(text: str) -> str:
    """Plain text as XHTML paragraphs."""
    return "\n".join(_markup(part) for part in re.split(r"\n[ \t]*\n+", text) if part.strip())


def _tidy(block: Block) -> Block | None:
    if isinstance(block, str):
        return block.replace(_SOFT_HYPHEN, "").rstrip().lstrip("\n")
    rows = []
    for row in block.rows:
        cells = [" ".join(cell.replace(_SOFT_HYPHEN, "").split()) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(cells)
    return Table(rows) if rows else None


def _table_text(table: Table, layout: bool) -> str:
    if not layout:
        return "\n".join("\t".join(row) for row in table.rows)
    widths = [0] * max(map(len, table.rows))
    for row in table.rows:
        for column, cell in enumerate(row):
            widths[column] = max(widths[column], min(len(cell), _WIDEST_COLUMN))
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in table.rows)


def _markup(block: Block) -> str:
    if isinstance(block, str):
        return xml_safe(f"<p>{escape(block, quote=False)}</p>")
    rows = ("</td><td>".join(escape(cell, quote=False) for cell in row) for row in block.rows)
    return xml_safe("<table>\n" + "".join(f"<tr><td>{row}</td></tr>\n" for row in rows) + "</table>")
