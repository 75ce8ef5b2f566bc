"""The label that opens a turn: `Mr. Moore of Kansas.`, `The Chairman [presiding].`"""

import re
from collections.abc import Container
from typing import NamedTuple

from extractors.hearings.names import TITLE, fold

_CAPITAL = "[A-ZÀ-ÖØ-ÞĀ-Ž]"
_WORD = rf"(?!OF )(?:d'|al-|el-)?{_CAPITAL}[\w'’\ufffd-]*\w"
_PARTICLE = r"(?:de|del|la|van|von|der|den|di|da|du|St\.|ST\.|[A-Z]\.)"
_NAME = rf"(?:{_PARTICLE} ){{0,2}}{_WORD}(?: (?:{_PARTICLE} ){{0,2}}{_WORD}){{0,2}}?"
_STATE = rf"(?: (?:of|OF) (?P<state>(?:the )?{_WORD}(?: (?:of )?{_WORD}){{0,2}}))?"
_OFFICE = (
    r"(?i:The (?:Acting |Vice )?(?:Chair(?:man|woman|person)?|Co-?chair(?:man)?|Clerk|Counsel|Witness"
    r"|Reporter|Interpreter|Translator)|(?:A |The )?Voices?|Audience Member|Protest[eo]r"
    r"|Unidentified Speaker)"
)
_ASIDE = r" ?[\[(][^\])]{1,60}[\])]"
# A label alone is the chair calling on someone, so more must follow.
_END = rf"(?:{_ASIDE}[.:]? *|\.(?: \[(?i:continuing|presiding)\.?\]\.?)?(?: +|(?=[A-Z][a-z]|--)))(?=\S)"
_OF_OFFICE = re.compile(rf"\*?(?P<label>{_OFFICE}){_END}")
_TITLED = re.compile(rf"\*?(?P<label>(?P<title>(?:{TITLE} ){{1,4}})(?P<name>{_NAME}){_STATE}){_END}")
_ANY_TITLE = re.compile(rf"\*?(?P<label>(?P<title>(?:[A-Z][a-z]+ ){{1,2}})(?P<name>{_WORD}){_STATE}){_END}")
# "Mr. Chairman." addresses someone.
_ADDRESS = re.compile(
    r"(?i:(?:Vice )?Chair(?:man|woman)?|Secretary|President|Speaker|Ambassador|Ranking Member)"
)
_NO_TITLES = ("Thank", "Welcome", "Dear", "And ", "Now ", "So ", "The ", "Yes ", "Okay ", "Next ")


class Label(NamedTuple):
    text: str
    title: str
    # The surname as a rule. Empty for an office, such as The Chairman.
    name: str
    state: str
    # Where the speech begins in the paragraph.
    end: int


def read_label(paragraph: str, announced: Container[str] = ()) -> Label | None:
    """Any title will do before a surname that a heading has `announced`."""
    if match := _OF_OFFICE.match(paragraph):
        return Label(match["label"], match["label"], "", "", match.end())
    match = _TITLED.match(paragraph)
    if not match:
        match = _ANY_TITLE.match(paragraph)
        if not match or fold(match["name"]) not in announced or match["title"].startswith(_NO_TITLES):
            return None
    if _ADDRESS.fullmatch(match["name"]) or _is_aside_in_a_sentence(paragraph, match):
        return None
    return Label(match["label"], match["title"].strip(), match["name"], match["state"] or "", match.end())


def _is_aside_in_a_sentence(paragraph: str, match: re.Match[str]) -> bool:
    """As in "Senator Smith (R-NH) has asked"."""
    return match[0].rstrip().endswith(")") and paragraph[match.end()].islower()
