"""The sheets of an Excel workbook."""

import re
from html import unescape

from office_oxide import Document

from extractors.formats.office.numbered import squeeze
from extractors.formats.office.package import Package
from extractors.formats.office.sections import Pages
from extractors.text.blocks import Block, Table, flatten
from extractors.text.looks import has_marks

# office-oxide's tree costs over a kilobyte a cell, and leaves out all rows past the 10,000th.
_MOST_CELLS, _MOST_ROWS = 100_000, 9_000
_SHEET_HEADING = re.compile(r"^## (.*)\n?", re.M)
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"(\| --- )+\|")
_DIGIT = re.compile(r"\d")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


def is_large(workbook: Document) -> bool:
    text = workbook.plain_text()
    return text.count("\n") > _MOST_ROWS or text.count("\t") > _MOST_CELLS


def large_sheets(workbook: Document) -> Pages:
    """Each sheet's name and content, by way of Markdown, which is whole and takes little memory."""
    _, *parts = _SHEET_HEADING.split(workbook.to_markdown())
    return [
        (_without_markup(name), _blocks(body)) for name, body in zip(parts[::2], parts[1::2], strict=True)
    ]


def with_empty_sheets(sheets: Pages, package: Package) -> Pages:
    """The Markdown leaves them out, which would shift the page numbers."""
    workbook = package.xml(package.related("", "officeDocument"))
    names = [sheet.get("name", "").strip() for sheet in workbook.iterfind("{*}sheets/{*}sheet")]
    found = dict(sheets)
    if len(found) == len(sheets) and found.keys() < set(names):
        return [(name, found.get(name, [])) for name in names]
    return sheets


def show_as_formatted(sheets: Pages, second: list[Block]) -> None:
    """Take anydoc's cells where its table is plainly the same: it knows times of day and fractions."""
    # It puts a sheet's name before its table, unless there is only one.
    names = (None if isinstance(block, Table) else flatten([block]) for block in ["", *second])
    twins = {name: table for name, table in zip(names, second, strict=False) if isinstance(table, Table)}
    for name, blocks in sheets:
        twin = twins.get(name) or twins.get("")
        for index, block in enumerate(blocks):
            if twin and isinstance(block, Table) and _shape(block) == _shape(twin):
                values = (cell for row in twin.rows for cell in row if cell.strip())
                rows = [
                    [_better(cell, next(values)) if cell.strip() else "" for cell in row]
                    for row in block.rows
                ]
                blocks[index] = Table(rows)


def _better(cell: str, formatted: str) -> str:
    """Only the first parser sees struck and raised text."""
    return cell if has_marks(cell) else formatted


def _shape(table: Table) -> list[list[str]]:
    """The table without its blanks, and without what a number format can change."""
    rows = (
        ["" if _DIGIT.search(cell) else squeeze(cell) for cell in row if cell.strip()] for row in table.rows
    )
    return list(filter(None, rows))


def _blocks(markdown: str) -> list[Block]:
    blocks: list[Block] = []
    for part in markdown.split("\n\n"):
        lines = part.strip("\n").split("\n")
        if len(lines) > 1 and _RULE.fullmatch(lines[1]):
            del lines[1]
            blocks.append(
                Table([list(map(_without_markup, _CELL_BORDER.split(line)[1:-1])) for line in lines])
            )
        else:
            blocks.append(_without_markup(part))
    return blocks


def _without_markup(markdown: str) -> str:
    text = markdown.replace("<br>", " ").strip()
    return unescape(_ESCAPE.sub(r"\1", text)) if "\\" in text or "&" in text else text
