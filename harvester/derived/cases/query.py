"""Reads a search for cases: parties' names, a citation, dockets and a date, in any mixture."""

import re
from dataclasses import dataclass

from extractors.text.dates import MONTHS
from extractors.usreports.citations import typed_citation
from extractors.usreports.dockets import normal_docket
from harvester.derived.cases.names import party_words

_DASH = "[-‐‑‒–—−]"
_ISO_DATE = re.compile(r"\b((?:1[789]|20)\d\d)-(\d\d?)(?:-(\d\d?))?\b")
_MONTH = "|".join(f"{month[:3]}(?:{month[3:]}|t?\\.?)" for month in MONTHS)
_WRITTEN_DATE = re.compile(rf"\b(?:(\d\d?) +)?({_MONTH}) +(?:(\d\d?),? +)?(\d{{4}})\b", re.I)
_YEAR = re.compile(r"\((\d{4})\)")
_SLASHED_DATE = re.compile(r"\b(\d\d?)/(\d\d?)/(\d{4})\b")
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
    if match := _ISO_DATE.search(text):
        year, month, day = match.groups()
    elif match := _SLASHED_DATE.search(text):
        month, day, year = match.groups()
    elif match := _WRITTEN_DATE.search(text):
        month = [name[:3] for name in MONTHS].index(match[2][:3].title()) + 1
        year, day = match[4], match[1] or match[3]
    elif match := _YEAR.search(text):
        year, month, day = match[1], None, None
    else:
        return None, text
    decided = "-".join(f"{int(part):02}" for part in (year, month, day) if part)
    return decided, f"{text[: match.start()]} {text[match.end() :]}"
