"""Runs of pages as whole texts, and whose words stand at each place in them."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from extractors.usreports.model import NOTE_MARK, Case, Leaf, case_id
from extractors.usreports.rulings.orders import order_starts
from extractors.usreports.singles.case_files import own_parts

_NOTE_START = re.compile(rf"^ +({NOTE_MARK})", re.M)


class Opening(NamedTuple):
    """A case's words go on from here to the next opening. `start` and `stop` enclose an order's number."""

    start: int
    stop: int
    case: Case | None


class Passage:
    """The bodies of some pages, or their notes, joined by one character: a citation may run over."""

    def __init__(self, leaves: Sequence[Leaf], texts: Iterable[str]) -> None:
        texts = list(texts)
        self.leaves = leaves
        self.text = "\n".join(texts)
        self.starts = [0, *accumulate(len(text) + 1 for text in texts[:-1])]
        self.openings: list[Opening] = []
        self._pages = list(accumulate(leaves, lambda page, leaf: leaf.number or page, initial=0))

    def page_at(self, place: int) -> int:
        """An unnumbered page goes with the one before it."""
        return self._pages[bisect_right(self.starts, place)]

    def case_at(self, place: int) -> Case | None:
        count = bisect_right(self.openings, place, key=lambda opening: opening.start)
        case = self.openings[count - 1].case if count else None
        return case if case and self.page_at(place) <= case.last_page else None


def passages(leaves: Sequence[Leaf], cases: Sequence[Case]) -> tuple[Passage, Passage]:
    """The bodies and the notes. `cases` is the opinion of these pages, or all the orders that touch them."""
    body = Passage(leaves, (leaf.body for leaf in leaves))
    notes = Passage(leaves, (leaf.notes for leaf in leaves))
    if not leaves or not cases:
        return body, notes
    if cases[0].is_among_orders:
        body.openings = _of_orders(body, cases)
        notes.openings = [body.openings[0], *_of_notes(notes, body)]
    else:
        body.openings = _of_opinion(body, cases[0])
        notes.openings = [Opening(0, 0, cases[0])]
    return body, notes


def _of_opinion(body: Passage, case: Case) -> list[Opening]:
    """It may share its first and last pages with its neighbours."""
    if case.is_slip:
        return [Opening(0, 0, case)]
    position = ".".join(case.id.split(".")[3:])
    start, stop = own_parts(body.leaves, case.title, int(position) if position.isdecimal() else 1)
    end = body.starts[-1] + stop
    return [Opening(start, start, case), Opening(end, end, None)]


def _of_orders(body: Passage, orders: Sequence[Case]) -> list[Opening]:
    waiting: dict[int, list[Case]] = {}
    for order in orders:
        waiting.setdefault(order.first_page, []).append(order)
    first = body.page_at(0)
    carried_over = [order for order in orders if order.first_page < first <= order.last_page]
    openings = [Opening(0, 0, carried_over[-1] if carried_over else None)]
    for start, stop, docket in order_starts(body.text):
        on_page = waiting.get(body.page_at(start), [])
        place = next((place for place, each in enumerate(on_page) if _has_docket(each, docket)), None)
        openings.append(Opening(start, stop, None if place is None else on_page.pop(place)))
    return openings


def _has_docket(order: Case, printed: str | None) -> bool:
    """Where a person has corrected the docket, the id still has the one that was read."""
    if not printed or order.docket == printed:
        return order.docket == printed
    read = Case(volume=order.volume, kind="TABLE", first_page=order.first_page, last_page=0, docket=printed)
    return order.id == case_id(read)


def _of_notes(notes: Passage, body: Passage) -> Iterator[Opening]:
    """A note belongs to the order that has its mark."""
    for leaf, notes_start, body_start in zip(notes.leaves, notes.starts, body.starts, strict=True):
        done = 0
        for note in _NOTE_START.finditer(leaf.notes):
            mark = leaf.body.find(note[1], done)
            done = max(done, mark + 1)
            place = notes_start + note.start()
            yield Opening(place, place, body.case_at(body_start + max(mark, 0)))
