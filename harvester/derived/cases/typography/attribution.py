"""Marks where each writing of a case starts: for links to it, and for the citation that a reader copies."""

from bisect import bisect_right
from collections.abc import Sequence
from html import escape
from itertools import accumulate

from extractors.usreports.model import Case, Writing
from extractors.usreports.rulings.writings import find_openings, find_parentheticals
from harvester.derived.cases.marked import Anchor
from harvester.derived.cases.typography.markup import Page, anchor


def mark_writings(case: Case, pages: Sequence[Page]) -> str:
    """Anchors where each writing starts. Returns what a citation of the whole case adds, if anything."""
    bodies, heads = "\n".join(page.leaf.body for page in pages), " ".join(page.leaf.head for page in pages)
    found = list(find_parentheticals(bodies, heads))
    if case.kind == "in-chambers":
        return next((named for _, named in found if named.endswith("in chambers")), "in chambers")
    # A slip's syllabus numbers its pages from 1, as each of its opinions does.
    for leaf, body, _ in pages[1:] if case.is_slip else ():
        if leaf.label == "1" or leaf.head.endswith("Syllabus"):
            named = "syllabus" if leaf.head.endswith("Syllabus") else ""
            body.anchors.append(_anchor(len(leaf.body) - len(leaf.body.lstrip()), named))
    starts = [0, *accumulate(len(page.leaf.body) + 1 for page in pages)]
    # A slip's syllabus, and other orders on the same pages, have sentences that open no writing of this case.
    opened = {each.first_page for each in case.writings if each.kind != "syllabus"}
    for place, named in found:
        index = bisect_right(starts, place) - 1
        if pages[index].leaf.number in opened:
            pages[index].body.anchors.append(_anchor(place - starts[index], named))
    return ""


def anchor_writings(case: Case, pages: Sequence[Page]) -> list[str]:
    """The id to link to for each of `case.writings`. In flowing text, footnotes part it from its page's."""
    starts = [0, *accumulate(len(page.leaf.body) + 1 for page in pages)]
    found = {}
    for place, kind, author in find_openings("\n".join(page.leaf.body for page in pages)):
        index = bisect_right(starts, place) - 1
        found[Writing(kind, author, pages[index].leaf.number or 0)] = pages[index], place - starts[index]
    names = []
    for number, writing in enumerate(case.writings, 1):
        names.append(f"w{number}" if writing in found else anchor(writing.first_page))
        if writing in found:
            (leaf, body, _), indent = found[writing]
            start = len(leaf.body) - len(leaf.body[indent:].lstrip())
            body.anchors.append(Anchor(start, start, f'class="writing" id="{names[-1]}"'))
    return names


def _anchor(place: int, named: str) -> Anchor:
    return Anchor(place, place, f'data-writing="{escape(named)}"')
