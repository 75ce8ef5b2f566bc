"""Opinions and in-chambers opinions, with their running heads checked against the Table of Cases."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from extractors.usreports.dockets import DOCKET_LINE
from extractors.usreports.model import CASE_SECTIONS, Case, Leaf, Writing
from extractors.usreports.names import Parties, forward
from extractors.usreports.pages.heads import Head
from extractors.usreports.pages.pagination import Faults, breaks_off, missing_pages
from extractors.usreports.rulings.headings import ORIGIN, read_caption, read_docket_line, running_name
from extractors.usreports.rulings.official_names import official_name, running_title
from extractors.usreports.rulings.writings import Flow, ends_sentence, missing_openings
from extractors.usreports.sections import has_docket_line, opens_case

_HEADING = re.compile(r"\A.*(?:TERM,? \d{4}\.?|IN CHAMBERS|INDIVIDUAL JUSTICES?)\n", re.S)
_LINE_UP = re.compile(r"J\.,\s+(?:delivered|announced)\s.*?(?:\n\n|\Z)", re.S)
_LONGEST_SYLLABUS = 16
# Set to the right: "It is so ordered.", "Affirmed."
_DISPOSITION = re.compile(r"^ {20,}[A-Z][a-z].*\.\S?$|took no part", re.M)
_FULL_PAGE_LINES = 30


@dataclass(slots=True)
class Span:
    first_page: int
    leaves: list[Leaf] = field(default_factory=list)
    heads: list[Head] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


def read_opinions(
    volume: int,
    pages: Sequence[tuple[Leaf, Head]],
    listed: Mapping[int, list[str]] | None,
    faults: Faults,
    ends: set[int],
) -> Iterator[Case]:
    """`listed` has the table's names by page, or is None with no table. `ends` close their sections."""
    spans = [part for span in _spans(pages, listed or {}) for part in _parted(span)]
    ends = ends | {span.first_page - 1 for span in spans}
    for span in spans:
        case = read_case(volume, span, (listed or {}).get(span.first_page, []))
        case.flags += [fault for leaf in span.leaves for fault in faults.get(leaf.pdf_page, [])]
        case.flags += _disagreements(case, span, listed)
        if case.last_page not in ends and is_cut_short(span):
            case.flags.append(breaks_off(case.last_page))
        case.flag_missing()
        yield case


def _spans(pages: Sequence[tuple[Leaf, Head]], listed: Mapping[int, list[str]]) -> Iterator[Span]:
    cited = Counter(head.cite_as[1] for _, head in pages if head.cite_as)
    span: Span | None = None
    last = 0
    for place, (leaf, head) in enumerate(pages):
        if number := leaf.number:
            opened = None
            # The head of a first page, the table, `Cite as:` and a docket line: any two will do.
            signs = [opens_case(leaf, head), number in listed, number in cited]
            if (signs[0] and span is None) or (any(signs) and sum(signs) + has_docket_line(leaf) > 1):
                opened = Span(number)
            elif span is None or number > last + 1:
                # A first page that the file lacks is known from the table, or from the heads that follow.
                nearby = (later.cite_as[1] for _, later in pages[place : place + 2] if later.cite_as)
                lost = [page for page in (*nearby, *sorted(listed, reverse=True)) if last < page <= number]
                if lost and lost[0] < number:
                    opened = Span(lost[0], flags=[missing_pages(lost[0], number - 1)])
                elif lost or span is None or leaf.section != span.leaves[0].section:
                    opened = Span(number, flags=["its first page was not recognised"])
            elif signs[0]:
                span.flags.append(f"page {number} is headed like the first page of a case")
            if opened and span:
                yield span
            span, last = opened or span, number
        if span:
            span.leaves.append(leaf)
            span.heads.append(head)
    if span:
        yield span


def _parted(span: Span) -> Iterator[Span]:
    """As a rule each case opens a page. A further heading on one starts a case that shares it."""
    for place, (leaf, head) in enumerate(zip(span.leaves, span.heads, strict=True)):
        if not leaf.number or "No" not in leaf.body or "Appendix" in head.label:
            continue
        for line in list(DOCKET_LINE.finditer(leaf.body))[0 if place else 1 :]:
            *_, caption, origin = ["", "", *leaf.body[: line.start()].rstrip().split("\n\n")]
            if ORIGIN.match(origin) and re.search("[A-Z]{3}", caption):
                cut = leaf.body.rindex(caption, 0, line.start())
                flag = f"page {leaf.number} is shared by two cases"
                ended = [*span.leaves[:place], replace(leaf, body=leaf.body[:cut])]
                yield Span(span.first_page, ended, span.heads[: place + 1], [*span.flags, flag])
                begun = [replace(leaf, body=leaf.body[cut:]), *span.leaves[place + 1 :]]
                heads = [Head(head.folio), *span.heads[place + 1 :]]
                yield from _parted(Span(leaf.number, begun, heads, [flag]))
                return
    yield span


def read_case(volume: int, span: Span, names: list[str], context: str = "") -> Case:
    """`names` are its entries in the Table of Cases, and `context` any other spelling of its name."""
    flow = Flow(span.leaves)
    case = Case(
        volume=volume,
        kind=CASE_SECTIONS[span.leaves[0].section],
        first_page=span.first_page,
        last_page=max(leaf.number or 0 for leaf in span.leaves),
        names=names,
        writings=flow.writings(),
        flags=span.flags,
    )
    if span.leaves[0].number == span.first_page:
        heads = (leaf.head for leaf in span.leaves[:4])
        _read_first_page(case, span, " ".join([context, *names, *heads, flow.text[:8000]]))
    case.short_name = running_name(span.heads, case.caption, names)
    if not span.leaves[0].scanned:
        title = running_title(span.heads)
        case.official_name = official_name(title, case.caption, [*names, context], flow.text)
    return case


def _read_first_page(case: Case, span: Span, context: str) -> None:
    first = span.leaves[0]
    docket_line = DOCKET_LINE.search(first.body)
    above = first.body[: docket_line.start()] if docket_line else first.body[:600]
    above = _HEADING.sub("", above).lstrip("\n")
    # In a scan, the gaps between the lines of a heading are haphazard.
    read_caption(case, above.replace("\n\n", "\n") if first.scanned and docket_line else above, context)
    if not docket_line:
        return
    below = read_docket_line(case, first.body, docket_line, span.leaves)
    # A syllabus hangs from the margin, where the first line of an opinion is indented.
    if "Syllabus" in span.heads[0].label or below[:1].strip():
        case.writings.insert(0, Writing("syllabus", None, case.first_page))


def _disagreements(case: Case, span: Span, listed: Mapping[int, list[str]] | None) -> Iterator[str]:
    for leaf, head in zip(span.leaves, span.heads, strict=True):
        if cited := head.cite_as:
            if cited[:2] != (case.volume, case.first_page):
                yield f"the head of page {leaf.label} says to cite it as {cited[0]} U.S. {cited[1]}"
            elif case.decided and cited[2] != int(case.decided[:4]):
                yield f"the head of page {leaf.label} gives the year {cited[2]}"
    yield from missing_openings((head.label for head in span.heads), case.writings)
    if case.argued > case.decided > "":
        yield "argued after it was decided"
    if listed is None:
        return
    caption = Parties.of(case.caption)
    if not case.names:
        yield "not in the Table of Cases"
    elif case.caption and max(Parties.of(forward(name)).fit(caption) for name in case.names) < 0.5:
        yield f"the Table of Cases has another name at this page: {case.names[0]}"
    for leaf in span.leaves:
        if leaf.number and leaf.number != case.first_page and leaf.number in listed:
            yield f"the Table of Cases starts a case at page {leaf.number}: {listed[leaf.number][0]}"


def is_cut_short(span: Span) -> bool:
    """It ends in the syllabus or in mid-sentence, or before the disposition or an announced writing."""
    last, label = span.leaves[-1], span.heads[-1].label
    line_up = _LINE_UP.search("\n".join(leaf.body for leaf in span.leaves[:_LONGEST_SYLLABUS]))
    announced = map(int, re.findall(r"post,\s+p\.\s+(\d+)", line_up[0] if line_up else ""))
    if max(announced, default=0) > (last.number or span.first_page + len(span.leaves)):
        return True
    if label in ("Syllabus", "Counsel") and not Flow(span.leaves).writings():
        return True
    is_full = (last.body + last.notes).count("\n") >= _FULL_PAGE_LINES
    is_disposed = any(_DISPOSITION.search(leaf.body) for leaf in span.leaves[-2:])
    if label == "Opinion of the Court" and is_full and not is_disposed:
        return True
    return bool(label or is_full) and "Appendix" not in label and not ends_sentence(last.body)
