"""As much of a page as the reader shows at once, and the tables in it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import unescape

from markupsafe import Markup

from extractors.model import Page
from harvester.web.display.marking import marked

Spans = list[tuple[int, int]]

# A format without pages has one, however long it is.
_PART = 100_000
_BLOCK = re.compile(r"[^\n]+(?:\n[^\n]+)*")
_LINE_WITH_TAB = re.compile(r"^[^\t\n]*\t.*", re.M)
_TAG = re.compile(r"<[^>]*>")


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    marks: Spans
    part: int
    parts: int
    # Where it starts in the page, and where in itself the mark starts that was asked for.
    start: int
    target: int | None


@dataclass(frozen=True, slots=True)
class Table:
    headings: list[Markup]
    rows: list[list[Markup]]


def passage_of(text: str, find_marks: Callable[[str], Spans] | None, part: int, at: int | None) -> Passage:
    """The part asked for; or else the one with the offset `at`; or else the first that has a mark."""
    starts = [0]
    while len(text) - starts[-1] > _PART:
        end = starts[-1] + _PART
        starts.append(text.rfind("\n", end - _PART // 2, end) + 1 or end)
    ends = [*starts[1:], len(text)]
    part = min(part, len(starts)) or (0 if at is None else bisect_right(starts, at))
    if not part and find_marks and len(starts) > 1:
        with_marks = (n for n, start in enumerate(starts) if find_marks(text[start : ends[n]]))
        part = next(with_marks, 0) + 1
    part = part or 1
    start, shown = starts[part - 1], text[starts[part - 1] : ends[part - 1]]
    marks = find_marks(shown) if find_marks else []
    return Passage(shown, marks, part, len(starts), start, None if at is None else at - start)


def blocks_of(page: Page, passage: Passage) -> list[Markup | Table]:
    """Paragraphs and tables, or nothing if the page has no table. In the text, tabs part a table's cells."""
    if not page.html or "<table" not in page.html:
        return []
    in_paragraphs = {unescape(_TAG.sub("", line)).strip() for line in _LINE_WITH_TAB.findall(page.html)}
    blocks: list[Markup | Table] = []
    for block in _BLOCK.finditer(passage.text):
        tabbed = _LINE_WITH_TAB.search(block[0])
        if not tabbed or tabbed[0].strip() in in_paragraphs:
            blocks.append(_marked(passage, *block.span()))
            continue
        rows = list(_rows(passage, block[0], block.start()))
        if not block.start() and (headings := _first_row_above(page.text, passage.start)):
            rows.insert(0, [Markup.escape(cell) for cell in headings.split("\t")])
        width = max(map(len, rows))
        first, *others = (row + [Markup()] * (width - len(row)) for row in rows)
        blocks.append(Table(first, others))
    return blocks


def _rows(passage: Passage, table: str, start: int) -> Iterator[list[Markup]]:
    for line in table.split("\n"):
        row = []
        for cell in line.split("\t"):
            row.append(_marked(passage, start, start + len(cell)))
            start += len(cell) + 1
        yield row


def _first_row_above(text: str, start: int) -> str:
    """That of a table which began in an earlier part."""
    gap = text.rfind("\n\n", 0, start)
    first = gap + 2 if gap >= 0 else 0
    return text[first : text.find("\n", first)] if first < start else ""


def _marked(passage: Passage, start: int, stop: int) -> Markup:
    marks = passage.marks
    nearby = marks[max(bisect_left(marks, (start,)) - 1, 0) : bisect_left(marks, (stop,))]
    inside = [(max(first, start) - start, min(last, stop) - start) for first, last in nearby if last > start]
    return marked(
        passage.text[start:stop], inside, None if passage.target is None else passage.target - start
    )
