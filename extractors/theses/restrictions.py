"""What keeps a thesis from the public. A note that is not plainly harmless counts as a restriction."""

import re
from dataclasses import dataclass

from extractors.text.dates import parse_date

# ProQuest puts these in most records. They bind its own sales, and say nothing of a repository.
_SALES_NOTE = re.compile(
    r"this item (must not be sold to any third[ -]party vendors"
    r"|is not available from proquest dissertations (&|and) theses( global)?)",
    re.IGNORECASE,
)
_OPEN = re.compile(
    r"(access:? )?(open( access)?|unrestricted( online)?( access)?|none"
    r"|no (access )?(restrictions?|embargo)( on access)?|(freely|publicly) (available|accessible)( online)?)",
    re.IGNORECASE,
)
# One clause alone, as a second may say what follows the embargo.
_UNTIL = re.compile(r"[^.;,]*\b(?:until|till|through) (?P<date>[^;]+?)\.?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Restriction:
    # Where it is stated, and in what words.
    said: str
    # Its last day, month or year, in ISO 8601. Empty if it has no end, or none that is certain.
    until: str = ""

    def stands_on(self, day: str) -> bool:
        return not self.until or day <= f"{self.until}-99"


def is_sales_note(note: str) -> bool:
    return bool(note) and all(_SALES_NOTE.fullmatch(each) for each in _sentences(note))


def is_harmless(note: str) -> bool:
    return all(_OPEN.fullmatch(each) or _SALES_NOTE.fullmatch(each) for each in _sentences(note))


def end_in(note: str) -> str:
    """Of a note such as "Embargoed until May 2031."."""
    stated = _UNTIL.fullmatch(note)
    return (stated and parse_date(stated["date"])) or ""


def _sentences(note: str) -> list[str]:
    return [each.strip() for each in note.split(".") if each.strip()]
