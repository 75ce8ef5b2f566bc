"""A slip opinion: one decision as it was handed down. Each writing counts its own pages from 1."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from extractors.errors import UnsupportedError
from extractors.usreports.dockets import DOCKET, DOCKET_LINE, find_dockets, first_day
from extractors.usreports.model import Case, Leaf, Volume, Writing, case_id
from extractors.usreports.pages.heads import Head, take_head
from extractors.usreports.pages.known import Known
from extractors.usreports.pages.pagination import breaks_off
from extractors.usreports.rulings.headings import read_caption, read_docket_line, running_name
from extractors.usreports.rulings.official_names import official_name, running_title
from extractors.usreports.rulings.writings import Flow, ends_sentence, missing_openings

_SLIP = re.compile(r"\((?:Slip|Bench) Opinion\)|Cite as:\s+\d+\s+U\.\s?S\.\s+_")
_COURT = re.compile(r"^ *SUPREME COURT OF THE UNITED STATES\n+(?: *Syllabus\n+)?", re.M)
# Without a syllabus, the dockets stand between two rules, and the day in brackets beneath the caption.
_RULED_DOCKETS = re.compile(r"\s*_+\s+(Nos?\.[^_]+)_+\n")
_BRACKETED_DAY = re.compile(r"^ *\[([A-Z][a-z]+ +\d+, *\d{4})\]", re.M)
# Each of several joined cases has its docket in the margin, beside its "v."
_MARGINAL_DOCKET = re.compile(rf"^ *{DOCKET}(?: \({DOCKET}\))? +(?=v\.$)", re.M)
_TERM = re.compile(r"TERM, (\d{4})")


def is_slip(leaves: Sequence[Leaf]) -> bool:
    return any(_SLIP.search(leaf.body, 0, 200) for leaf in leaves[:3])


def read_slip(leaves: list[Leaf], known: Known) -> Volume:
    """Its pages are counted through the file, and its Term stands for the volume."""
    heads = [take_head(leaf) for leaf in leaves]
    for leaf, head in zip(leaves, heads, strict=True):
        leaf.section, leaf.number, leaf.label = "slip", leaf.pdf_page, head.folio or None
    flow = Flow(leaves)
    in_chambers = "in chambers" in heads[0].label.lower()
    case = Case(
        volume=0,
        stage="slip",
        kind="in-chambers" if in_chambers else "opinion",
        first_page=1,
        last_page=len(leaves),
        writings=flow.writings(),
    )
    _read_heading(case, leaves, f"{known.name} {flow.text}")
    if heads[0].label == "Syllabus":
        # A syllabus sums up the writings, in nearly the words that open them.
        opened = next((place for place, head in enumerate(heads, 1) if head.label != "Syllabus"), 0)
        case.writings = [
            Writing("syllabus", None, 1),
            *(each for each in case.writings if each.first_page >= opened),
        ]
    _compare(case, known)
    if not case.docket or not case.decided:
        raise UnsupportedError("It is a slip opinion whose docket number and date could not both be read.")
    stated = _TERM.search(heads[0].title)
    case.volume = int(stated[1]) if stated else term_of(date.fromisoformat(case.decided))
    case.id = case_id(case)
    case.short_name = known.name or running_name(heads, case.caption, [])
    case.official_name = official_name(running_title(heads), case.caption, [known.name], flow.text)
    case.flags += _faults(case, leaves, heads)
    case.flag_missing()
    return Volume(
        number=case.volume, edition="slip", leaves=leaves, entries=[], cases=[case], revision=known.revision
    )


def term_of(day: date) -> int:
    """A Term opens on the first Monday in October."""
    october = date(day.year, 10, 1)
    return day.year if day >= october + timedelta(days=-october.weekday() % 7) else day.year - 1


def _read_heading(case: Case, leaves: Sequence[Leaf], context: str) -> None:
    # The captions of many joined cases can fill a page.
    text = _COURT.split("\n".join(leaf.body for leaf in leaves[:3]), 1)[-1]
    ruled = _RULED_DOCKETS.match(text)
    if ruled and (day := _BRACKETED_DAY.search(text)):
        case.docket, *case.other_dockets = find_dockets(ruled[1]) or [""]
        case.decided = first_day(day[1])
        above = text[ruled.end() : day.start()]
    elif line := DOCKET_LINE.search(text):
        read_docket_line(case, text, line, leaves)
        above = text[: line.start()]
    else:
        return
    if len(joined := _MARGINAL_DOCKET.findall(above)) > 1:
        above = _first_of_joined(_MARGINAL_DOCKET.sub("", above), len(joined))
    read_caption(case, re.sub(r"\n\n+", "\n", above).strip("\n"), context)


def _first_of_joined(above: str, count: int) -> str:
    """The first caption, and the last paragraph, which says how the cases came up."""
    paragraphs = above.strip("\n").split("\n\n")
    return f"{paragraphs[0]}\n{paragraphs[-1]}" if len(paragraphs) > count else above


def _compare(case: Case, known: Known) -> None:
    """The Court's list stands in for what the page did not give, and is a check on what it did."""
    if known.dockets and not case.docket:
        case.docket, *case.other_dockets = known.dockets
    elif known.dockets and not case.dockets & set(known.dockets):
        case.flags.append(f"the Court's list gives the docket {known.dockets[0]}")
    if known.decided and not case.decided:
        case.decided = known.decided
    elif known.decided and known.decided != case.decided:
        case.flags.append(f"the Court's list gives the date {known.decided}")


def _faults(case: Case, leaves: Sequence[Leaf], heads: Sequence[Head]) -> list[str]:
    faults = [f"PDF page {leaf.pdf_page} is damaged" for leaf in leaves if leaf.damaged]
    before = 0
    for leaf, head in zip(leaves, heads, strict=True):
        number = int(head.folio) if head.folio.isdigit() else before + 1
        if number not in (1, before + 1):
            faults.append(f"a page is missing before PDF page {leaf.pdf_page}")
        before = number
    faults += missing_openings((head.label for head in heads), case.writings)
    label, text = heads[-1].label, leaves[-1].body
    if label == "Syllabus" or (label and text and "ppendix" not in label and not ends_sentence(text)):
        faults.append(breaks_off(case.last_page))
    return faults
