"""Says in a case's text whose writing each part is, for the citation that a reader copies."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from html import escape
from itertools import accumulate

from extractors.usreports.model import Case, Leaf
from extractors.usreports.rulings.writings import find_parentheticals
from harvester.derived.cases.marked import Anchor


def writing_anchors(case: Case, leaves: Sequence[Leaf]) -> Iterator[Anchor]:
    """Places in the bodies, as they are when joined by one character."""
    ends = list(accumulate(len(leaf.body) + 1 for leaf in leaves))
    # A slip's syllabus, and other orders on the same pages, have sentences that open no writing of this case.
    opened = {each.first_page for each in case.writings if each.kind != "syllabus"}
    heads = " ".join(leaf.head for leaf in leaves)
    for place, named in find_parentheticals("\n".join(leaf.body for leaf in leaves), heads):
        if leaves[bisect_right(ends, place)].number in opened:
            yield Anchor(place, place, f'data-writing="{escape(named)}"')
