"""The file of one case, cut from a volume: a PDF page for each printed page, from the case's first."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from extractors.errors import UnsupportedError
from extractors.usreports.dockets import DOCKET_LINE
from extractors.usreports.model import Case, Leaf, Section, Volume, case_id
from extractors.usreports.names import Parties
from extractors.usreports.pages.heads import Head, is_capitals
from extractors.usreports.pages.known import Known
from extractors.usreports.pages.pagination import breaks_off
from extractors.usreports.rulings.opinions import Span, is_cut_short, read_case
from extractors.usreports.rulings.writings import missing_openings

# The last volume with decisions from before 1959.
_LAST_UNTESTED = 358
_UNTESTED = "older than 1959, where the rules are untested: check its caption, docket, dates and last page"
_STATED_VOLUME = re.compile(r"(?<!\d)(\d{1,3}) U\. ?S\.")
_TERM_OF_DOCKET = re.compile(r"(\d\d)[-AM]\d")
# In years. Hardly any case waits longer for its decision.
_LONGEST_WAIT = 4


def place_by_heads(leaves: Sequence[Leaf], heads: Sequence[Head]) -> Known | None:
    """Where a file starts that has no name or title to say so, if it holds one case and its heads agree."""
    if [leaf.pdf_page for leaf in leaves if DOCKET_LINE.search(leaf.body)] != [1]:
        return None
    volumes = Counter(int(each) for leaf in leaves for each in _STATED_VOLUME.findall(leaf.head))
    starts = Counter(int(head.folio) - place for place, head in enumerate(heads) if head.folio.isdigit())
    starts.update(head.cite_as[1] for head in heads if head.cite_as)
    volume, page = _agreed(volumes), _agreed(starts)
    return Known(volume=volume, page=str(page)) if volume and page and page > 0 else None


def read_case_file(leaves: list[Leaf], heads: list[Head], known: Known) -> Volume:
    assert known.volume
    if not known.page.isdigit():
        raise UnsupportedError(
            f"It is the case at {known.volume} U.S. {known.page}, and cases on roman-numbered pages are not "
            "split. In an archive, its pages can still be searched."
        )
    first = int(known.page)
    section = _section(leaves, heads)
    for number, leaf in enumerate(leaves, first):
        leaf.section, leaf.number, leaf.label = section, number, str(number)
    span = Span(first, _without_neighbours(leaves, known), heads)
    case = read_case(known.volume, span, [], context=known.name)
    case.id = case_id(case) + (f".{known.position}" if known.position > 1 else "")
    case.flags += [*_page_faults(case, leaves, heads), *_disagreements(case, known, span)]
    case.short_name = known.name or case.short_name
    case.argued = known.argued or case.argued
    if len(known.decided) > len("1973"):
        case.decided = known.decided
    case.flag_missing()
    is_untested = case.decided[:4] < "1959" if case.decided else case.volume <= _LAST_UNTESTED
    if is_untested:
        case.flags.append(_UNTESTED)
    return Volume(number=known.volume, edition="case", leaves=leaves, entries=[], cases=[case])


def own_parts(leaves: Sequence[Leaf], name: str, position: int) -> tuple[int, int]:
    """Where a case starts in the body of its first page, and where it stops in that of its last.

    The first page may begin with the end of another case, and the last may go on to the next one.
    """
    first, last = leaves[0].body, leaves[-1].body
    start, stop = 0, len(first)
    if lines := list(DOCKET_LINE.finditer(first)):
        starts = [_caption_start(first, line.start()) for line in lines]
        fits = [_fit(name, first[start : line.start()]) for start, line in zip(starts, lines, strict=True)]
        place = max(range(len(lines)), key=lambda place: (fits[place], place + 1 == position))
        start, stop = starts[place], [*starts, stop][place + 1]
    if len(leaves) > 1:
        line = DOCKET_LINE.search(last)
        stop = _caption_start(last, line.start()) if line else len(last)
    return start, stop


def _agreed(votes: Counter[int]) -> int | None:
    """What two or more say, if they are the majority."""
    return next((value for value, count in votes.items() if count > max(1, votes.total() / 2)), None)


def _section(leaves: Sequence[Leaf], heads: Sequence[Head]) -> Section:
    is_labelled = any("in Chambers" in head.label for head in heads)
    return "in_chambers" if is_labelled or "IN CHAMBERS" in leaves[0].body[:200] else "opinions"


def _without_neighbours(leaves: Sequence[Leaf], known: Known) -> list[Leaf]:
    start, stop = own_parts(leaves, known.name, known.position)
    own = list(leaves)
    own[-1] = replace(own[-1], body=own[-1].body[:stop])
    own[0] = replace(own[0], body=own[0].body[start:])
    return own


def _caption_start(body: str, docket_line: int) -> int:
    """Just below the last line of prose. Small capitals come out in lower case, and are no prose."""
    start = docket_line
    for line in reversed(body[:docket_line].splitlines(keepends=True)):
        if re.search("[A-Z][a-z]{3}", line) and not is_capitals(line):
            break
        start -= len(line)
    # What is left of a paragraph ends in a full stop, and a blank line parts it from the caption.
    rest = re.match(r"[^A-Z]*\.\S?\n\n", body[start:docket_line])
    return start + (rest.end() if rest else 0)


def _fit(name: str, caption: str) -> float:
    return Parties.of(name).fit(Parties.of(" ".join(caption.split()))) if name else 0


def _page_faults(case: Case, leaves: Sequence[Leaf], heads: Sequence[Head]) -> Iterator[str]:
    """OCR drops and misreads figures, so on a scan it takes two pages that tell the same story."""
    yield from (f"PDF page {leaf.pdf_page} is damaged" for leaf in leaves if leaf.damaged)
    if not any(leaf.body for leaf in leaves):
        yield "its pages are pictures without text"
    is_scan = any(leaf.scanned for leaf in leaves)
    shown = [
        (number, int(head.folio) - number)
        for number, head in enumerate(heads, case.first_page)
        if head.folio.isdigit()
    ]
    for (number, error), (_, next_error) in pairwise([*shown, (0, 0)]):
        if error and (error == next_error or not is_scan):
            yield f"the page counted as {number} is numbered {number + error}"
            break
    cited = Counter(head.cite_as[:2] for head in heads if head.cite_as)
    for (volume, page), count in cited.most_common(1):
        if (volume, page) != (case.volume, case.first_page) and count > cited[case.volume, case.first_page]:
            yield f"its heads say to cite it as {volume} U.S. {page}"


def _disagreements(case: Case, known: Known, span: Span) -> Iterator[str]:
    if known.name and case.caption and _fit(known.name, case.caption) < 0.4:
        yield f"the catalogue has another name at this page: {known.name}"
    if case.argued > case.decided > "":
        yield "argued after it was decided"
    is_scan = any(leaf.scanned for leaf in span.leaves)
    if case.decided:
        year = int(case.decided[:4])
        if len(known.decided) > len("1973") and known.decided != case.decided:
            yield f"the page gives the date {case.decided}"
        elif (years := {head.cite_as[2] for head in span.heads if head.cite_as}) and year not in years:
            yield f"its heads give the year {min(years)}"
        docketed = _TERM_OF_DOCKET.match(case.docket)
        if is_scan and docketed and (year - int(docketed[1])) % 100 > _LONGEST_WAIT:
            yield f"the docket {case.docket} does not fit the year {year}"
    # In a scan, stray marks would pass for a lost opening or a broken sentence.
    if not is_scan:
        yield from missing_openings((head.label for head in span.heads), case.writings)
        if is_cut_short(span):
            yield breaks_off(case.last_page)
