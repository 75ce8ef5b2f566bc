"""Puts every page in one section, from its running head or from the heading that opens the section."""

import re
from collections.abc import Sequence

from extractors.usreports.dockets import DOCKET, DOCKET_LINE
from extractors.usreports.model import CASE_SECTIONS, Leaf, Section
from extractors.usreports.pages.heads import Head

# Headings can come out letter-spaced, so these are matched with all spaces taken out.
_OPENINGS: list[tuple[re.Pattern[str], Section]] = [
    (re.compile(r"(CUMULATIVE)?TABLEOFCASES(?!CITED)"), "table_of_cases"),
    (re.compile(r"TABLEOF"), "other"),
    (re.compile(r"ORDERS(FOR|FROM)"), "orders"),
    (re.compile(r"OPINIONS?OFINDIVIDUALJUSTICE"), "in_chambers"),
    (re.compile(r"STATEMENTSHOWING"), "statistics"),
    (re.compile(r"INDEX(?!TO)"), "index"),
    (re.compile(r"[A-Z]{0,40}RULES?(OF|GOVERNING|FOR)|AMENDMENTS?TO|[A-Z]{0,40}RULES"), "rules"),
]
_NOTE = re.compile(r"\s*Reporter[’']sNote\n", re.I)
_ORDER = re.compile(rf"^ {{1,5}}No\. ?{DOCKET}\.? (?:In re |.* v\.\s)", re.M)
# In characters, from the top of a first page to the end of its docket line.
_LONGEST_HEADING = 1600


def assign_sections(leaves: Sequence[Leaf], heads: Sequence[Head]) -> None:
    current: Section = "front_matter"
    for leaf, head in zip(leaves, heads, strict=True):
        current = leaf.section = _section(leaf, head, current)
    _reclaim_appendices(leaves)
    _set_roman_pages_apart(leaves, heads)


def opens_case(leaf: Leaf, head: Head) -> bool:
    if head.is_of_orders or "Appendix" in head.label:
        return False
    if head.names_term:
        return True
    # A first page is now and then set with the head of a later one.
    is_labelled_as_first = head.label in ("Syllabus", "Per Curiam", "Opinion in Chambers", "Decree")
    return (is_labelled_as_first or (not head.title and _has_heading(leaf))) and has_docket_line(leaf)


def _reclaim_appendices(leaves: Sequence[Leaf]) -> None:
    """A statute, a table or an index that is printed between two pages of cases is an appendix to one."""
    last: Section = "front_matter"
    between: list[Leaf] = []
    for leaf in leaves:
        if leaf.section not in CASE_SECTIONS and leaf.section != "reporters_note":
            between.append(leaf)
            continue
        closes_opinions = last == "opinions" and leaf.section == "reporters_note"
        if last in CASE_SECTIONS and (leaf.section == last or closes_opinions):
            for appendix in between:
                appendix.section = last
        last, between = leaf.section, []


def _set_roman_pages_apart(leaves: Sequence[Leaf], heads: Sequence[Head]) -> None:
    """Cases in an appendix with roman numbers must not be counted on from the pages before them."""
    is_open = False
    for place, (leaf, head) in enumerate(zip(leaves, heads, strict=True)):
        # "I" and "II" at the foot of a page are parts of an opinion, and OCR reads page 1 as "l".
        is_roman = head.folio.isalpha() and (is_open or len(head.folio) > (1 if head.folio.islower() else 3))
        if is_open and not head.folio:
            is_roman = any(following.folio.isalpha() for following in heads[place + 1 : place + 3])
        is_of_cases = leaf.section in CASE_SECTIONS or has_docket_line(leaf)
        is_open = is_roman and (is_of_cases or (is_open and leaf.section != "index"))
        if is_open:
            leaf.section = "appendix"


def _section(leaf: Leaf, head: Head, current: Section) -> Section:
    if not head.title and len(leaf.body) < 3000 and _NOTE.match(leaf.body.replace(" ", "")):
        return "reporters_note"
    if head.is_of_orders:
        return "orders"
    if "in Chambers" in head.label:
        return "in_chambers"
    if head.cite_as or " v. " in head.title:
        return current if current == "in_chambers" else "opinions"
    if head.names_term and (has_docket_line(leaf) or (head.label and current != "orders")):
        return current if current == "in_chambers" else "opinions"
    if opening := _opening(leaf, head, current):
        return opening
    if opens_case(leaf, head) and current not in ("orders", "in_chambers"):
        return "opinions"
    # A part of a preliminary print may take up the orders with no heading.
    if current not in ("opinions", "in_chambers", "rules") and _ORDER.search(leaf.body):
        return "orders"
    if current == "reporters_note":
        return "other"
    if current == "table_of_cases" and ".." not in leaf.body.replace(" ", "") and not head.title:
        return "front_matter"
    if current == "orders" and leaf.foot.strip().isdigit() and len(leaf.body) > 200:
        return "other"
    return current


def _opening(leaf: Leaf, head: Head, current: Section) -> Section | None:
    in_case = current in ("opinions", "in_chambers")
    if in_case and head.label:
        return None
    heading = (head.title or leaf.body[:400]).replace(" ", "").replace("\n", "")
    section = next((section for pattern, section in _OPENINGS if pattern.match(heading)), None)
    if current == "front_matter" and section in ("rules", "other", "index"):
        return None
    return "rules" if current == "rules" and section == "other" else section


def has_docket_line(leaf: Leaf) -> bool:
    return bool(DOCKET_LINE.search(leaf.body, 0, _LONGEST_HEADING))


def _has_heading(leaf: Leaf) -> bool:
    heading = leaf.body[:400].replace(" ", "")
    return any(words in heading for words in ("CASESADJUDGED", "INDIVIDUALJUSTICE", "TERM,"))
