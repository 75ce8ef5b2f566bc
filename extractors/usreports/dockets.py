"""Docket numbers and dates, as the Reporter prints them."""

import re

from extractors.text.dates import MONTHS, parse_date

_MONTH = "|".join(MONTHS)
_DASH = r"[-‐‑‒–—−]"
_DASHES = re.compile(rf"\s*{_DASH}\s*")
DOCKET = (
    rf"(?:\d{{1,3}},?\s+(?:Orig(?:inal)?|Misc)\b|\d\d[AMOD]\d{{1,4}}"
    rf"|(?:\d\d|D{_DASH}\d\d(?={_DASH})|[A-Z])\s?{_DASH}\s?\d{{1,5}}|\d{{1,4}}\b)"
)
_NUMBER_SIGN = re.compile(r"^\s*Nos?\b\.?\s*", re.I)
_NAMED = re.compile(r"(\d+)[,\s-]*(orig|misc)(?:inal)?\.?", re.I)
_DOCKET = re.compile(DOCKET)
_PLAIN = re.compile(r"\d\d[–-]\d{1,5}\.?")
_NUMBERED = re.compile(rf"\bNos?\.\s*((?:{DOCKET}(?:\.?[,;]?\s*(?:and\s+|\()?))+)")
# Dockets, and then what happened on some day: "Argued", "Decided", "Supplemental decree entered".
DOCKET_LINE = re.compile(
    rf"^ *Nos?\.\s*(?P<dockets>(?:\d|[A-Z]?\s?{_DASH})(?:[^a-z]|and|Orig|inal|Misc|et al){{0,120}}?)"
    rf"[.\s](?P<events>[A-Z][a-z]+\s(?:[A-Za-z]+\s+){{0,6}}?\s*(?:{_MONTH})\s*\d)",
    re.M,
)
# A day, or the first of several: "March 26, 27, 28, 2012", "February 28-March 1, 1995".
_DAY = re.compile(rf"({_MONTH})\s*(\d{{1,2}})\b(?:[\s,–-]|and|{_MONTH}|\d{{1,2}}\b){{0,24}}?(\d{{4}})(?!\d)")
_HEARD = re.compile(r"(?:[Aa]rgued|[Ss]ubmitted)\s*$")
# An opinion that is changed on rehearing keeps the date of its decision.
_NO_RULING = re.compile(r"(?:\band|[Mm]odified|(?<![Dd]ecree )[Aa]mended|[^a-z\s]|^)\s*$")


def normal_docket(text: str) -> str:
    """`No. 90– 8195` is `90-8195`, and `65, Original` is `65, Orig.`"""
    text = _DASHES.sub("-", _NUMBER_SIGN.sub("", text).strip())
    named = _NAMED.fullmatch(text)
    return f"{named[1]}, {named[2].title()}." if named else text.upper()


def find_dockets(text: str) -> list[str]:
    # A volume has thousands of the plainest kind.
    if _PLAIN.fullmatch(text):
        return [text.rstrip(".").replace("–", "-")]
    return list(dict.fromkeys(normal_docket(docket) for docket in _DOCKET.findall(text)))


def first_docket(text: str) -> str:
    return next(iter(find_dockets(text)), "")


def numbered_dockets(text: str, *, bare: bool = False) -> list[str]:
    """The dockets that follow `No.` in running text.

    A bare figure there is a union's local or the like, unless the dockets of the time were `bare` too.
    """
    lists = (match for match in _NUMBERED.finditer(text) if not bare or _opens_clause(text, match.start()))
    found = (docket for match in lists for docket in find_dockets(match[1]))
    return [docket for docket in dict.fromkeys(found) if bare or not docket.isdigit()]


def _opens_clause(text: str, place: int) -> bool:
    return not text[:place].strip() or text[:place].rstrip().endswith((",", ";", " and", " with"))


def first_day(text: str) -> str:
    match = _DAY.search(text)
    return _iso(match) if match else ""


def argued_and_decided(line: str) -> tuple[str, str]:
    """The first hearing, and the last other event: a decree's line begins with the earlier decision."""
    heard, ruled = [], []
    for day in _DAY.finditer(line):
        if _HEARD.search(line, 0, day.start()):
            heard.append(_iso(day) if "rgued" in line[: day.start()][-12:] else "")
        elif not _NO_RULING.search(line[: day.start()]):
            ruled.append(_iso(day))
    return next(filter(None, heard), ""), ruled[-1] if ruled else ""


def _iso(day: re.Match[str]) -> str:
    return parse_date(" ".join(day.groups())) or ""
