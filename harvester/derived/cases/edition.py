"""A volume as it stands: the best of the files that hold it, with people's corrections laid over them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, count
from typing import Any, Literal, Self

from extractors.usreports.model import (
    MISSING,
    Case,
    EditionKind,
    Entry,
    Section,
    Volume,
    as_dict,
    is_scan,
    stage_of,
)
from extractors.usreports.names import Parties, short_form

# A file of one case is cut from the bound volume. Of what an excerpt is cut from, nothing is known.
_RANKS: dict[EditionKind, int] = {"bound": 0, "case": 0, "preliminary": 1, "excerpt": 2}


@dataclass(slots=True, kw_only=True)
class Print:
    """What splitting found in one file, apart from the text of its pages."""

    volume: int
    edition: EditionKind
    url: str
    md5: str
    sections: dict[int, Section]
    entries: list[Entry]
    cases: list[Case]
    scanned: bool = False
    revision: str = ""

    def __post_init__(self) -> None:
        for case in self.cases:
            case.stage = stage_of(self.edition)

    @classmethod
    def of(cls, found: Volume, url: str, md5: str) -> Self:
        return cls(
            volume=found.number,
            edition=found.edition,
            url=url,
            md5=md5,
            sections={leaf.number: leaf.section for leaf in found.leaves if leaf.number},
            entries=found.entries,
            cases=found.cases,
            scanned=is_scan(found.leaves),
            revision=found.revision,
        )

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__} | {
            "sections": list(self.sections.items()),
            "entries": [as_dict(entry) for entry in self.entries],
            "cases": [case.to_dict() for case in self.cases],
        }

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> Self:
        decoded: dict[str, Any] = {
            "sections": dict(values["sections"]),
            "entries": [Entry(**entry) for entry in values["entries"]],
            "cases": [Case.from_dict(case) for case in values["cases"]],
        }
        return cls(**values | decoded)


@dataclass(frozen=True, slots=True, kw_only=True)
class Correction:
    case_id: str
    action: Literal["change", "add", "remove"]
    values: dict[str, Any] = field(default_factory=dict)
    # The path of the sheet that it came from.
    sheet: str | None = None
    # Its place in the order of all corrections, once it is recorded.
    serial: int = 0
    undone: bool = False


class Edition:
    """`prints` and `corrections` are given oldest first."""

    def __init__(self, prints: Sequence[Print], corrections: Sequence[Correction] = ()) -> None:
        self.number = prints[0].volume
        self.all_prints = prints
        self.corrections = corrections
        # The prints in use, and the one that gives each page.
        self.prints: list[Print] = []
        self.pages: dict[int, Print] = {}
        self.found: dict[str, Case] = {}
        self._sources: dict[str, Print] = {}
        self._choose(prints)

    @cached_property
    def cases(self) -> dict[str, Case]:
        """By id, in the order of the pages."""
        return self.cases_after(each for each in self.corrections if not each.undone)

    @property
    def standing(self) -> dict[str, Case]:
        """The cases to show: all but those that have gone on to a later stage elsewhere."""
        return self.cases

    @cached_property
    def revision(self) -> int:
        return max((each.serial for each in self.corrections), default=0)

    def cases_after(self, corrections: Iterable[Correction]) -> dict[str, Case]:
        cases = dict(self.found)
        # A check accepts the misfits that there were before it, while the case's pages stay as they were.
        accepted: set[tuple[str, int, int, str]] = set()
        misfits: list[tuple[Case, str]] | None = None
        moved = False
        for each in corrections:
            if "flags" in each.values and each.action == "change":
                misfits = list(self._misfits(_in_order(cases))) if misfits is None else misfits
                accepted |= {_misfit(case, flag) for case, flag in misfits if case.id == each.case_id}
            if each.action == "remove":
                cases.pop(each.case_id, None)
            elif each.action == "add":
                new = Case(id=each.case_id, volume=self.number, **each.values)
                new.stage = stage_of(self.source(new).edition)
                cases[each.case_id] = _changed(new, each.values)
            elif each.case_id in cases:
                cases[each.case_id] = _changed(cases[each.case_id], each.values)
            if each.action != "change" or each.values.keys() & {"first_page", "last_page", "kind"}:
                moved, misfits = True, None
        ordered = _in_order(cases)
        cases = {case.id: case for case in ordered}
        for case, flag in self._misfits(ordered) if moved else ():
            if _misfit(case, flag) not in accepted:
                cases[case.id] = replace(case, flags=[*cases[case.id].flags, flag])
        return cases

    def has_taken_in(self, edit: Correction) -> bool:
        """Whether it was ever recorded, even if it was undone or overruled afterwards."""
        made = [each for each in self.corrections if each.case_id == edit.case_id]
        if edit.action == "remove":
            return edit.case_id not in self.cases or any(each.action == "remove" for each in made)
        known = [each.values for each in made]
        known += [as_dict(self.cases[edit.case_id])] if edit.case_id in self.cases else []
        return all(any(each.get(name) == value for each in known) for name, value in edit.values.items())

    def section(self, page: int) -> Section | None:
        return self.pages[page].sections[page] if page in self.pages else None

    def source(self, case: Case) -> Print:
        own = self._sources.get(case.id)
        if own and case.first_page in own.sections:
            return own
        return self.pages.get(case.first_page) or self.pages.get(case.last_page) or self.prints[0]

    def pages_in_use(self, its_print: Print) -> set[int]:
        """Where two files of single cases share a page, each keeps it."""
        if its_print.edition in ("case", "slip"):
            return set(its_print.sections) if its_print.md5 in self._singles_in_use else set()
        return {page for page in its_print.sections if self.pages.get(page) is its_print}

    def as_written(self, md5s: set[str]) -> "Edition":
        """Without corrections, and with only the files that a sheet names."""
        return Edition([each for each in self.all_prints if each.md5 in md5s] or self.all_prints)

    @cached_property
    def _singles_in_use(self) -> set[str]:
        return {each.md5 for each in self._sources.values()}

    def _choose(self, prints: Sequence[Print]) -> None:
        latest_first = prints[::-1]
        for each in sorted(latest_first, key=_rank):
            if each.edition == "case":
                self._take_case(each)
            elif each.sections.keys() - self.pages.keys():
                self._take(each, [case for case in each.cases if case.first_page not in self.pages])
            if each.edition == "bound":
                break

    def _take(self, its_print: Print, cases: list[Case]) -> None:
        self.prints.append(its_print)
        self.found = {case.id: case for case in cases} | self.found
        self.pages = dict.fromkeys(its_print.sections, its_print) | self.pages

    def _take_case(self, its_print: Print) -> None:
        """Several cases may start on one page, and their files do not always say which is which."""
        [case] = its_print.cases
        on_page = [other for other in self.found.values() if other.first_page == case.first_page]
        if not any(_may_be_same(case, other) for other in on_page):
            case = replace(case, id=self._free_id(case.id))
            self._sources[case.id] = its_print
            self._take(its_print, [case])

    def _free_id(self, wanted: str) -> str:
        return next(each for each in numbered_ids(wanted) if each not in self.found)

    def _misfits(self, cases: list[Case]) -> Iterator[tuple[Case, str]]:
        """Where corrections have left a page of the opinions in two cases, or in none."""
        opinions = [case for case in cases if case.kind != "TABLE"]
        for case, following in zip(opinions, [*opinions[1:], None], strict=False):
            after = case.last_page + 1
            is_shared = following and case.last_page == following.first_page and case.id in self._sources
            if following and following.first_page < after and not is_shared:
                yield case, f"page {following.first_page} also belongs to {following.id}"
                if following.first_page < self.found.get(following.id, following).first_page:
                    yield following, f"page {following.first_page} also belongs to {case.id}"
            elif self.section(after) in ("opinions", "in_chambers") and (
                not following or following.first_page > after
            ):
                yield case, f"page {after} belongs to no case"


def numbered_ids(wanted: str) -> Iterator[str]:
    """`250.US.30`, and then `250.US.30.2` and so on, for further cases that would have the same id."""
    return chain([wanted], (f"{wanted}.{number}" for number in count(2)))


def volume_of(case_id: str) -> int | None:
    number = case_id.partition(".")[0]
    return int(number) if number.isdecimal() and len(number) < 5 else None


def _rank(each: Print) -> tuple[int, bool, int]:
    """Of two equals the later one counts. A whole volume or part outranks the file of one of its cases."""
    size = {"bound": 1, "case": 0}.get(each.edition, len(each.sections))
    return _RANKS[each.edition], each.scanned, -size


def _may_be_same(case: Case, other: Case) -> bool:
    """Of two cases that start on one page. OCR may misread a docket, so the names are asked as well."""
    if case.dockets & other.dockets and case.decided == other.decided:
        return True
    names = Parties.of(case.title), Parties.of(other.title)
    return case.id == other.id and max(names[0].fit(names[1]), names[1].fit(names[0])) > 0.7


def _in_order(cases: dict[str, Case]) -> list[Case]:
    return sorted(cases.values(), key=lambda case: case.first_page)


def _misfit(case: Case, flag: str) -> tuple[str, int, int, str]:
    return case.id, case.first_page, case.last_page, flag


def _changed(case: Case, values: dict[str, Any]) -> Case:
    supplied = {flag for name, flag in MISSING.items() if values.get(name)}
    # A name that the Reporter or a person gave stays. One that was made from the caption follows it.
    is_made = case.short_name in ("", short_form(case.caption)) and case.short_name not in case.names
    is_other_case = "caption" in values and _share_no_name(case.caption, values["caption"])
    case = replace(case, **values)
    if (is_made or is_other_case) and "caption" in values and "short_name" not in values:
        case.short_name = short_form(case.caption)
    if is_other_case or "short_name" in values:
        case.official_name = ""
    case.flags = [flag for flag in case.flags if flag not in supplied]
    case.notes = values.get("flags", case.notes)
    case.writings = [each for each in case.writings if case.first_page <= each.first_page <= case.last_page]
    return case


def _share_no_name(old: str, new: str) -> bool:
    before, after = (set(re.findall(r"\w{3,}", caption.casefold())) for caption in (old, new))
    return bool(before) and before.isdisjoint(after)
