"""A transcript's lines without the furniture of its pages, and indented alike whatever the format."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from extractors.hearings.labels import read_label
from extractors.hearings.model import Span
from extractors.model import Page

# Indents are scaled so that a paragraph's is this, as in GPO's text.
PARAGRAPH_INDENT = 4
SENTENCE_END = re.compile(r"""(?:[.?!:\]>]|--|—|_)['"’”)]*$""")

# By page: how far from the paper's edge each line of its text starts.
Positions = Mapping[int, Sequence[float | None]]

_PAGE_MARK = re.compile(r"\[\[Page \(?(\w+)\)?\]\]")
_FOLIO = re.compile(r"\(?(\d{1,4}|[IVXL]{1,6}|[ivxl]{1,6})\)?")
_JOB_LINE = re.compile(r"VerDate |.*\bJkt \d+ PO \d+|\S+ on \S+ with [A-Z$_]\S*$|Æ$|\[all\]$")
_OUTER_LINES = 2
_FULL_LINE = 40
_SHORT_SHARE = 0.75


@dataclass(slots=True)
class Line:
    """One with no text is blank."""

    text: str
    span: Span
    printed_page: int | None
    left: float | None
    indent: int = 0


def read_lines(pages: Sequence[Page], positions: Positions | None) -> list[Line]:
    """`positions` is None for a format without pages, whose indents are spaces."""
    by_page = [list(_lines_of(page, positions)) for page in pages]
    _set_indents(by_page)
    if positions is not None:
        _number_pages(pages, by_page)
    return [line for lines in by_page for line in lines]


def _lines_of(page: Page, positions: Positions | None) -> Iterator[Line]:
    rows = page.text.split("\n")
    texts = [row.strip() for row in rows]
    furniture, printed = _furniture(texts, is_paged=positions is not None), None
    lefts = (positions or {}).get(page.number)
    start = 0
    for index, (row, text) in enumerate(zip(rows, texts, strict=True)):
        if index not in furniture:
            spaces = len(row.expandtabs(PARAGRAPH_INDENT)) - len(row.lstrip().expandtabs(PARAGRAPH_INDENT))
            left = spaces if positions is None else lefts[index] if lefts else None
            yield Line(text, Span(page.number, start, start + len(row)), printed, left)
        elif mark := _PAGE_MARK.fullmatch(text):
            printed = int(mark[1]) if mark[1].isdecimal() else None
        start += len(row) + 1


def _furniture(texts: list[str], *, is_paged: bool) -> set[int]:
    """Page numbers and the printer's job lines, with the blank lines around them."""
    found = {index for index, text in enumerate(texts) if _PAGE_MARK.fullmatch(text) or _JOB_LINE.match(text)}
    filled = [index for index, text in enumerate(texts) if text and index not in found]
    outer = filled[:_OUTER_LINES] + filled[-_OUTER_LINES:] if is_paged else []
    apart = [this for last, this in pairwise(filled) if this - last > 1]
    found |= {index for index in outer + apart if _FOLIO.fullmatch(texts[index])}
    for index in list(found):
        for step in (-1, 1):
            near = index + step
            while 0 <= near < len(texts) and not texts[near] and near not in found:
                found.add(near)
                near += step
    return found


def _number_pages(pages: Sequence[Page], by_page: list[list[Line]]) -> None:
    """A page that shows no number counts on from the last that did, or back from the first."""
    offsets = [int(page.label) - page.number if (page.label or "").isdecimal() else None for page in pages]  # type: ignore[arg-type]
    offset = next((each for each in offsets if each is not None), 0)
    for page, own, lines in zip(pages, offsets, by_page, strict=True):
        offset = offset if own is None else own
        for line in lines:
            line.printed_page = page.number + offset if page.number + offset > 0 else None


def _set_indents(by_page: list[list[Line]]) -> None:
    margins = [_margin(lines) for lines in by_page]
    usual = median([each for each in margins if each is not None] or [0])
    for lines, margin in zip(by_page, margins, strict=True):
        for line in lines:
            if line.left is not None:
                line.left -= usual if margin is None else margin
    of_labels = Counter(
        round(line.left)
        for lines in by_page
        for line in lines
        if line.left is not None and read_label(line.text)
    )
    unit = max(of_labels, key=of_labels.__getitem__, default=0)
    last = ""
    for lines in by_page:
        if unit > 0 and any(line.left is not None for line in lines):
            for line in lines:
                line.indent = max(round(PARAGRAPH_INDENT * (line.left or 0) / unit), 0)
        else:
            _guess_indents(lines, last)
        last = lines[-1].text if lines else last


def _margin(lines: list[Line]) -> float | None:
    """Where the lines start that go on with a sentence."""
    going_on = [line for line in lines if len(line.text) > _FULL_LINE and line.text[0].islower()]
    lefts = sorted(line.left for line in going_on if line.left is not None)
    return lefts[len(lefts) // 10] if lefts else None


def _guess_indents(lines: list[Line], last: str) -> None:
    """Where nothing is indented, a paragraph shows by how the line before it ends."""
    short = _SHORT_SHARE * median([len(line.text) for line in lines if len(line.text) > _FULL_LINE] or [0])
    for line in lines:
        has_ended = not last or last.isupper() or bool(SENTENCE_END.search(last))
        is_apart = len(last) < short or line.text.startswith("[") or last.endswith("]")
        if (line.left or 0) > 2 * PARAGRAPH_INDENT and not read_label(line.text):
            line.indent = round(line.left or 0)
        elif (has_ended and is_apart) or ((has_ended or len(last) < short) and read_label(line.text)):
            line.indent = PARAGRAPH_INDENT
        last = line.text
