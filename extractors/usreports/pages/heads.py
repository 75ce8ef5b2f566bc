"""Running heads: what the top of a page says about it."""

import re
from dataclasses import dataclass

from extractors.text.styles import styles_within
from extractors.usreports.model import Leaf

_U_S = r"U\. ?S\."
_NUMERAL = r"[0-9]{1,4}|[ivxlcdm]{1,12}|[IVXLCDM]{1,12}"
# A long title can touch the number.
_FOLIO_FIRST = re.compile(rf"({_NUMERAL})(?: +|(?<=\d)(?=[A-Z]{{2}}))(.+)")
_FOLIO_LAST = re.compile(rf"(.+?)(?: +|(?<=\)))({_NUMERAL})")
_TERM = re.compile(r"[A-Z]+(?: SPECIAL)? TERM,? \d{4}")
_CITE_AS = re.compile(rf"Cite as:? (\d{{1,3}}) {_U_S} (\d{{1,4}}) \((\d{{4}})\)")
_SLIP_HEAD = re.compile(r"(\((?:Slip|Bench) Opinion\) .*TERM, \d{4}) ?(\d+)")
_ORDERS_VOLUME = re.compile(rf"^(\d{{1,3}}) {_U_S} | (\d{{1,3}}) {_U_S}$")
_SMALL_WORDS = re.compile(r"\b(?:v|et al|et ux|et vir|ex rel)\.?|In re|Ex parte|\b[A-Z][a-z]{1,2}(?=[A-Z])")
_LABEL = re.compile(
    r"Syllabus|Per Curiam|Counsel|Opinion|Appendix|Decree|Statement|Order|Judgment|Argument|\bJJ?\.|U\. ?S\."
    r"|^\d+ |\d, \d{4}"
)
_PLAIN_LABEL = re.compile(
    r"(?:\d+)? {6,}(?:Syllabus|Per Curiam|Counsel|Opinion (?:of|in)|Appendix|Statement of|Argument for"
    r"|\S+,? (?:C\. )?J\.,)"
)


@dataclass(frozen=True, slots=True)
class Head:
    """The number at the head or foot, the title beside it, and the label beneath."""

    folio: str = ""
    title: str = ""
    label: str = ""

    @property
    def names_term(self) -> bool:
        return bool(_TERM.search(self.title))

    @property
    def cite_as(self) -> tuple[int, int, int] | None:
        """Volume, page and year."""
        match = _CITE_AS.search(self.title)
        return (int(match[1]), int(match[2]), int(match[3])) if match else None

    @property
    def volume(self) -> int | None:
        if cited := self.cite_as:
            return cited[0]
        match = _ORDERS_VOLUME.search(self.label)
        return int(match[1] or match[2]) if match else None

    @property
    def is_of_orders(self) -> bool:
        # The even pages of the orders have the same title as the first page of an opinion.
        return self.title == "ORDERS" or (self.names_term and self.volume is not None)


def take_head(leaf: Leaf) -> Head:
    """Move the running head out of the page's body. A page that opens a section has none."""
    lines = leaf.body.split("\n", 8)
    folio, title = _folio_and_title(" ".join(lines[0].split()))
    is_bare = not folio and not (_CITE_AS.match(title) or _TERM.fullmatch(title) or title == "ORDERS")
    if is_bare and leaf.scanned:
        # OCR often drops the number, and then the label beneath shows that the line is a head.
        is_bare = not any(_PLAIN_LABEL.match(line) for line in lines[1:4])
    if is_bare or (leaf.foot and not _looks_like_folio_line(lines[0])):
        return Head(leaf.foot.strip())
    taken, label = 1, ""
    while taken < min(len(lines), 3) and is_capitals(lines[taken]) and not _LABEL.search(lines[taken]):
        title = _join_lines(title, lines[taken].strip())
        taken += 1
    following = next((index for index in range(taken, len(lines)) if lines[index]), None)
    if following is not None and following < 8:
        line = " ".join(lines[following].split())
        stands_alone = lines[following + 1 : following + 2] in ([], [""])
        # Beneath a bare number, a date is that of the orders which follow.
        is_label = title or not re.search(r"\d, \d{4}$", line) or "U. S." in line
        if (
            is_label
            and len(line) < 75
            and _LABEL.search(line)
            and (stands_alone or lines[following].startswith("      "))
        ):
            taken, label = following + 1, line
    length = len(leaf.body)
    leaf.head, leaf.body = "\n".join(lines[:taken]), "\n".join(lines[taken:]).lstrip("\n")
    leaf.head_styles = styles_within(leaf.body_styles, 0, len(leaf.head))
    leaf.body_styles = styles_within(leaf.body_styles, length - len(leaf.body), length)
    if folio and leaf.foot:
        _return_foot_to_text(leaf)
    return Head(folio or leaf.foot.strip(), title, label)


def _return_foot_to_text(leaf: Leaf) -> None:
    """The page's number is in its head, so the figure that ends it is the last line of its text."""
    if leaf.notes:
        leaf.notes += f"\n{leaf.foot}"
    else:
        leaf.body += f"\n{leaf.foot}"
    leaf.foot = ""


def _join_lines(first: str, second: str) -> str:
    return first + second if first.endswith("-") else f"{first} {second}"


def _looks_like_folio_line(line: str) -> bool:
    """A page with its number at the foot has no head, unless that "number" is a part's: I, II."""
    words = line.split()
    has_numeral = any(re.fullmatch(_NUMERAL, word) for word in (words[0], words[-1]))
    return has_numeral and ("   " in line.strip() or " v. " in line)


def _folio_and_title(line: str) -> tuple[str, str]:
    if re.fullmatch(r"[0-9]{1,4}", line):
        return line, ""
    if slip := _SLIP_HEAD.fullmatch(line):
        return slip[2], slip[1]
    # The ends of a letter-spaced "I N D E X" are no roman numerals.
    if _TERM.fullmatch(line) or not re.search(r"\S\S", line):
        return "", line
    first, last = _FOLIO_FIRST.fullmatch(line), _FOLIO_LAST.fullmatch(line)
    if first and is_capitals(first[2]):
        return first[1], first[2]
    if last and (is_capitals(last[1]) or last[1].startswith("Cite as")):
        return last[2], last[1]
    # Small capitals in a party's name come out in lower case.
    if first and first[1].isdigit() and re.search(r"[A-Z]{3}.* v\.| v\. .*[A-Z]{3}|re [A-Z]{2}", first[2]):
        return first[1], first[2]
    return "", line


def is_capitals(text: str) -> bool:
    text = _SMALL_WORDS.sub("", text)
    return sum(map(str.isupper, text)) > 2 * sum(map(str.islower, text))
