"""Reads a search for cases: parties' names, a citation, dockets and a date, in any mixture."""

import re
from dataclasses import dataclass

from extractors.text.dates import MONTHS
from extractors.usreports.citations import typed_citation
from extractors.usreports.dockets import normal_docket
from extractors.usreports.names import name_words

_DASH = "[-‐‑‒–—−]"
_ISO_DATE = re.compile(r"\b((?:1[789]|20)\d\d)-(\d\d?)(?:-(\d\d?))?\b")
_MONTH = "|".join(f"{month[:3]}(?:{month[3:]}|t?\\.?)" for month in MONTHS)
_WRITTEN_DATE = re.compile(rf"\b(?:(\d\d?) +)?({_MONTH}) +(?:(\d\d?),? +)?(\d{{4}})\b", re.I)
_YEAR = re.compile(r"\((\d{4})\)")
_SLASHED_DATE = re.compile(r"\b(\d\d?)/(\d\d?)/(\d{4})\b")
_DOCKET = re.compile(
    rf"(?:\bNos?\b\.? *)?"
    rf"\b((?:\d\d|[AD]) ?{_DASH} ?\d{{1,5}}|\d\d[AMD]\d{{1,4}}|\d{{1,3}},? *Orig(?:inal)?)\b",
    re.I,
)
_MOST_TERMS = 30


@dataclass(frozen=True, slots=True)
class CaseQuery:
    words: list[str]
    dockets: list[str]
    # A volume and a page.
    citation: tuple[int, int] | None
    # A day, a month or a year, in ISO 8601.
    decided: str | None


def parse_case_query(typed: str) -> CaseQuery:
    """Nothing is an error."""
    text, citation = " ".join(typed[:1000].split()), None
    if cited := typed_citation(text):
        text, citation = f"{text[: cited.start]} {text[cited.stop :]}", (cited.volume, cited.page)
    decided, text = _take_date(text)
    words = [word for word in name_words(_DOCKET.sub(" ", text)) if word not in ("v", "vs", "versus")]
    return CaseQuery(words[:_MOST_TERMS], _dockets(text), citation, decided)


def _dockets(text: str) -> list[str]:
    return [normal_docket(docket) for docket in _DOCKET.findall(text)][:_MOST_TERMS]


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
