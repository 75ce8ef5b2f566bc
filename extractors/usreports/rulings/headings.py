"""The heading of an opinion: its caption, the court below, and the line of dockets and dates."""

import re
from collections.abc import Sequence

from extractors.usreports.dockets import argued_and_decided, find_dockets, numbered_dockets
from extractors.usreports.model import NOTE_MARK, Case, Leaf
from extractors.usreports.names import Parties, forward, readable, unwrap
from extractors.usreports.pages.heads import Head
from extractors.usreports.rulings.official_names import running_title

# The line that says how the case came up. Small capitals come out in lower case, in captions too.
ORIGIN = re.compile(
    r"^ *(?:certiorari|on(?!(?: \w+){0,2} behalf)|(?:cross-)?appeals? from|error to|certificate|certified)\b",
    re.M,
)
_COURT = re.compile(r"\b(?:certiorari to|appeals? from|error to|certified by|certificate from) (?:the )?(.+)")
_ANY_COURT = re.compile(r"\b(?:to|from|by) the ((?:united states |\w+ )?(?:\w+ )?court\b.*)")
# The year may carry a footnote's mark, or what OCR made of one.
_LAST_DAY = re.compile(
    rf"\d{{4}}\.? ?(?:{NOTE_MARK}|[^\w\s,—–-]{{1,2}}|[tf])?$"
    r"(?!\s*[—-]?(?:Decided|Reargued|Decree [Ee]ntered) )",
    re.M,
)
# Whatever its words, it is the last paragraph above the docket line and has no capitals.
_LAST_IN_SMALL_CAPITALS = re.compile(r"(?<=\n\n)[^A-Z]*[a-z][^A-Z]*\Z")
# OCR may lose the asterisk, or read it as any other sign.
_COMPANIONS = re.compile(r"^ *\S{0,3} ?Together\s+with(.*?)(?=^ {2,}\S|\Z)", re.M | re.S)


def read_caption(case: Case, above: str, context: str) -> None:
    """`above` is what stands over the docket line. `context` shows which words have a hyphen of their own."""
    origin = (
        ORIGIN.search(above)
        or _LAST_IN_SMALL_CAPITALS.search(above)
        or re.search(ORIGIN.pattern, above, re.M | re.I)
    )
    caption = above[: origin.start()] if origin else above.split("\n\n")[0]
    case.caption = re.sub(rf"{NOTE_MARK}$", "", unwrap(caption, context.lower()))
    if origin:
        words = unwrap(above[origin.start() :].split("\n\n")[0]).lower()
        court = _COURT.search(words) or _ANY_COURT.search(words)
        case.court_below = readable(court[1].removesuffix(".")) if court else ""


def read_docket_line(case: Case, text: str, line: re.Match[str], leaves: Sequence[Leaf]) -> str:
    """Takes in the companions that a footnote names. Returns the text below the line."""
    events = text[line.start("events") :]
    last = _LAST_DAY.search(events, 0, 600)
    end = last.end() if last else len(events.partition("\n")[0])
    case.argued, case.decided = argued_and_decided(unwrap(events[:end]))
    dockets = find_dockets(line["dockets"])
    # Where the footnotes of a scan begin is not always found.
    notes = "\n".join(leaf.notes or (leaf.body if leaf.scanned else "") for leaf in leaves[:3])
    if together := _COMPANIONS.search(notes):
        # A slip may leave out the first "No."
        named = re.sub(r"^(?=\d)", "No. ", unwrap(together[1]))
        dockets += numbered_dockets(named, bare=dockets[0].isdigit() if dockets else False)
    case.docket, *case.other_dockets = list(dict.fromkeys(dockets)) or [""]
    return events[end:].lstrip("\n")


def running_name(heads: Sequence[Head], caption: str, names: list[str]) -> str:
    """The table has the name in mixed case. The running head tells it from companions and offices."""
    capitals = running_title(heads) or caption
    head = Parties.of(capitals)

    def likeness(name: str) -> tuple[float, bool]:
        parties = Parties.of(forward(name))
        return parties.fit(head) + head.fit(parties), ";" not in name

    best = max(names, key=likeness, default=None)
    return forward(best) if best and (likeness(best)[0] > 1 or not capitals) else readable(unwrap(capitals))
