"""Links each footnote with its mark, both ways."""

import re
from collections import Counter
from collections.abc import Sequence

from extractors.usreports.model import LOWER, NOTE_START, SUPERSCRIPTS, Leaf
from harvester.derived.cases.marked import Anchor

# The lookbehind follows the first character, so that the search can skip from one mark to the next.
_MARK = re.compile(
    rf"[{SUPERSCRIPTS}*†‡](?:(?<=[^\s*].)|(?<=[”’] .)(?! \*)|(?<=[{SUPERSCRIPTS}]))[{SUPERSCRIPTS}*†‡]*"
)
_SIGNS = str.maketrans({"*": "s", "†": "d", "‡": "dd"})


class Footnotes:
    """Numbers start again in each writing, so a mark belongs to the next free note on or after its page.

    `marks` has the anchors in the body of each leaf, and `numbers` those that open its notes.
    """

    def __init__(self, leaves: Sequence[Leaf]) -> None:
        self._pages = [leaf.number or f"x{leaf.pdf_page}" for leaf in leaves]
        starts = [list(NOTE_START.finditer(leaf.notes)) for leaf in leaves]
        self._notes = Counter((place, start[1]) for place, each in enumerate(starts) for start in each)
        self._marked: Counter[tuple[int, str]] = Counter()
        self.marks = [self._marks(place, leaf.body) for place, leaf in enumerate(leaves)]
        self.numbers = [self._numbers(place, each) for place, each in enumerate(starts)]

    def _marks(self, place: int, body: str) -> list[Anchor]:
        anchors = []
        for mark in _MARK.finditer(body) if self._notes else ():
            # An asterisk has other uses, so it is linked only to a note on its own page.
            places = (place, place + 1) if mark[0].isdigit() else (place,)
            for note in ((each, mark[0]) for each in places):
                if self._marked[note] < self._notes[note]:
                    self._marked[note] += 1
                    name = self._name(*note, self._marked[note])
                    anchors.append(Anchor(*mark.span(), f'class="mark" id="{name}-mark" href="#{name}"'))
                    break
        return anchors

    def _numbers(self, place: int, starts: list[re.Match[str]]) -> list[Anchor]:
        seen: Counter[str] = Counter()
        anchors = []
        for start in starts:
            mark = start[1]
            seen[mark] += 1
            name = self._name(place, mark, seen[mark])
            back = f' href="#{name}-mark"' if seen[mark] <= self._marked[place, mark] else ""
            anchors.append(Anchor(*start.span(1), f'class="note" id="{name}"{back}'))
        return anchors

    def _name(self, place: int, mark: str, occurrence: int) -> str:
        name = f"p{self._pages[place]}n{mark.translate(LOWER).translate(_SIGNS)}"
        return name if occurrence == 1 else f"{name}-{occurrence}"
