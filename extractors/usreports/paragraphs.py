"""Puts printed lines together as paragraphs, block quotations and headings, by where they start and end."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median, median_high
from typing import Literal

from extractors.usreports.model import NOTE_MARK, NOTE_START, Leaf
from extractors.usreports.pages.heads import is_capitals

# A "table" is whatever only its printed lines can show.
Shape = Literal["prose", "centred", "right", "table"]

_LINE = re.compile(r"^ *(\S.*)", re.M)
# A wide gap, leaders, or a row of figures.
_COLUMNS = re.compile(r" (?:  |(?:\. ){7}|\.{8}|(?:\$?\d(?:[\d,.]*\d)?[%–]?(?: |$)){4}$)")
_DOCKET_LINE = re.compile(r"Nos?\. .*(?:Argued|Decided|Submitted) ")
# In a slip of joined cases, each has its docket beside its "v."
_MARGINAL_DOCKET = re.compile(r"\d.* {3,}v\.")
_STOP = re.compile(rf"(?:[.?!:;]|; and|; or)[”’'\")\] ]*{NOTE_MARK}?$")
_BROKEN_WORD = re.compile(r"[^\W\d]-$")
# In ems. Lines that start closer than this are aligned, and one that ends this near the margin is full.
_ALIGNED, _FULL = 0.45, 1.2
# In tenths of a point. A syllabus and footnotes are set in 9, orders in 10 and opinions in 11.
_SMALL_TYPE, _TINY_TYPE = 96, 75


@dataclass(slots=True)
class Line:
    # The place of its leaf in the run, and its own in that leaf's body or notes.
    place: int
    start: int
    text: str
    # In ems: how far it stands in from each margin.
    left: float
    right: float
    size: int
    stands_off: bool
    in_notes: bool
    opens_note: bool
    in_small_caps: bool

    @property
    def stop(self) -> int:
        return self.start + len(self.text)

    @property
    def is_display(self) -> bool:
        return self.in_small_caps or is_capitals(self.text)

    @property
    def is_full(self) -> bool:
        """A slip's quotations stand in from the right too, and its notices in tiny type further still."""
        inset = min(self.left, 4 if self.size < _TINY_TYPE else 2)
        return self.right < max(_FULL, inset + 0.6)

    @property
    def ends_clause(self) -> bool:
        return bool(_STOP.search(self.text[-16:]))


@dataclass(slots=True)
class Block:
    shape: Shape
    lines: list[Line]

    @property
    def is_small(self) -> bool:
        return median(line.size for line in self.lines) < _SMALL_TYPE

    @property
    def inset(self) -> int:
        """In ems, of the lines after the first. A single line is taken to be indented by one."""
        first, *others = self.lines
        left = round(median(line.left for line in others) if others else first.left)
        return max(left if others or left == 2 else left - 1, 0)

    @property
    def indent(self) -> int:
        """Of the first line, beyond the others. It is negative if that hangs."""
        return round(self.lines[0].left) - self.inset


def is_measured(leaves: Sequence[Leaf]) -> bool:
    return all(leaf.measures or not (leaf.body or leaf.notes) for leaf in leaves)


def read_blocks(leaves: Sequence[Leaf]) -> tuple[list[Block], list[Block]]:
    """Those of the bodies, and those of the notes. Both run on from page to page."""
    width = median_high([_edge(leaf) for leaf in leaves if leaf.body] or [0])
    body: list[Line] = []
    notes: list[Line] = []
    for place, leaf in enumerate(leaves):
        measures = _measures(leaf, width)
        body += _lines(place, leaf, measures, in_notes=False)
        notes += _lines(place, leaf, measures, in_notes=True)
    return _blocks(body), _blocks(notes)


def _edge(leaf: Leaf) -> int:
    """Where its full lines end."""
    ends = sorted(end for end, size in zip(leaf.measures[1::3], leaf.measures[2::3], strict=True) if size)
    return ends[int(0.85 * len(ends))] if ends else 0


def _measures(leaf: Leaf, width: int) -> Iterator[tuple[int, int, int]]:
    """For each line beneath the head: its distance from either margin, and its size."""
    lines = list(zip(leaf.measures[::3], leaf.measures[1::3], leaf.measures[2::3], strict=True))
    shift = 0
    # On a page whose every line is indented, only the number at the right of the head shows the margins.
    if leaf.head.startswith("  ") and leaf.head.partition("\n")[0][-1].isdigit():
        shift = width - lines[0][1] if 40 < width - lines[0][1] < 600 else 0
    elif lines and 60 < _edge(leaf) - width < median(leaf.measures[::3]) + 30:
        # Something that stands outside the margin, such as a speck on a scan, was taken for it.
        shift = width - _edge(leaf)
    for left, last, size in lines[len(_LINE.findall(leaf.head)) :]:
        yield left + shift, width - last - shift, size


def _lines(
    place: int, leaf: Leaf, measures: Iterator[tuple[int, int, int]], *, in_notes: bool
) -> Iterator[Line]:
    text, styles = (leaf.notes, leaf.note_styles) if in_notes else (leaf.body, leaf.body_styles)
    small_caps = [(start, stop) for start, stop, style in styles if style == "small-caps"]
    for found, (left, right, size) in zip(_LINE.finditer(text), measures, strict=False):
        start, stop = found.span(1)
        # The sizes that OCR gives are too unsteady to measure by.
        em = 100 if leaf.scanned or not size else size
        if leaf.scanned and size and "Syllabus" in leaf.head:
            size = min(size, _SMALL_TYPE - 1)
        small = sum(
            min(stop, end) - max(start, first) for first, end in small_caps if first < stop and end > start
        )
        yield Line(
            place,
            start,
            found[1],
            left / em,
            right / em,
            size,
            stands_off=text.endswith("\n\n", 0, found.start()),
            in_notes=in_notes,
            opens_note=in_notes and bool(NOTE_START.match(text, found.start())),
            in_small_caps=small > 0.85 * (stop - start),
        )


def _blocks(lines: list[Line]) -> list[Block]:
    blocks: list[Block] = []
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        if blocks and not line.opens_note and _goes_on(blocks[-1], line, following):
            blocks[-1].lines.append(line)
        else:
            blocks.append(Block(_shape(line, following), [line]))
    return blocks


def _shape(line: Line, following: Line | None) -> Shape:
    """That of the block which the line would start."""
    if line.opens_note:
        return "prose"
    is_even = abs(line.left - line.right) < 0.6 + 0.04 * line.left
    if _MARGINAL_DOCKET.fullmatch(line.text):
        return "centred"
    if _starts_table(line, following):
        return "table"
    if is_even and (line.left > 5.5 or _DOCKET_LINE.match(line.text) or line.is_display):
        return "centred"
    if is_even and line.left > 1.4:
        # So far it could be the first line of a slip's quotation.
        runs_on = following and not following.stands_off and _are_aligned(line, following)
        is_quoted = abs(line.left - 2) < 0.15 and line.text[0] in "“‘"
        return "prose" if runs_on or is_quoted else "centred"
    return "right" if line.left > 7 and line.left > 2 * line.right else "prose"


def _goes_on(block: Block, line: Line, following: Line | None) -> bool:
    last = block.lines[-1]
    if block.shape == "table":
        is_text = line.stands_off or (line.is_full and not line.is_display)
        return line.place == last.place and (_is_in_columns(line) or not is_text)
    if _BROKEN_WORD.search(last.text[-2:]) and (
        line.text[0].islower() or (line.text[0].isalpha() and not line.stands_off)
    ):
        return True
    if block.shape == "prose":
        return _goes_on_in_prose(block, line) and not _starts_table(line, following)
    is_long = last.left < 8 and last.place == line.place
    is_like = _shape(line, following) == block.shape and abs(line.size - last.size) < 15
    return is_long and is_like and not line.stands_off


def _goes_on_in_prose(block: Block, line: Line) -> bool:
    last = block.lines[-1]
    if not last.is_full and (last.ends_clause or last.text[-1] == "—" or line.stands_off):
        return False
    if line.stands_off and (last.ends_clause or not line.text[0].islower()):
        return False
    if len(block.lines) > 1:
        # Indents differ a little from page to page of a scan, and a quotation mark may hang.
        is_cut = last.is_full and not last.ends_clause and line.text[0].islower()
        return _are_aligned(last, line) or (is_cut and abs(line.left - last.left) < 2.5)
    step = line.left - last.left
    if _are_aligned(last, line):
        # Each of two one-line paragraphs has the same indent.
        is_indented = round(last.left) % 2 == 1
        is_open = not last.ends_clause or line.text[0].islower()
        return (is_open and (last.is_full or line.text[0].islower())) or (last.is_full and not is_indented)
    if step < 0:
        if last.is_full:
            return step > (-2.5 if last.ends_clause else -3.5)
        return step > -1.5 and line.text[0].islower()
    # A syllabus hangs from its first line.
    may_hang = block.is_small and not line.in_notes and step < 1.5
    return last.is_full and step < 3.5 and (may_hang or not last.ends_clause)


def _starts_table(line: Line, following: Line | None) -> bool:
    """A loosely justified line has wide gaps too, but prose goes on from it."""
    if not _is_in_columns(line):
        return False
    goes_on = following and not following.stands_off and not _is_in_columns(following)
    return not (goes_on and line.is_full and line.size and line.left < 2.5)


def _is_in_columns(line: Line) -> bool:
    return not line.size or bool(_COLUMNS.search(line.text) and line.text.strip("*. "))


def _are_aligned(line: Line, other: Line) -> bool:
    return abs(line.left - other.left) < _ALIGNED
