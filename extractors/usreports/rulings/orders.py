"""Orders: one record for each paragraph that starts with a docket number."""

import re
from collections.abc import Iterator, Mapping, Sequence

from extractors.text.dates import MONTHS
from extractors.usreports.dockets import DOCKET, find_dockets, first_docket
from extractors.usreports.model import NOTE_MARK, Case, Leaf, Writing
from extractors.usreports.names import Parties, forward, unwrap
from extractors.usreports.pages.heads import Head
from extractors.usreports.pages.pagination import Faults, breaks_off
from extractors.usreports.rulings.order_days import Calendar
from extractors.usreports.rulings.writings import Flow, ends_sentence, find_openings

_MONTH = "|".join(MONTHS)
_NO_DOCKET = r"[-–—_][-–—_ ]*"
_ONE = rf"(?:{DOCKET}\.?|{_NO_DOCKET})"
_HEADING = (
    r"(?:Certiorari|Rehearings?|Appeals?) [GD][a-z]+ed\b|(?:Miscellaneous|Assignment) Order|Dismissals? Under"
    r"|Probable Jurisdiction|(?:Affirmed|Vacated|Reversed)(?: and \w+)? (?:on Appeal|After|for Absence)"
)
_MARKERS = re.compile(
    rf"^ {{1,5}}Nos?\.? ?(?P<dockets>{_ONE}(?:(?:,? and|,| through) {_ONE})*(?:\s?\([^()]{{1,60}}\))*)"
    r"(?P<stop>[.,;:]|(?<=\.))?\s+(?=\S)"
    rf"|^ {{8,}}(?P<day>(?i:{_MONTH}) ?\d{{1,2}}, ?\d{{4}}) ?{NOTE_MARK}?$|^(?P<heading>{_HEADING})",
    re.M,
)
_PARTIES = re.compile(r"\A(?:In re|Ex parte|In the Matter) |\bv\.\s")
_PARAGRAPH_END = re.compile(r"\n[ \n]")
_COURT = (
    r"C\. A\. (?:\d|D\. C|Fed|Armed)|D\. C\. (?:[A-Z]\. |[A-Z][a-z]+[.;,] )|(?:Sup|Super|App|Dist|Cir|Commw"
    r"|County|Mun|Crim|Ch|Temp|Int|Sp|Gen|Fam|Juv|Prob)\. (?:Ct|Jud|Div|Dept|Term|Sess|Emerg)\b|Ct\. [A-Z]"
    r"|County Ct\.|\d+(?:st|d|th) (?:Jud|Dist)\. "
)
_RULING = (
    r"(?:Certiorari|Motions?|Petitions?|Applications?|Appeals?|Disbarment|Renewed|Joint motion|Upon) [a-z]"
    r"|It (?:is|having)|The [a-z]|The Solicitor|Affirmed|Reported below|\["
)
_CAPTION_END = re.compile(
    rf"(?<!\bv)\. (?={_COURT}|{_RULING})"
    r"|;(?: and)?$|, (?=ante,|\d{3} U\. ?S\. )"
    # Any other full stop ends it, unless it marks an initial or an abbreviation.
    r"|(?P<plain>(?<=[a-z]{5})\.(?: (?!v\.|et al)|$))"
)
# Where no court or ruling tells the end, a short name will have been passed over as an abbreviation.
_SHORT_END = re.compile(
    r"(?: v\. |^In re ).*?\b(?!St\.|Ste\.|[MF]t\.|Nos?\.|[DM]r\.|Mr?s\.|v\.)\w+[a-z](?=\. [A-Z])"
)
# The order itself then begins with the lawyer's full name, which gives no other sign.
_LAWYER = re.compile(r"In re (?:Disbarment|Discipline|Resignation) of .*?[^\W\dA-Z](?<!\bSt)(?=\. )")
_KEEPS_DOT = re.compile(r"\b(?:[A-Z]|al|ux|Inc|Co|Cos|Corp|Ltd|Jr|Sr|Assn|Bros|Dept|etc)$")
_COURT_BELOW = re.compile(rf"(?={_COURT})(.{{4,70}}?)(?: (?={_RULING}|Probable|Judgment)|;(?: and)?$)")
_CONTINUES = (";", "; and")
_GOOD_FIT = 0.55


def read_orders(
    volume: int, pages: Sequence[tuple[Leaf, Head]], listed: Mapping[int, list[str]], faults: Faults
) -> list[Case]:
    """`listed` has the table's names by page. An order need not be there: some tables leave out denials."""
    flow = Flow([leaf for leaf, _ in pages])
    heads = {leaf.number: head for leaf, head in pages}
    cases = list(_paragraphs(volume, flow, heads))
    by_page: dict[int, list[Case]] = {}
    for case in cases:
        by_page.setdefault(case.first_page, []).append(case)
    unresolved = [
        unresolved_entry(volume, page, name, "no order on this page has this name from the Table of Cases")
        for page in filter(None, heads)
        for name in _attach_names(listed.get(page, []), page, by_page)
    ]
    for case in cases:
        case.short_name = case.short_name or case.caption
    if cases and not ends_sentence(flow.text):
        cases[-1].flags.append(breaks_off(flow.leaves[-1].number))
    _attach_faults(cases, [leaf for leaf, _ in pages], faults)
    return cases + unresolved


def order_starts(text: str) -> Iterator[tuple[int, int, str | None]]:
    """Where each order's `No. 91–64.` starts and stops, and its first docket. A heading has None for that."""
    for marker in _markers(text):
        docket = marker["dockets"] and first_docket(marker["dockets"])
        line = marker[0].partition("\n")[0]
        yield marker.start() + len(line) - len(line.lstrip()), marker.start() + len(line.rstrip()), docket


def unresolved_entry(volume: int, page: int, name: str, flag: str) -> Case:
    return Case(
        volume=volume,
        kind="TABLE",
        first_page=page,
        last_page=page,
        caption=forward(name),
        short_name=forward(name),
        names=[name],
        flags=[flag],
    )


def _paragraphs(volume: int, flow: Flow, heads: Mapping[int | None, Head]) -> Iterator[Case]:
    markers = _markers(flow.text)
    calendar = Calendar(
        [each["day"] for each in markers if each["day"]], [head.label for head in heads.values()]
    )
    # The cases of a list share the ruling that follows the last of them.
    listed_together: list[Case] = []
    for marker, following in zip(markers, [*markers[1:], None], strict=False):
        if not marker["dockets"]:
            if marker["day"]:
                calendar.turn()
            listed_together = []
            continue
        stop = following.start() if following else len(flow.text)
        end = _PARAGRAPH_END.search(flow.text, marker.end(), stop)
        paragraph_end = end.start() if end else stop
        text = unwrap(flow.text[marker.end() : paragraph_end])
        page = flow.page_at(marker.start())
        last_page = flow.page_at(marker.start() + len(flow.text[marker.start() : stop].rstrip()) - 1)
        case = Case(volume=volume, kind="TABLE", first_page=page, last_page=max(last_page, page))
        _read_paragraph(case, marker["dockets"], text)
        case.decided, doubts = calendar.date(heads[page].label)
        case.flags += doubts
        listed_together.append(case)
        if not text.endswith(_CONTINUES):
            for earlier in listed_together:
                earlier.court_below = earlier.court_below or case.court_below
            if stop - paragraph_end > 60:
                _attach_writings(listed_together, flow, paragraph_end, stop)
            listed_together = []
        yield case


def _markers(text: str) -> list[re.Match[str]]:
    return [each for each in _MARKERS.finditer(text) if not each["dockets"] or _opens_order(each)]


def _opens_order(marker: re.Match[str]) -> bool:
    """A line that an opinion quotes may start with `No.` too, but then no parties follow."""
    if marker["stop"] in (".", "") and not marker["dockets"].rstrip(".").isdigit():
        return True
    following = marker.string[marker.end() : marker.end() + 300].partition("\n ")[0]
    return marker["stop"] != "," and following[0].isupper() and bool(_PARTIES.search(following))


def _read_paragraph(case: Case, dockets: str, text: str) -> None:
    case.docket, *case.other_dockets = find_dockets(dockets) or [""]
    end = _CAPTION_END.search(text)
    case.caption = text[: end.start()] if end else text[:200].rstrip(".")
    short = _LAWYER.match(text) or ((not end or end["plain"]) and _SHORT_END.search(case.caption))
    if short:
        case.caption = text[: short.end()]
        if _KEEPS_DOT.search(short[0]):
            case.caption += "."
    elif not end:
        case.flags.append("the end of the caption was not found")
    elif end[0].startswith("."):
        if _KEEPS_DOT.search(case.caption[-6:]):
            case.caption += "."
        if court := _COURT_BELOW.match(text, end.end()):
            case.court_below = court[1]


def _attach_writings(cases: list[Case], flow: Flow, start: int, stop: int) -> None:
    text = flow.text[start:stop]
    writings = [Writing(kind, author, flow.page_at(start + at)) for at, kind, author in find_openings(text)]
    if not writings:
        return
    for case in cases:
        case.writings, case.last_page = list(writings), max(case.last_page, cases[-1].last_page)


def _attach_names(names: list[str], page: int, by_page: Mapping[int, list[Case]]) -> Iterator[str]:
    """Give each name to the orders that it fits best, and yield one form of each name that fits none."""
    here = _captions(by_page.get(page, []))
    forms: dict[str, list[str]] = {}
    for name in names:
        forms.setdefault(forward(name), []).append(name)
    for name, printed in forms.items():
        parties = Parties.of(name)
        # The table may cite the page on which a paragraph or its list ends.
        fitting = _best_fits(parties, here) or _best_fits(parties, _captions(by_page.get(page - 1, [])))
        for case in fitting:
            is_first_party = ";" not in case.caption or parties.fit(_captions([case])[0][1]) >= _GOOD_FIT
            is_forward = ";" not in printed[0] or ";" not in printed[-1]
            if is_first_party and (is_forward or not case.short_name):
                case.short_name = name
        # A name that the table spells otherwise is found by search, but the order keeps its own.
        fitting = fitting or [case for case, caption in here if parties.is_misspelling_of(caption)]
        for case in fitting:
            case.names += [form for form in printed if form not in case.names]
        if not fitting:
            yield printed[0]


def _captions(cases: list[Case]) -> list[tuple[Case, Parties]]:
    """One docket can cover several cases: `Payne v. United States; and Perez v. United States`."""
    return [(case, Parties.of(caption)) for case in cases for caption in case.caption.split(";")]


def _best_fits(parties: Parties, candidates: list[tuple[Case, Parties]]) -> list[Case]:
    first_word = parties.petitioner[:1]
    alike = [pair for pair in candidates if pair[1].petitioner[:1] == first_word]
    for group, enough in ((alike, 0.9), (candidates, _GOOD_FIT)):
        fits = [parties.fit(caption) for _, caption in group]
        if (best := max(fits, default=0)) >= enough:
            return [
                case for (case, _), fit in zip(group, fits, strict=True) if fit >= max(best - 0.025, enough)
            ]
    return []


def _attach_faults(cases: list[Case], leaves: list[Leaf], faults: Faults) -> None:
    """A page's fault goes to the orders on it, or else to the nearest before."""
    page = 0
    for leaf in leaves:
        page = leaf.number or page
        if found := faults.get(leaf.pdf_page):
            on_page = [case for case in cases if case.first_page <= page <= case.last_page]
            for case in on_page or [case for case in cases if case.first_page < page][-1:] or cases[:1]:
                case.flags += found
