"""The people whom a transcript names: in its roster, its contents and its headings."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from extractors.hearings.names import name_in
from extractors.hearings.paragraphs import STATEMENT

_STATES = (
    "Alabama|Alaska|Arizona|Arkansas|California|Colorado|Connecticut|Delaware|Florida|Georgia|Hawaii|Idaho"
    "|Illinois|Indiana|Iowa|Kansas|Kentucky|Louisiana|Maine|Maryland|Massachusetts|Michigan|Minnesota"
    "|Mississippi|Missouri|Montana|Nebraska|Nevada|New Hampshire|New Jersey|New Mexico|New York"
    "|North Carolina|North Dakota|Ohio|Oklahoma|Oregon|Pennsylvania|Rhode Island|South Carolina|South Dakota"
    "|Tennessee|Texas|Utah|Vermont|Virginia|Washington|West Virginia|Wisconsin|Wyoming|District of Columbia"
    "|Puerto Rico|Guam|American Samoa|Virgin Islands|Northern Mariana Islands"
)
# The left column of a roster may run into the right one, as in a PDF's text.
_END_OF_COLUMN = re.compile(rf"(, (?i:{_STATES}),?|, Jr\.,|[a-z]{{3}}(?= [A-Z][A-Z. ]{{4}})) (?=.+,)")
_SEAT = re.compile(r"(?P<name>[^,]+)(?:, ?(?i:Jr|Sr|II|III|IV|M\.D)\.?)?(?:,|$) ?(?:of )?(?P<rest>.*)")
_STATE = re.compile(rf"(?i)\b(?:{_STATES})\b")
_STAFF = re.compile(r"Staff|Counsel|Clerk|Parliamentarian")
_INVERTED = re.compile(r"([^\W\d][\w'’ -]+?)(?:,? (?:Jr|Sr|III?)\.?)?, ([^,]+?)(?:,|\.{3}|:|$)")
_CONTENTS = re.compile(r"^\s*C ?O ?N ?T ?E ?N ?T ?S\s*$", re.M)


class Entry(NamedTuple):
    name: str
    # What is printed after the name: a state, or an office.
    about: str


class Directory(NamedTuple):
    members: list[Entry]
    staff: list[Entry]
    # Those in the contents and the headings. Some entries are no people, so look only for a known surname.
    listed: list[Entry]


def read_directory(front: list[str], headings: Iterable[str]) -> Directory:
    """`front` is the lines before the first sitting."""
    roster, contents = [*_CONTENTS.split("\n".join(front), 1), ""][:2]
    cells = re.split(r" *[\n\t] *| {2,}", _END_OF_COLUMN.sub(r"\1\t", roster))
    seats = [
        (seat, name) for cell in cells if (seat := _SEAT.match(cell)) and (name := name_in(seat["name"]))
    ]
    members = [Entry(name, seat["rest"]) for seat, name in seats if _is_member(seat)]
    staff = [Entry(name, seat["rest"]) for seat, name in seats if _STAFF.search(seat["rest"])]
    listed = [entry for heading in headings for entry in named_in(heading)]
    return Directory(members, staff, listed + list(_in_contents(contents)))


def named_in(heading: str) -> list[Entry]:
    opening = STATEMENT.match(heading)
    phrases = re.split(r"(?i);|,? accompanied by:?|, and ", heading[opening.end() if opening else 0 :])
    return [Entry(name, phrase.strip()) for phrase in phrases if (name := name_in(phrase))]


def state_in(text: str) -> str | None:
    """The last that it names."""
    return next(reversed(_STATE.findall(text.lower())), None)


def _is_member(seat: re.Match[str]) -> bool:
    """A state may be cut short by its column, or stand on the next line."""
    rest = seat["rest"]
    if _STATE.match(rest):
        return True
    in_capitals = re.search(r"[A-Z]{3}\b", seat["name"]) and "," in seat[0] and not _STAFF.search(rest)
    return bool(in_capitals) and (not rest.isupper() or len(rest) == 2)


def _in_contents(contents: str) -> Iterator[Entry]:
    lines = [line.strip() for line in contents.split("\n")]
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        about = line if "..." in line else f"{line} {following}"
        yield from (Entry(entry.name, about) for entry in named_in(line.partition("..")[0]))
        inverted = _INVERTED.match(line)
        if inverted and len(inverted[1].split()) <= 2 and (name := name_in(f"{inverted[2]} {inverted[1]}")):
            yield Entry(name, about)
