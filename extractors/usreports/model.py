"""The plain data that splitting a volume gives."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from extractors.text.styles import Styled

Kind = Literal["opinion", "in-chambers", "TABLE"]
# A "case" is the file of one case, and an "excerpt" any other pages cut from a volume.
EditionKind = Literal["bound", "case", "preliminary", "excerpt", "slip"]
Stage = Literal["slip", "print", "bound"]
Section = Literal[
    "front_matter",
    "table_of_cases",
    "opinions",
    "reporters_note",
    "orders",
    "in_chambers",
    "rules",
    "statistics",
    "index",
    "appendix",
    "slip",
    "other",
]

CASE_SECTIONS: dict[Section, Kind] = {"opinions": "opinion", "in_chambers": "in-chambers", "orders": "TABLE"}
# A case that lacks one of these fields carries the flag until someone supplies the value.
MISSING = {
    "caption": "no caption found",
    "docket": "no docket number found",
    "decided": "no date of decision found",
}
UNREADABLE_SCAN = (
    "It is a scan with no legible “Cite as:” heads, so where its cases start cannot be established. "
    "In an archive, its pages can still be searched."
)

# Footnote numbers are kept as superscript digits, so that plain text can tell them from other figures.
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
RAISE = str.maketrans("0123456789", SUPERSCRIPTS)
LOWER = str.maketrans(SUPERSCRIPTS, "0123456789")
NOTE_MARK = rf"(?:[{SUPERSCRIPTS}]+|\*{{1,3}}|[†‡]{{1,2}})"
NOTE_START = re.compile(rf"^ +({NOTE_MARK})(?! ?\*)", re.M)


@dataclass(slots=True)
class Run:
    """Characters on one baseline. `x` and `y` are turned with the text, if that is set sideways."""

    start: int
    stop: int
    text: str
    x: float
    y: float
    size: float
    turn: int
    # Where its last character starts.
    last_x: float
    # Places in `text`.
    styles: Sequence[Styled] = ()


@dataclass(slots=True)
class Leaf:
    """A page as printed. Its texts keep their lines, with spaces for indentation."""

    pdf_page: int
    head: str = ""
    body: str = ""
    notes: str = ""
    foot: str = ""
    scanned: bool = False
    damaged: bool = False
    # The volume that the typesetter's line names.
    set_for: int | None = None
    section: Section = "other"
    # The printed number. Front matter counts in roman numerals, so it has only a label.
    number: int | None = None
    label: str | None = None
    # Places in `head`, `body` and `notes`. A scan has none.
    head_styles: Sequence[Styled] = ()
    body_styles: Sequence[Styled] = ()
    note_styles: Sequence[Styled] = ()
    # In tenths of a point, three for each line of head, body, notes and foot that is not blank: how far from
    # the margin its first and last characters start, and the size of its type. 0 is the size of a line that
    # is set sideways. A page that an older Harvester read has none.
    measures: Sequence[int] = ()


@dataclass(frozen=True, slots=True)
class Entry:
    """A line of the Table of Cases. A cross-reference has no pages."""

    name: str
    pages: tuple[int, ...]
    listed_on: int


@dataclass(frozen=True, slots=True)
class Writing:
    kind: str
    author: str | None
    first_page: int


@dataclass(slots=True, kw_only=True)
class Case:
    id: str = ""
    # A slip has no place in the Reports. Its Term's year stands for the volume, and its pages are the file's.
    volume: int
    stage: Stage = "bound"
    kind: Kind
    first_page: int
    last_page: int
    caption: str = ""
    short_name: str = ""
    # As its running head has it. Orders have none, nor have scans and cases too short for such a head.
    official_name: str = ""
    docket: str = ""
    other_dockets: list[str] = field(default_factory=list)
    argued: str = ""
    decided: str = ""
    court_below: str = ""
    # What the Table of Cases calls it, reversed and office forms included.
    names: list[str] = field(default_factory=list)
    writings: list[Writing] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    # Those of the flags that a proofreader wrote.
    notes: list[str] = field(default_factory=list)

    @property
    def public_flags(self) -> list[str]:
        return ["a proofreader has a doubt" if flag in self.notes else flag for flag in self.flags]

    @property
    def is_slip(self) -> bool:
        return self.stage == "slip"

    @property
    def is_among_orders(self) -> bool:
        return self.kind == "TABLE" and not self.is_slip

    @property
    def citation(self) -> str:
        return "" if self.is_slip else f"{self.volume} U.S. {self.first_page}"

    @property
    def reference(self) -> str:
        """What to call it by, with or without a citation."""
        return self.citation or f"No. {self.docket} (slip opinion)"

    @property
    def dockets(self) -> set[str]:
        return {self.docket, *self.other_dockets} - {""}

    @property
    def title(self) -> str:
        return self.short_name or self.caption or self.reference

    def flag_missing(self) -> None:
        self.flags += [flag for name, flag in MISSING.items() if not getattr(self, name)]

    def to_dict(self) -> dict[str, Any]:
        return as_dict(self) | {"writings": [as_dict(writing) for writing in self.writings]}

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> "Case":
        return cls(**{**values, "writings": [Writing(**writing) for writing in values["writings"]]})


@dataclass(slots=True, kw_only=True)
class Volume:
    """What one file holds: a bound volume, a preliminary print, pages cut from either, or a slip."""

    number: int
    edition: EditionKind
    leaves: list[Leaf]
    entries: list[Entry]
    cases: list[Case]
    # Of two slips of one decision, the later one has the greater.
    revision: str = ""


def is_scan(leaves: Sequence[Leaf]) -> bool:
    return 2 * sum(leaf.scanned or not (leaf.body or leaf.head) for leaf in leaves) > len(leaves)


def stage_of(edition: EditionKind) -> Stage:
    return "slip" if edition == "slip" else "print" if edition == "preliminary" else "bound"


def is_term(volume: int) -> bool:
    """Whether the number is the year under which a Term's slips are kept."""
    return volume > 1000


def as_dict(value: Leaf | Entry | Writing | Case) -> dict[str, Any]:
    """`dataclasses.asdict` copies deeply, which takes ten times as long."""
    return {name: getattr(value, name) for name in value.__slots__}


def by_printed_page(leaves: Iterable[Leaf]) -> dict[int, list[Leaf]]:
    """An unnumbered map or picture goes with the page before it."""
    pages: dict[int, list[Leaf]] = {}
    current: list[Leaf] = []
    for leaf in leaves:
        if leaf.number:
            current = pages.setdefault(leaf.number, [])
        elif not current or current[0].section != leaf.section:
            current = []
            continue
        current.append(leaf)
    return pages


def case_id(case: Case) -> str:
    """The citation, with what tells an order from the others on its page. For a slip, Term and docket."""
    if case.is_slip:
        return f"{case.volume}.{'-'.join(re.findall(r'[A-Za-z0-9]+', case.docket))}"
    if case.kind != "TABLE":
        return f"{case.volume}.US.{case.first_page}"
    words = re.findall(r"[A-Za-z0-9]+", case.docket or case.caption.lower())
    return f"{case.volume}.US.{case.first_page}.{'-'.join(words[:4]) or 'order'}"
