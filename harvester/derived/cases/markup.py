"""A run of pages as HTML, with footnotes linked from their marks and citations linked to their pages."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from html import escape

from extractors.usreports.citations import find_citations
from extractors.usreports.model import LOWER, NOTE_MARK, SUPERSCRIPTS, Leaf

# From a volume and a page to their address, or to None if that page is not held.
Link = Callable[[int, int], str | None]

_PAGE_BREAK = "\f"
_NOTE_START = re.compile(rf"^( +)({NOTE_MARK})(?! ?\*)", re.M)
# The lookbehind follows the first character, so that the search can skip from one mark to the next.
_MARK = re.compile(
    rf"[{SUPERSCRIPTS}*†‡](?:(?<=[^\s*].)|(?<=[”’] .)(?! \*))[{SUPERSCRIPTS}*†‡]*|[{SUPERSCRIPTS}]+"
)
_RAISED = re.compile(f"[{SUPERSCRIPTS}]+")
_SIGNS = str.maketrans({"*": "s", "†": "d", "‡": "dd"})


def anchor(page: int) -> str:
    return f"p{page}"


def render_pages(volume: int, leaves: Sequence[Leaf], link: Link) -> str:
    bodies = _with_citations([leaf.body for leaf in leaves], volume, link)
    notes = _with_citations([leaf.notes for leaf in leaves], volume, link)
    footnotes = _Footnotes(leaves)
    bodies = [footnotes.link_marks(place, body) for place, body in enumerate(bodies)]
    notes = [footnotes.link_back(place, text) for place, text in enumerate(notes)]
    return "".join(map(_page, leaves, bodies, notes))


def _page(leaf: Leaf, body: str, notes: str) -> str:
    if leaf.number:
        name = anchor(leaf.number)
        counted = "PDF page" if leaf.section == "slip" else "Page"
        top = (
            f'<div class="page" value="{leaf.number}">\n'
            f'<a class="pin" id="{name}" href="#{name}" aria-label="Link to page {leaf.number}"></a>\n'
            f'<p class="pnum">{counted} {leaf.number}</p>'
        )
    else:
        top = f'<div class="plate">\n<p class="pnum">Unnumbered page: see PDF page {leaf.pdf_page}</p>'
    head = f'<span class="head">{escape(leaf.head, quote=False)}</span>\n\n' if leaf.head else ""
    below = f'<pre class="notes">{notes}</pre>\n' if notes else ""
    return f"{top}\n<pre>{head}{body}</pre>\n{below}</div>\n"


def _with_citations(texts: list[str], volume: int, link: Link) -> list[str]:
    """The texts are searched as one, since a citation may run from one page to the next."""
    text = escape(_PAGE_BREAK.join(each.replace(_PAGE_BREAK, "") for each in texts), quote=False)
    parts, done = [], 0
    for cited in find_citations(text, volume):
        if cited.start >= done and (address := link(cited.volume, cited.page)):
            opening = f'<a href="{escape(address)}">'
            words = text[cited.start : cited.stop].replace(_PAGE_BREAK, f"</a>{_PAGE_BREAK}{opening}")
            parts += [text[done : cited.start], opening, words, "</a>"]
            done = cited.stop
    return "".join([*parts, text[done:]]).split(_PAGE_BREAK)


class _Footnotes:
    """Numbers start again in each writing, so a mark belongs to the next free note on or after its page."""

    def __init__(self, leaves: Sequence[Leaf]) -> None:
        self._pages = [leaf.number or f"x{leaf.pdf_page}" for leaf in leaves]
        self._notes = Counter(
            (place, start[2])
            for place, leaf in enumerate(leaves)
            for start in _NOTE_START.finditer(leaf.notes)
        )
        self._marked: Counter[tuple[int, str]] = Counter()

    def link_marks(self, place: int, body: str) -> str:
        def linked(mark: re.Match[str]) -> str:
            # An asterisk has other uses, so it is linked only to a note on its own page.
            places = (place, place + 1) if mark[0].isdigit() else (place,)
            for note in ((each, mark[0]) for each in places):
                if self._marked[note] < self._notes[note]:
                    self._marked[note] += 1
                    name = self._name(*note, self._marked[note])
                    return f'<a class="mark" id="{name}-mark" href="#{name}">{_raise(mark[0])}</a>'
            return _raise(mark[0])

        return _MARK.sub(linked, body)

    def link_back(self, place: int, notes: str) -> str:
        seen: Counter[str] = Counter()

        def linked(start: re.Match[str]) -> str:
            indent, mark = start.groups()
            seen[mark] += 1
            name = self._name(place, mark, seen[mark])
            back = f' href="#{name}-mark"' if seen[mark] <= self._marked[place, mark] else ""
            return f'{indent}<a class="note" id="{name}"{back}>{mark}</a>'

        return _raise(_NOTE_START.sub(linked, notes))

    def _name(self, place: int, mark: str, occurrence: int) -> str:
        name = f"p{self._pages[place]}n{mark.translate(LOWER).translate(_SIGNS)}"
        return name if occurrence == 1 else f"{name}-{occurrence}"


def _raise(text: str) -> str:
    return _RAISED.sub(lambda digits: f"<sup>{digits[0].translate(LOWER)}</sup>", text)
