"""What the cover of a committee's paper says of it."""

import re
from dataclasses import dataclass

from extractors.text.dates import parse_date

_LENGTH = 6000
_CHAMBER = (
    r"(?:U\.S\. )?HOUSE OF REPRESENTATIVES|UNITED STATES SENATE|U\.S\. SENATE|CONGRESS OF THE UNITED STATES"
)
_BEFORE = re.compile(
    r"\b(?P<form>(?:(?:JOINT|FIELD|OVERSIGHT|LEGISLATIVE|SPECIAL) )*(?:HEARINGS?|MARKUP|ROUNDTABLE|BRIEFING))"
    rf"(?: AND \w+(?: \w+)?)? (?i:before) (?P<bodies>.{{5,400}}?),? (?P<chamber>{_CHAMBER})"
    r" (?:(?P<congress>[A-Z -]{5,40} CONGRESS) )?(?:(?P<session>FIRST|SECOND) SESSION)?"
)
_BODY = re.compile(
    r"((?:(?:Permanent|Select|Special|Joint) )*(?:Committee|Subcommittee) (?=on |to )|Joint \w+ Committee)"
)
_LINK = re.compile(r"(?:[ ,]+(?:of|and|the|with|Joint|Jointly|Meeting|Together|United States|U\.S\.))*[ ,]*$")
_ORNAMENT = re.compile(r"[_=-]{3,}|\[Serial[^\]]*\]")
_CONGRESS = re.compile(
    r"\[\w+ (?:Hearing|Report),? (\d{2,3})\b|\b(?:Serial No\.|(?i:S\. Hrg\.)) (\d{2,3})[-–]"
)
# "For the year ending September 30, 2012" is no day of the hearing.
_DAY = re.compile(
    r"(?i)(?<!ending )(?<!act of )\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]* \d{1,2}, \d{4}"
)
_SERIAL = re.compile(r"(?i:Serial) (?:No\.|NO\.|Number) ?([\w.:]*\d\w*(?:[-–]\w+)+)")
_SENATE_HEARING = re.compile(r"(?i)(?:S\. ?Hrg\.|\[Senate Hearing) (\d+)[-–](\d+)")
_PUBLISHER = re.compile(r"U\.S\. GOVERNMENT (PRINTING|PUBLISHING) OFFICE")
_YEAR = re.compile(r"WASHINGTON ?: ?(\d{4})\b")
_JACKET = re.compile(r"\b(\d\d)[-–](\d{3})(?: ?(?:PDF|CC|cc|O))? (?:WASHINGTON|\d{4}\b)")
_SMALL_WORDS = re.compile(r"\b(?:A|And|For|In|Of|On|The|To|With)\b")


@dataclass(frozen=True, slots=True)
class Cover:
    # Such as "hearing before the Committee on Finance, United States Senate, ..., May 5, 2010".
    statement: str | None
    chamber: str | None
    committees: list[str]
    subcommittees: list[str]
    congress: int | None
    days: list[str]
    serial: str | None
    # Such as "S. Hrg. 114-562".
    citation: str | None
    jacket: str | None
    publisher: str | None
    year: str | None


def read_cover(first_page: str) -> Cover:
    text = " ".join(first_page[:_LENGTH].split())
    before = _BEFORE.search(text)
    bodies = _LINK.sub("", _in_title_case(_ORNAMENT.sub("", before["bodies"]))) if before else ""
    pieces = _BODY.split(bodies)
    named = [_LINK.sub("", kind + name) for kind, name in zip(pieces[1::2], pieces[2::2], strict=True)]
    rest = text[before.end() :].partition("Printed for")[0][:400] if before else ""
    days = [day for written in _DAY.findall(rest) if (day := parse_date(written))]
    congress, serial = _CONGRESS.search(text), _SERIAL.search(text)
    number, jacket = _SENATE_HEARING.search(text), _JACKET.search(text)
    publisher, year = _PUBLISHER.search(text), _YEAR.search(text)
    return Cover(
        statement=_statement(before, bodies, rest) if before else None,
        chamber=_chamber(before["chamber"]) if before else None,
        committees=[each for each in named if "Subcommittee" not in each],
        subcommittees=[each for each in named if "Subcommittee" in each],
        congress=int(congress[1] or congress[2]) if congress else None,
        days=days,
        serial=serial[1].replace("–", "-") if serial and before else None,
        citation=f"S. Hrg. {number[1]}-{number[2]}" if number and before else None,
        jacket=f"{jacket[1]}-{jacket[2]}" if jacket else None,
        publisher=f"U.S. Government {publisher[1].title()} Office" if publisher else None,
        year=year[1] if year else None,
    )


def _statement(before: re.Match[str], bodies: str, rest: str) -> str:
    """As GPO's cataloguers transcribe it."""
    parts = [
        f"{before['form'].lower()} before {bodies}",
        _in_title_case(before["chamber"]),
        _in_title_case(before["congress"] or ""),
        before["session"] and f"{before['session'].lower()} session",
        " and ".join(day.title() for day in _DAY.findall(rest)),
    ]
    return ", ".join(filter(None, parts))


def _chamber(printed: str) -> str:
    return "house" if "HOUSE" in printed else "senate" if "SENATE" in printed else "joint"


def _in_title_case(capitals: str) -> str:
    titled = " ".join(capitals.replace(",", ", ").split()).title().replace("'S ", "'s ")
    return _SMALL_WORDS.sub(lambda word: word[0].lower(), titled)
