"""Finds the text that belongs to each document's link.

A row is not always one element. It may be a line, a table's row that several documents share, or a run of
siblings, such as a heading and the paragraphs under it.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from extractors.listings.dates import DATE
from extractors.listings.layout import BLOCKS, HEADINGS, Layout
from extractors.listings.words import is_label, words_of
from extractors.text.markup import Element

_ROWS = ("tr", "li", "article")
_BULLETS = ("ul", "ol")
_LISTS = (*_BULLETS, "table", "tbody")
_WHOLE_PAGE = ("html", "body", "main")
# An element with more than this is a list, or a page, and no row.
_MOST_DOCUMENTS = 12
_MOST_PIECES = 60
_MOST_PIECES_BESIDE = 16
# Text between the entries of a list belongs to them only if this share of them has some.
_USUAL = 0.6


@dataclass(frozen=True, slots=True)
class Row:
    element: Element
    link: range
    # Groups of pieces, by their numbers: first those that are the document's alone, then ever farther ones.
    groups: list[list[int]]
    # The pieces that lie after the link, and whose dates head the next rows.
    undated: range


@dataclass(frozen=True, slots=True)
class _List:
    """An element with several entries, and the text before and after each."""

    gaps: dict[Element, tuple[range, range]]
    has_text_between: bool
    has_text_first: bool
    has_text_last: bool
    has_dates_after: bool


class Rows:
    def __init__(self, layout: Layout, links: dict[Element, str]) -> None:
        """`links` are those to documents, in the page's order, with their addresses."""
        self._layout = layout
        self._links = links
        self._documents: dict[Element, set[str]] = defaultdict(set)
        for link, url in links.items():
            for element in (link, *link.iterancestors()):
                self._documents[element].add(url)
        self._linked = {number: url for link, url in links.items() for number in layout.spans[link]}
        self._own = {link: self._own_element(link) for link in links}
        self.taken = {
            number for lines in set(map(layout.whole_lines, self._own.values())) for number in lines
        }
        self._lists: dict[Element, _List] = {}

    def row_of(self, link: Element) -> Row:
        layout, element = self._layout, self._own[link]
        groups = self._in_line(link, layout.whole_lines(element))
        covered, undated = layout.whole_lines(element), range(0)
        if layout.has_rowspans and (row := next(link.iterancestors("tr"), None)) is not None:
            groups.append(layout.cells_from_above(row))
        may_have_siblings = True
        for parent in element.iterancestors():
            if parent not in layout.spans:
                continue
            child = next(each for each in (element, *element.iterancestors()) if each.getparent() is parent)
            is_shared = self._is_shared_row(parent, element)
            if may_have_siblings and len(self._list(parent).gaps) > 1 and parent.tag != "tr":
                beside, undated = self._beside(link, self._list(parent), child)
                groups.append(list(beside))
                may_have_siblings = not beside
            if is_shared:
                span = layout.spans[parent]
                if parent.tag not in _ROWS and element.tag in _LISTS:
                    # What follows a list begins something else.
                    span = range(span.start, covered.start)
                if parent.tag not in _LISTS:
                    groups.append([each for each in span if each not in covered and each not in self.taken])
                covered, element = layout.spans[parent], parent
            elif len(self._documents[parent]) > len(self._documents[element]):
                break
        return Row(self._own[link], layout.spans[link], [each for each in groups if each], undated)

    def _own_element(self, link: Element) -> Element:
        """The widest that leads to no other document, and is no wider than a row."""
        element, spans = link, self._layout.spans
        for parent in link.iterancestors():
            if parent not in spans:
                continue
            is_too_wide = parent.tag in _WHOLE_PAGE or len(spans[parent]) > _MOST_PIECES
            if is_too_wide or len(self._documents[parent]) > 1 or self._is_whole_row(element):
                break
            element = parent
        return element

    def _is_whole_row(self, element: Element) -> bool:
        return element.tag in _ROWS and not is_label(self._layout.text(self._layout.spans[element]))

    def _in_line(self, link: Element, lines: range) -> list[list[int]]:
        """Where documents share a line, each is nearest to the words on one side of its link."""
        url, span = self._links[link], self._layout.spans[link]
        links_come_first = lines.start in self._linked
        lines = range(max(lines.start, span.start - _MOST_PIECES), min(lines.stop, span.stop + _MOST_PIECES))
        others = [each for each in lines if self._linked.get(each, url) != url]
        start = max((each + 1 for each in others if each < span.start), default=lines.start)
        stop = span.stop if any(each >= span.stop for each in others) else lines.stop
        if others and links_come_first:
            start, stop = span.start, min((each for each in others if each >= span.stop), default=lines.stop)
        near = range(start, stop)
        return [list(near), [each for each in lines if each not in near and each not in others]]

    def _is_shared_row(self, parent: Element, element: Element) -> bool:
        """Whether the text of `parent` speaks of all its documents, as a meeting's date does."""
        is_small = len(self._documents[parent]) <= _MOST_DOCUMENTS
        if not is_small or parent.tag in _WHOLE_PAGE or len(self._layout.spans[parent]) > _MOST_PIECES:
            return False
        if element.tag in ("tr", "article") and self._is_whole_row(element):
            return False
        return parent.tag == "tr" or not self._list(parent).has_text_between

    def _beside(self, link: Element, entries: _List, child: Element) -> tuple[range, range]:
        """The siblings that go with an entry, and those of them whose dates do not."""
        before, after = entries.gaps[child]
        if not entries.has_text_between:
            return range(0), range(0)
        said = self._layout.text(self._layout.spans[link])
        # A bare "Download" closes its entry, and bullets follow what they belong to.
        is_bulleted = any(each in self._documents for each in child.iter(*_BULLETS))
        says_little = is_label(said) and not any(map(str.isdigit, said))
        if is_bulleted or (entries.has_text_first and (says_little or not entries.has_text_last)):
            return before[-_MOST_PIECES_BESIDE:], range(0)
        after = after[:_MOST_PIECES_BESIDE]
        stop = next((each for each in after if self._is_heading(each)), after.stop)
        return range(after.start, stop), range(0) if entries.has_dates_after else after

    def _is_heading(self, number: int) -> bool:
        element = self._layout.pieces[number].element
        return any(each.tag in HEADINGS for each in (element, *element.iterancestors()))

    def _list(self, parent: Element) -> _List:
        if parent not in self._lists:
            self._lists[parent] = self._read_list(parent)
        return self._lists[parent]

    def _read_list(self, parent: Element) -> _List:
        layout, whole = self._layout, self._layout.spans[parent]
        extents = {child: self._extent(child) for child in parent if child in self._documents}
        lines = sorted({(each.start, each.stop) for each in extents.values()})
        between = [range(one[1], two[0]) for one, two in pairwise(lines)]
        usual = int(median(map(len, between))) if between else 0
        first = range(max(whole.start, lines[0][0] - usual), lines[0][0])
        last = range(lines[-1][1], min(whole.stop, lines[-1][1] + usual + 2))
        around = dict(zip(lines, pairwise([first, *between, last]), strict=True))
        has_words = [bool(words_of(layout.text(gap)) or DATE.search(layout.text(gap))) for gap in between]
        dated = [bool(DATE.search(layout.text(gap))) for gap in [first, *between, last]]
        return _List(
            gaps={child: around[each.start, each.stop] for child, each in extents.items()},
            has_text_between=bool(between) and sum(has_words) >= _USUAL * len(between),
            has_text_first=bool(first),
            has_text_last=bool(last),
            has_dates_after=sum(dated[1:]) >= _USUAL * len(lines) and (dated[-1] or not dated[0]),
        )

    def _extent(self, child: Element) -> range:
        """Emphasis has no pieces of its own, so it stands where its link does."""
        if child.tag in BLOCKS and child in self._layout.spans:
            return self._layout.spans[child]
        return self._layout.whole_lines(next(each for each in child.iter() if each in self._layout.spans))
