"""From the pages of a file to the cases that they hold."""

import re
from collections import Counter
from collections.abc import Sequence

from extractors.errors import UnsupportedError
from extractors.usreports.model import (
    UNREADABLE_SCAN,
    Case,
    EditionKind,
    Entry,
    Leaf,
    Volume,
    case_id,
    is_scan,
)
from extractors.usreports.names import forward
from extractors.usreports.pages.heads import Head, take_head
from extractors.usreports.pages.known import Known
from extractors.usreports.pages.pagination import last_before_jumps, missing_pages, paginate, table_gaps
from extractors.usreports.pages.scans import raise_marks
from extractors.usreports.rulings.opinions import read_opinions
from extractors.usreports.rulings.orders import read_orders, unresolved_entry
from extractors.usreports.sections import assign_sections, has_docket_line
from extractors.usreports.singles.case_files import place_by_heads, read_case_file
from extractors.usreports.singles.slips import is_slip, read_slip
from extractors.usreports.table import read_table

_TITLE_PAGE = re.compile(r"VOLUME(\d{1,3})|Volume(\d{1,3})U\.S\.")
_COVER_PAGES = re.compile(r"^ *Pages \d+[–-](\d+)$", re.M)
_SCANNED = "read from a scan: check it against the page"


def split_leaves(leaves: list[Leaf], known: Known | None = None) -> Volume:
    """UnsupportedError says why they cannot be split."""
    known = known or Known()
    if is_slip(leaves):
        return read_slip(leaves, known)
    heads = [take_head(leaf) for leaf in leaves]
    raise_marks(leaves)
    if not known.volume and is_scan(leaves):
        known = place_by_heads(leaves, heads) or known
    # A one-case print may bear the same title as a library's file, but it has a cover.
    if known.volume and leaves and "PRELIMINARYPRINT" not in "".join(leaves[0].body.split()):
        return read_case_file(leaves, heads, known)
    return _split_volume(leaves, heads)


def _split_volume(leaves: list[Leaf], heads: list[Head]) -> Volume:
    assign_sections(leaves, heads)
    faults = paginate(leaves, heads)
    pages = list(zip(leaves, heads, strict=True))
    opinions = [page for page in pages if page[0].section in ("opinions", "in_chambers")]
    orders = [page for page in pages if page[0].section == "orders"]
    stated = _stated_number(leaves, heads)
    number = stated or next((leaf.set_for for leaf in leaves if leaf.set_for), None)
    # Before volume 502 the heads were set otherwise, and the rules here would misread them.
    is_old_scan = is_scan(leaves) and not any(head.cite_as for head in heads)
    is_reporters = any(leaf.set_for or head.volume or head.names_term for leaf, head in opinions + orders)
    if not number or is_old_scan or not is_reporters:
        raise UnsupportedError(_why_not(leaves, heads))
    entries = read_table(leaf for leaf in leaves if leaf.section == "table_of_cases")
    listed = _names_by_page(entries)
    edition = _edition(leaves)
    cases = [
        *read_opinions(number, opinions, listed or None, faults, last_before_jumps(leaves)),
        *read_orders(number, orders, listed, faults),
    ]
    if not cases:
        raise UnsupportedError("No case starts on its pages, or their numbers could not be read.")
    cases += _stray_entries(number, listed, cases, leaves, whole=edition == "bound")
    cases.sort(key=lambda case: case.first_page)
    cases[0].flags += table_gaps(leaves)
    cases[-1].flags += _short_of_cover(leaves)
    _flag_roman_cases(cases, leaves)
    if not stated:
        for case in cases:
            case.flags.append("only the typesetter's line tells its volume")
    _finish(cases, leaves)
    return Volume(number=number, edition=edition, leaves=leaves, entries=entries, cases=cases)


def _stated_number(leaves: Sequence[Leaf], heads: Sequence[Head]) -> int | None:
    votes = Counter(filter(None, (head.volume for head in heads)))
    titles = (_TITLE_PAGE.search("".join(leaf.body[:400].split())) for leaf in leaves[:6])
    votes.update(int(title[1] or title[2]) for title in titles if title)
    return votes.most_common(1)[0][0] if votes else None


def _why_not(leaves: Sequence[Leaf], heads: Sequence[Head]) -> str:
    if is_scan(leaves):
        return UNREADABLE_SCAN
    if any(head.names_term for head in heads):
        return "None of its pages states the volume. Include a page that is headed “Cite as:”."
    return "It is not from the U.S. Reports: no page has their running heads, such as “Cite as: 502 U. S. 1”."


def _edition(leaves: Sequence[Leaf]) -> EditionKind:
    front = "".join("".join(leaf.body.split()) for leaf in leaves[:6] if leaf.section == "front_matter")
    if "PRELIMINARYPRINT" in front:
        return "preliminary"
    # Pages that are cut for citing often come with the title page, and must not supersede their volume.
    is_whole = leaves[-1].section != "opinions" and any(leaf.section == "table_of_cases" for leaf in leaves)
    return "bound" if "UNITEDSTATESREPORTS" in front and is_whole else "excerpt"


def _short_of_cover(leaves: Sequence[Leaf]) -> list[str]:
    """The cover of a preliminary print states its pages."""
    stated = _COVER_PAGES.search(leaves[0].body) if leaves[0].section == "front_matter" else None
    last = max(leaf.number or 0 for leaf in leaves)
    return [missing_pages(last + 1, int(stated[1]))] if stated and int(stated[1]) > last else []


def _flag_roman_cases(cases: list[Case], leaves: Sequence[Leaf]) -> None:
    """They have no row of their own, so the case before them tells of them."""
    appendix = [leaf for leaf in leaves if leaf.section == "appendix"]
    if not appendix:
        return
    pages = "-".join(dict.fromkeys(leaf.label or "?" for leaf in (appendix[0], appendix[-1])))
    starts = ", ".join(leaf.label or "?" for leaf in appendix if has_docket_line(leaf))
    page_before = max((leaf.number or 0 for leaf in leaves[: appendix[0].pdf_page]), default=0)
    before = next((case for case in reversed(cases) if case.first_page <= page_before), cases[0])
    before.flags.append(
        f"the appendix at pages {pages} (from PDF page {appendix[0].pdf_page}) was not split, as its "
        f"numbers are roman{f': cases start at {starts}' if starts else ''}"
    )


def _names_by_page(entries: Sequence[Entry]) -> dict[int, list[str]]:
    listed: dict[int, list[str]] = {}
    for entry in entries:
        for page in entry.pages:
            listed.setdefault(page, []).append(entry.name)
    return listed


def _stray_entries(
    number: int, listed: dict[int, list[str]], cases: list[Case], leaves: list[Leaf], *, whole: bool
) -> list[Case]:
    """Names at pages where nothing starts. A part's table may list other parts too, which is no fault."""
    held = {leaf.number: leaf.section for leaf in leaves if leaf.number}
    starts = {case.first_page for case in cases}
    strays = []
    for page in sorted(listed.keys() - starts):
        is_expected = whole or page in held or (page - 1 in held and page + 1 in held)
        if is_expected and held.get(page) != "orders":
            where = "where no case starts" if page in held else "which the file lacks"
            flag = f"the Table of Cases puts it at page {page}, {where}"
            names = {forward(name): name for name in reversed(listed[page])}
            strays += [unresolved_entry(number, page, name, flag) for name in reversed(names.values())]
    return strays


def _finish(cases: list[Case], leaves: list[Leaf]) -> None:
    scanned = {leaf.number for leaf in leaves if leaf.scanned}
    seen: Counter[str] = Counter()
    for case in cases:
        if case.first_page in scanned:
            case.flags.append(_SCANNED)
        case.flags = list(dict.fromkeys(case.flags))
        name = case_id(case)
        seen[name] += 1
        case.id = name if seen[name] == 1 else f"{name}.{seen[name]}"
