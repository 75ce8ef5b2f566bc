"""What is known of a file apart from its pages: from a catalogue, or from its own name and title."""

import re
from dataclasses import dataclass

_CITATION = r"(?P<volume>\d{1,3}) U\. ?S\. (?:\([^)]*\) )?(?P<page>\d{1,4}|[ivxlcdm]+)[a-z]?\b"
_CITED_TITLE = re.compile(rf"(?:U\.S\. Reports: )?(?P<name>.+?),? {_CITATION}(?: ?\([^)]*\))?\.?")
_SLIP_TITLE = re.compile(r"\S*\d\S*,?(?: Orig\.?)? (?P<name>.+?) \([\d/-]{6,10}\)")
# govinfo's files, and the Library of Congress's, where a letter marks a further case on the page.
_FILE_NAME = re.compile(r"usreports-(\d{1,3})-(\d{1,4})()\.pdf|usrep(\d{3})(\d{3,4})([a-z]?)\.pdf")
_NAMED_BY_A_WORD = re.compile(r"usrep\d{3}[a-z]{2}")
_NO_CASE = re.compile(
    r"(?:Orders?|Index|Appendix|Tables?|Reporter.s Note|In Memoriam|Justices|Cases [nN]ot|Decisions|Rules?"
    r"|Amendments?|United States Reports)\b(?!.* v\. )"
)
_REVISED = re.compile(r"new(\d?)(?=[_.])")


@dataclass(frozen=True, slots=True, kw_only=True)
class Known:
    """With a `volume`, the file is that of the one case which starts at `page`."""

    volume: int | None = None
    # As printed: a few cases have roman numerals.
    page: str = ""
    # Among the cases that start on that page.
    position: int = 1
    name: str = ""
    dockets: tuple[str, ...] = ()
    argued: str = ""
    # A day, or only a year.
    decided: str = ""
    # Of two slips of one decision, the later one has the greater.
    revision: str = ""


def from_title(title: str) -> Known:
    """`Roe v. Wade, 410 U.S. 113 (1973)`, or a slip's `19-465 Chiafalo v. Washington (07/06/2020)`."""
    title = title.replace("&(and)", "&")
    if cited := _CITED_TITLE.fullmatch(title):
        return Known(volume=int(cited["volume"]), page=cited["page"], name=cited["name"])
    slip = _SLIP_TITLE.fullmatch(title)
    return Known(name=slip["name"] if slip else "")


def from_file(name: str, title: str, modified: str) -> Known:
    """The title counts first, as some of the Library's files are named for another page."""
    titled = from_title(title)
    if _NO_CASE.match(titled.name) or _NAMED_BY_A_WORD.match(name.lower()):
        return Known()
    named = _FILE_NAME.fullmatch(name.lower())
    volume, page, letter = [part for part in named.groups() if part is not None] if named else ("0", "", "")
    revised = _REVISED.search(name.lower())
    # `_new` is the first revision, and `_new2` the second.
    revision = (revised[1] or "1") if revised else "0"
    return Known(
        volume=titled.volume or int(volume) or None,
        page=titled.page or page.lstrip("0"),
        position=ord(letter) - ord("a") + 2 if letter else 1,
        name=titled.name,
        revision=f"{revision} {modified}",
    )
