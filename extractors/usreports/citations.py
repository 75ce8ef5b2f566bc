"""Citations of the U.S. Reports, in the Reporter's style and as people type them."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

# The early reporters: how many volumes of the U.S. Reports come before each one's, and how many he has.
_EARLY = {
    r"Dall(?:\.|as)?": (0, 4),
    r"Cranch|Cr\.": (4, 9),
    r"Wheat(?:\.|on)?": (13, 12),
    r"Pet(?:\.|ers)?": (25, 16),
    r"How(?:\.|ard)?": (41, 24),
    # With a full stop, it is Blackstone.
    r"Black": (65, 2),
    r"Wall(?:\.|ace)?": (67, 23),
    r"Otto": (90, 17),
}
_REPORTER = "|".join(_EARLY)
_PAGE = r"[1-9]\d{0,3}(?![\dA-Za-z])"
# A further page of the same case, and not the start of another citation, as in ", 112 S. Ct. 4".
_PIN = (
    rf"(?:,\s*(?:at\s+)?(?P<pin>{_PAGE})"
    r"(?=\s*(?:[^\w\s§]|[⁰¹²³⁴-⁹]|(?:nn?\.|and\b|et\s+seq|ff\.)|\Z)|[ ]*\n\s*\n))?"
)
_PAGES = rf"(?:,?\s*(?P<at>at)(?:\s+pp?\.)?)?\s*(?P<page>{_PAGE}){_PIN}"
# These start with the reporter, as literal text is found many times faster than a figure.
_REPORTS = re.compile(rf"U\.?\s*S\.?(?:\s*\(\d\d?\s*(?:{_REPORTER})\))?{_PAGES}")
# The old volumes also have `1 Cranch's Rep. 137` and `1 Cranch, 137`.
_EARLY_REPORTS = re.compile(
    rf"(?:{_REPORTER})(?P<named>)(?:[’']s?)?(?:\s+R(?:ep)?\.)?(?:\s*\(\d+\s*U\.\s*S\.\)|,(?=\s+\d))?{_PAGES}"
)
_VOLUME = re.compile(r"(?<![A-Za-z\d§$–-])([1-9]\d{0,2})\s*\Z")
_SAME_VOLUME = [
    re.compile(rf"{ending},\s+(?:(?P<at>at)|pp?\.)\s*(?P<page>{_PAGE}){_PIN}") for ending in ("nte", "ost")
]
_ANTE_OR_POST = re.compile(r"\b(?:[Aa]nte|[Pp]ost)")
_TYPED = re.compile(
    rf"\b(\d{{1,3}})[\s.]*(?:U\.?\s*S\.?(?:\s*\(\d\d?\s*(?:{_REPORTER})\))?|({_REPORTER})),?\s*(?:at\s+)?"
    r"(\d{1,4})\b(?:\s*,\s*(?:at\s+)?\d{1,4}(?:[–-]\d+)?)?(?:\s*\(\d{4}\))?",
    re.I,
)
# In pages. No case is longer.
_LONGEST_CASE = 700


class Pin(NamedTuple):
    start: int
    stop: int
    page: int


class Citation(NamedTuple):
    """`start` and `stop` enclose it as far as its `page`."""

    start: int
    stop: int
    volume: int
    page: int
    pin: Pin | None = None
    # `410 U. S. 113` and `ante, p. 113` name where something starts. A short one, with `at`, names any page.
    form: Literal["full", "same volume", "short"] = "full"


def find_citations(text: str, own_volume: int | None = None) -> list[Citation]:
    """In order. `1 Cranch 137` cites volume 5, and `ante` and `post` cite `own_volume`, if there is one."""
    same_volume = _of_same_volume(text, own_volume) if own_volume else ()
    return sorted([*_of_reports(text), *_of_early_reports(text), *same_volume])


def typed_citation(text: str) -> Citation | None:
    """`502 U.S. 12`, `502 US 12`, `502 U. S., at 12` or `1 Cranch 137`, with any pin page and year."""
    match = _TYPED.search(text)
    volume = match and (_early_volume(int(match[1]), match[2]) if match[2] else int(match[1]))
    return Citation(*match.span(), volume, int(match[3])) if match and volume is not None else None


def _of_reports(text: str) -> Iterator[Citation]:
    for match in _REPORTS.finditer(text):
        if volume := _volume_before(match):
            yield _citation(volume.start(), int(volume[1]), match, "full")


def _of_early_reports(text: str) -> Iterator[Citation]:
    for match in _EARLY_REPORTS.finditer(text):
        own = _volume_before(match)
        if own and (volume := _early_volume(int(own[1]), text[match.start() : match.start("named")])):
            yield _citation(own.start(), volume, match, "full")


def _of_same_volume(text: str, volume: int) -> Iterator[Citation]:
    for match in (match for each in _SAME_VOLUME for match in each.finditer(text, 1)):
        if _ANTE_OR_POST.match(text, match.start() - 1):
            yield _citation(match.start() - 1, volume, match, "same volume")


def _volume_before(reporter: re.Match[str]) -> re.Match[str] | None:
    # The next line may be indented far.
    return _VOLUME.search(reporter.string, max(reporter.start() - 40, 0), reporter.start())


def _early_volume(own_number: int, reporter: str) -> int | None:
    before, count = next(each for name, each in _EARLY.items() if re.fullmatch(name, reporter, re.I))
    return before + own_number if 0 < own_number <= count else None


def _citation(
    start: int, volume: int, match: re.Match[str], form: Literal["full", "same volume"]
) -> Citation:
    page, further = int(match["page"]), int(match["pin"] or 0)
    pin = Pin(*match.span("pin"), further) if page <= further <= page + _LONGEST_CASE else None
    return Citation(start, match.end("page"), volume, page, pin, "short" if match["at"] else form)
