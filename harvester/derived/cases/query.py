"""Reads a search for cases: parties' names, a citation, dockets and a date, in any mixture."""

import re
from dataclasses import dataclass

from extractors.text.dates import MONTHS, parse_date
from extractors.usreports.citations import typed_citation
from extractors.usreports.dockets import normal_docket
from harvester.derived.cases.names import party_words

_DASH = "[-‐‑‒–—−]"
_MONTH = "|".join(f"{month[:3]}(?:{month[3:]}|t?\\.?)" for month in MONTHS)
_DATES = (
    re.compile(r"\b((?:1[789]|20)\d\d-\d\d?(?:-\d\d?)?)\b"),
    re.compile(r"\b(\d\d?/\d\d?/\d{4})\b"),
    re.compile(rf"\b((?:\d\d? +)?(?:{_MONTH}) +(?:\d\d?,? +)?\d{{4}})\b", re.I),
    re.compile(r"\((\d{4})\)"),
)
_DOCKET = re.compile(
    rf"(?:\bNos?\b\.? *)?"
    rf"\b((?:\d\d|[AD]) ?{_DASH} ?\d{{1,5}}|\d\d[AMOD]\d{{1,4}}|\d{{1,3}},? *Orig(?:inal)?)\b",
    re.I,
)
_ORIGINAL = re.compile(r"22O(\d+)")
# The same case in another reporter, with any pin page: 112 S. Ct. 286, 288.
_PARALLEL = re.compile(
    rf"\b\d{{1,3}} ?(?:S\.? ?Ct\.?|L\.? ?Ed\.?(?: ?2d)?) ?\d+(?:, ?\d+(?:{_DASH}\d+)?\b(?! ?[SL]))*", re.I
)
_PIN = re.compile(r"(?:\d\s*,\s*|\bat\s+)(\d+)")
_MOST_TERMS = 30


@dataclass(frozen=True, slots=True)
class CaseQuery:
    words: list[str]
    dockets: list[str]
    # A volume and a page.
    citation: tuple[int, int] | None
    # A further page of the case cited.
    pin: int | None
    # A day, a month or a year, in ISO 8601.
    decided: str | None


def parse_case_query(typed: str) -> CaseQuery:
    """Nothing is an error."""
    text, citation, pin = " ".join(typed[:1000].split()), None, None
    if typed_citation(text):
        text = _PARALLEL.sub(" ", text)
    if cited := typed_citation(text):
        pinned = _PIN.search(text, cited.start, cited.stop)
        citation, pin = (cited.volume, cited.page), int(pinned[1]) if pinned else None
        text = f"{text[: cited.start]} {text[cited.stop :]}"
    decided, text = _take_date(text)
    dockets = [normal_docket(docket) for docket in _DOCKET.findall(text)][:_MOST_TERMS]
    return CaseQuery(party_words(_DOCKET.sub(" ", text))[:_MOST_TERMS], dockets, citation, pin, decided)


def spellings(docket: str) -> list[str]:
    """The Court's web site has 22O112 for what its Reports call No. 112, Orig."""
    if original := _ORIGINAL.fullmatch(docket):
        return [docket, f"{int(original[1])}, Orig."]
    return [docket, f"22O{docket.partition(',')[0]}"] if docket.endswith("Orig.") else [docket]


def _take_date(text: str) -> tuple[str | None, str]:
    """What only looks like a date, as 1991-13 does, stays among the words."""
    for form in _DATES:
        if (match := form.search(text)) and (decided := parse_date(match[1], "month")):
            return decided, f"{text[: match.start()]} {text[match.end() :]}"
    return None, text
