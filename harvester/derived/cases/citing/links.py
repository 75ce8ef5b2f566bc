"""The links in a run of pages, as spans over their plain text."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from html import escape

from extractors.usreports.citations import Citation, find_citations
from extractors.usreports.model import Case, Leaf, is_term
from extractors.usreports.references import Reference, find_references
from harvester.derived.cases.citing.mentions import mention_of
from harvester.derived.cases.citing.passages import Passage, passages
from harvester.derived.cases.citing.targets import Holding, Target, cited_case, is_short_for
from harvester.derived.cases.marked import Anchor
from harvester.derived.cases.typography.markup import anchor

# From a volume, a page and the case that is meant there to the address of a document, without a fragment.
# With no case, it is the page by itself. An empty address is the document at hand.
Address = Callable[[int, int, Target | None], str | None]

# In pages. Few cases are longer, and a wider net would catch namesakes.
_LONG_CASE = 200
# A paragraph of a syllabus that starts with a Justice's name.
_SUMMED_UP = re.compile(r"\.\n+ +(?:THE )?(?:CHIEF )?JUSTICE(?: ([A-Z][A-Z’']+))?")


def order_anchor(order: Case | Target) -> str:
    """`502.US.801.91-64` is at `o801-91-64`."""
    return "o" + "-".join(order.id.split(".")[2:])


@dataclass(frozen=True, slots=True)
class Links:
    """A `markup.Link`."""

    volume: int
    # The opinion of the pages, or all the orders that touch them.
    cases: Sequence[Case]
    holding: Holding
    address: Address
    # The id of the order that the pages are shown for.
    shown: str = ""

    def __call__(self, leaves: Sequence[Leaf]) -> tuple[list[Anchor], list[Anchor]]:
        own_volume = None if is_term(self.volume) else self.volume
        body, notes = passages(leaves, self.cases)
        cited = [
            (each, passage) for passage in (body, notes) for each in find_citations(passage.text, own_volume)
        ]
        anchors = {body: list(self._orders(body)), notes: []}
        for citation, passage in cited:
            anchors[passage] += self._of_citation(citation, passage)
        for passage, its_anchors in anchors.items():
            for reference in find_references(passage.text):
                if reference.name:
                    address = self._in_named_case(reference, cited)
                else:
                    address = self._in_own_case(reference, passage)
                its_anchors += _link(reference.start, reference.stop, address)
        return anchors[body], anchors[notes]

    def _orders(self, body: Passage) -> Iterator[Anchor]:
        """An order whose number was not found in the text is anchored at the top of its page."""
        found = {each.case.id: each[:2] for each in body.openings[1:] if each.case}
        tops = {
            leaf.number: start + len(leaf.body) - len(leaf.body.lstrip())
            for leaf, start in zip(body.leaves, body.starts, strict=True)
        }
        for order in self.cases:
            if order.is_among_orders and (top := tops.get(order.first_page)) is not None:
                marked = " shown" if order.id == self.shown else ""
                attributes = f'class="order{marked}" id="{escape(order_anchor(order))}"'
                yield Anchor(*found.get(order.id, (top, top)), attributes)

    def _of_citation(self, citation: Citation, passage: Passage) -> Iterator[Anchor]:
        on_page = self.holding(citation.volume, citation.page)
        if not on_page:
            return
        # Reading the name takes time, and most pages have one case.
        is_plain = len(on_page) == 1 and not on_page[0].is_order
        meant = on_page[0] if is_plain else cited_case(mention_of(citation, passage), self.holding)
        if not meant and not on_page[-1].is_order:
            own = passage.case_at(citation.start)
            meant = next((each for each in on_page if own and each.id == own.id), on_page[-1])
        yield from _link(citation.start, citation.stop, self._to(citation.volume, citation.page, meant))
        if (pin := citation.pin) and pin.page <= max(
            each.last_page for each in ([meant] if meant else on_page)
        ):
            yield from _link(pin.start, pin.stop, self._to(citation.volume, pin.page, meant))

    def _in_named_case(self, reference: Reference, cited: Sequence[tuple[Citation, Passage]]) -> str | None:
        """`Roe, supra, at 120`, if just one case of that name that is cited in full can have the page."""
        meant = {}
        for citation, passage in cited:
            is_near = citation.form != "short" and 0 <= reference.page - citation.page < _LONG_CASE
            if not is_near or not self.holding(citation.volume, reference.page):
                continue
            mention = mention_of(citation, passage)._replace(pin=reference.page)
            target = cited_case(mention, self.holding) if is_short_for(reference.name, mention.name) else None
            if target and reference.page <= target.last_page:
                meant[target.id] = citation.volume, target
        if len(meant) != 1:
            return None
        [(volume, target)] = meant.values()
        return self._to(volume, reference.page, target)

    def _in_own_case(self, reference: Reference, passage: Passage) -> str | None:
        case, here = passage.case_at(reference.start), passage.page_at(reference.start)
        if case is None:
            return None
        page = _in_slip(case, reference, passage) if case.is_slip else reference.page
        first, last = (case.first_page, here) if reference.word == "supra" else (here, case.last_page)
        if page is None or not first <= page <= last:
            return None
        return f"#{anchor(page)}" if case.is_slip else self._to(self.volume, page, Target.of(case))

    def _to(self, volume: int, page: int, meant: Target | None) -> str | None:
        address = self.address(volume, page, meant)
        if address is None:
            return None
        is_its_start = meant and meant.is_order and meant.first_page == page
        return f"{address}#{order_anchor(meant) if meant and is_its_start else anchor(page)}"


def _link(start: int, stop: int, address: str | None) -> list[Anchor]:
    return [Anchor(start, stop, f'href="{escape(address)}"')] if address else []


def _in_slip(case: Case, reference: Reference, passage: Passage) -> int | None:
    """The PDF page. Each writing counts from 1, and a syllabus cites the one that it is summing up."""
    here = passage.page_at(reference.start)
    if reference.word == "Pp.":
        writings = [each for each in case.writings if each.kind != "syllabus"]
        if justices := _SUMMED_UP.findall(passage.text, 0, reference.start):
            author = (justices[-1] or "Chief Justice").lower()
            writings = [each for each in writings if author in (each.author or "").lower()]
        writing = writings[0] if writings else None
    else:
        writing = next((each for each in reversed(case.writings) if each.first_page <= here), None)
    if writing is None:
        return None
    page = writing.first_page + reference.page - 1
    is_there = any(
        leaf.number == page and (leaf.label or "1") == str(reference.page) for leaf in passage.leaves
    )
    return page if is_there else None
