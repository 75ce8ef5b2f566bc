"""What the words around a citation point to: the case that they name, `supra`, and a syllabus's `Pp.`"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from extractors.usreports.dockets import DOCKET, normal_docket
from extractors.usreports.names import unwrap

# In characters: how far before a citation its name may start.
_REACH = 240
_SIGNALS = r"(?:See|Cf\.|Compare|But|Accord|Contra|In|And|Also|Under|As|Thus|E\.|Citing|Like|Unlike|Since)"
# Words with a capital or a figure, and the small words that join them. A sentence's end is none.
_WORD = rf"(?!{_SIGNALS}[, ])(?:[A-Z\d][^\s;:“”]*(?<![a-z]{{6}}\.)(?<!\)[.,])|of|the|and|for|de|ex|rel\.|&)"
_PETITIONER = re.compile(rf"(?<![^ (\[])(?=[A-Z\d])(?:(?:{_WORD}|et (?:al|ux)\.,?) ){{1,14}}\Z")
_ONE_PARTY = re.compile(r"\b(?:In re|Ex parte) ")
# What stands between the report of a lower court and what the Supreme Court did with its case.
_HISTORY = re.compile(r", \d.*\b(?:cert\.|aff[’']d|rev[’']d|appeal|vacated|reh)[^\d;]*")
_SENTENCE_OR_FIGURE = re.compile(r"[a-z]{4} [a-z]+ [a-z]{4}|[“”]|, \d+ [A-Z]|\(\d{4}\)")
_NUMBERED = re.compile(rf"No\.\s*({DOCKET})(?:\s\([^()]*\))?[.,]\s+")
_SUPRA_PAGE = re.compile(r"ra,?\s+(?:at(?:\s+pp?\.)?|pp?\.)\s*(\d{1,4})(?![\dA-Za-z])")
_SUPRA = re.compile(r"\b(?:([Ss]u(?:-\s+)?p)|[Ii]n(?:-\s+)?f)\Z")
_SHORT_NAME = re.compile(rf"(?<![^ (\[])(?=[A-Z])(?:(?:{_WORD}|v\.) ){{0,6}}(?:{_WORD}|et al\.),? \Z")
_NOT_OURS = re.compile(r"(?:[\d)]|\bal\.|\bnote \d+), \Z")
_OWN_PART = re.compile(r"\b(?:Parts?|Appendix)(?: [\w–-]+)?, \Z")
# Not the Pacific Reporter, whose volume comes first.
_SYLLABUS_PAGES = re.compile(r"Pp?\.\s*(\d{1,4})(?=\s*[–-]\s*\d|[.,])")
_SENTENCE_END = re.compile(r"[.?][”’\"')\] ]*\s\s*\Z")


class Reference(NamedTuple):
    """To a page of the same case; or, if it has a `name`, of something that was cited before."""

    start: int
    stop: int
    word: Literal["supra", "infra", "Pp."]
    page: int
    name: str = ""


def find_references(text: str) -> Iterator[Reference]:
    for match in _SUPRA_PAGE.finditer(text):
        if word := _SUPRA.search(text, max(match.start() - 20, 0), match.start()):
            before = _words_before(text, word.start(), 90)
            named = None if _OWN_PART.search(before) else _SHORT_NAME.search(before)
            if named or not _NOT_OURS.search(before):
                name = named[0].rstrip(", ") if named else ""
                yield Reference(
                    word.start(), match.end(), "supra" if word[1] else "infra", int(match[1]), name
                )
    for match in _SYLLABUS_PAGES.finditer(text):
        if _SENTENCE_END.search(text, max(match.start() - 24, 0), match.start()):
            yield Reference(*match.span(), "Pp.", int(match[1]))


def name_before(text: str, place: int) -> str:
    """`Roe v. Wade`, if that names the citation that starts at `place`."""
    clause = _words_before(text, place, _REACH).rpartition(";")[2]
    first, versus, second = clause.rpartition(" v. ")
    if one_party := [*_ONE_PARTY.finditer(second)]:
        first, versus, second = "", "", second[one_party[-1].start() :]
    elif petitioner := _PETITIONER.search(f"{first[-120:]} "):
        first = _NUMBERED.split(petitioner[0])[-1].rstrip()
    else:
        return ""
    second = _HISTORY.sub(", ", second)
    is_adjacent = second.endswith((", ", " (")) and not _SENTENCE_OR_FIGURE.search(second)
    return f"{first}{versus}{second.rstrip(', (')}" if is_adjacent else ""


def docket_before(text: str, place: int) -> str:
    """That of `No. 90–1440, ante, p. 224`."""
    numbers = _NUMBERED.finditer(text, max(place - 40, 0), place)
    return next((normal_docket(each[1]) for each in numbers if each.end() == place), "")


def _words_before(text: str, place: int, reach: int) -> str:
    """On one line. It ends in a space if one comes before `place`."""
    return unwrap(text[max(place - reach, 0) : place] + "|")[:-1]
