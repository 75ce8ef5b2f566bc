"""What OCR leaves undone on a scanned page: a second layer of text, and footnotes with their numbers."""

import re
from collections.abc import Iterable
from itertools import pairwise
from statistics import median

from extractors.usreports.model import LOWER, RAISE, Leaf, Run

# A figure that is set against the end of a word; or that follows a stop, and is no volume of a citation.
_MARK = re.compile(
    r"""(?:[a-z]{2}|[a-z\d]\)|[A-Z]{2})[.,;:?"'”’)]*(?P<close>\d{1,3})(?=\s|$)"""
    r"""|[a-z)]{2}[.,;:?"'”’)]+(?P<gap> )(?P<apart>\d{1,3})(?=$|\n| (?![A-Z][a-z]{0,4}\.))"""
)
_NOTE_START = re.compile(
    r"""(?:^ {2,}(?!["“])|\A {2,})(\d{1,3}|['’`~"-]{1,2}\d?|I(?= ?[A-Z][a-z])) ?(?=[A-Za-z"“\d§])""", re.M
)
_DECIDED = re.compile(r"Decided [A-Z][a-z]+ \d")
# So many numbers in a row may have gone unread.
_LONGEST_GAP = 5


def one_layer(runs: list[Run]) -> list[Run]:
    """A scan that went through OCR twice has all its lines, and then all of them again in the same places."""
    rises = [below.y - above.y for above, below in pairwise(runs)]
    if not rises or max(rises) <= 0:
        return runs
    cut = rises.index(max(rises)) + 1
    shorter, longer = sorted([runs[:cut], runs[cut:]], key=len)
    repeated = sum(
        any(abs(run.y - other.y) < 3 and abs(run.x - other.x) < 6 for other in longer) for run in shorter
    )
    if 2 * repeated <= len(shorter) or 2 * len(shorter) < len(longer):
        return runs
    # One of them may be set in tiny type, stretched to fit, which says nothing of the layout.
    return max(shorter, longer, key=_size)


def first_note(rows: list[Run]) -> int:
    """OCR only guesses at sizes, but footnotes stand off from the text, and their lines are closer."""
    gaps = [above.y - below.y for above, below in pairwise(rows)]
    # The text starts beneath the two lines of the head, or beneath the heading of a case.
    top = next((place + 1 for place, row in enumerate(rows[:20]) if _DECIDED.search(row.text)), 2)
    for index in range(top + 2, len(rows)):
        above, below = gaps[top : index - 1], gaps[index:]
        leading = median(gap for gap in above if gap <= 1.25 * min(above))
        if gaps[index - 1] < 1.3 * leading:
            continue
        row, size = rows[index], _size(rows[top:index])
        is_smaller = max(_size(rows[index : index + 3]), _size(rows[index:])) < 0.94 * size
        is_closer = len(below) < 2 or median(below) < 0.93 * leading
        is_marked = row.text[0] in "*†‡" and row.text.strip("* ")
        if is_marked or (is_smaller and is_closer and (row.size < 0.97 * size or row.text[0].isdigit())):
            return index
    return len(rows)


def raise_marks(leaves: Iterable[Leaf]) -> None:
    """A number is raised where the text and the notes of a page agree on it, or it is the next in turn."""
    last = 0
    for leaf in leaves:
        if leaf.scanned:
            # The sizes that OCR gives to figures are no guide.
            leaf.body, leaf.notes = leaf.body.translate(LOWER), leaf.notes.translate(LOWER)
            if leaf.notes:
                last = _raise_on_page(leaf, last)


def _raise_on_page(leaf: Leaf, last: int) -> int:
    """Returns the last number that is now known."""

    def is_in_turn(figure: str) -> bool:
        return figure.isdigit() and (figure == "1" or last < int(figure) <= last + _LONGEST_GAP)

    found = list(_MARK.finditer(leaf.body))
    marks = {mark["close"] or mark["apart"]: mark for mark in sorted(found, key=lambda mark: not mark["gap"])}
    starts = list(_NOTE_START.finditer(leaf.notes))
    notes = {start[1]: start for start in reversed(starts) if start[1] in marks}
    spare = [figure for figure in marks if figure not in notes and is_in_turn(figure)]
    unmatched = [start for start in starts if start not in notes.values()]
    if len(spare) == len(unmatched):
        # A note whose own number is garbled takes that of the mark which is left over for it.
        notes |= zip(sorted(spare, key=int), unmatched, strict=True)
    else:
        notes = {start[1]: start for start in unmatched if is_in_turn(start[1])} | notes
    for figure, start in sorted(notes.items(), key=lambda each: -each[1].start()):
        stop = start.start(1) + len(figure) if start[1].startswith(figure) else start.end(1)
        leaf.notes = leaf.notes[: start.start(1)] + figure.translate(RAISE) + leaf.notes[stop:]
    for figure in sorted(notes.keys() & marks, key=lambda figure: -marks[figure].end()):
        mark = marks[figure]
        at = mark.start("gap" if mark["gap"] else "close")
        leaf.body = leaf.body[:at] + figure.translate(RAISE) + leaf.body[mark.end() :]
    return int(max(notes, key=lambda figure: notes[figure].start())) if notes else last


def _size(runs: list[Run]) -> float:
    return median(run.size for run in runs)
