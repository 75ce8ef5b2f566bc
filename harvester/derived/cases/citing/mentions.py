"""The citations that each case makes."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from extractors.text.page_numbers import unbroken_runs
from extractors.usreports.citations import Citation, find_citations
from extractors.usreports.model import Case, Leaf
from extractors.usreports.references import docket_before, name_before
from harvester.derived.cases.citing.passages import Passage, passages

# A running head that a scan left in the text, and the note that a syllabus is no part of the opinion.
_NOT_THE_COURTS = re.compile(r"Cite as:?\s*\Z|reader\.\s+See\s+United\s+States\s+v\.[^\d;]{15,70}\Z")


class Mention(NamedTuple):
    """A page that is cited, with what tells the cases on that page apart."""

    volume: int
    page: int
    pin: int | None = None
    name: str = ""
    # The one that is printed with the citation.
    docket: str = ""
    # Those of the case that cites, which names no parties when it tells of its own history.
    own_dockets: Sequence[str] = ()


class Citing(NamedTuple):
    case: Case
    # Where the citation starts: a printed page, or a PDF page of a slip.
    page: int
    mention: Mention
    # If not, it is `ante` or `post`.
    is_full: bool


def mention_of(citation: Citation, passage: Passage) -> Mention:
    case = passage.case_at(citation.start)
    pin = citation.pin.page if citation.pin else None
    if citation.form == "short":
        return Mention(citation.volume, citation.page, pin)
    name, docket = name_before(passage.text, citation.start), docket_before(passage.text, citation.start)
    return Mention(citation.volume, citation.page, pin, name, docket, sorted(case.dockets) if case else ())


def citations_in(cases: Iterable[Case], pages: Mapping[int, Sequence[Leaf]]) -> Iterator[Citing]:
    """Those that name a first page, page by page in each case. `pages` has the leaves of the cases' file."""
    cases = list(cases)
    orders = [case for case in cases if case.is_among_orders]
    for together in [*([case] for case in cases if not case.is_among_orders), orders]:
        numbers = sorted({page for case in together for page in range(case.first_page, case.last_page + 1)})
        # Nothing is read across pages that are missing.
        for run in unbroken_runs(page for page in numbers if page in pages):
            leaves = [leaf for page in run for leaf in pages[page]]
            found = (
                each for passage in passages(leaves, together) for each in _made_in(passage, together[0])
            )
            yield from sorted(found, key=lambda each: each.page)


def _made_in(passage: Passage, some_case: Case) -> Iterator[Citing]:
    text = passage.text
    for citation in find_citations(text, None if some_case.is_slip else some_case.volume):
        if citation.form == "short" or not (case := passage.case_at(citation.start)):
            continue
        is_full = citation.form == "full"
        if is_full and _NOT_THE_COURTS.search(text, max(citation.start - 130, 0), citation.start):
            continue
        # `post, p. 14` may only say where a dissent starts.
        if is_full or case.is_among_orders or not case.first_page <= citation.page <= case.last_page:
            yield Citing(case, passage.page_at(citation.start), mention_of(citation, passage), is_full)
