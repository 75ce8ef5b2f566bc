"""Turns what a person typed about a case into a correction, or says what is wrong with it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from extractors.usreports.dockets import find_dockets, normal_docket
from extractors.usreports.model import Case, case_id, is_term
from harvester import values
from harvester.clock import timestamp
from harvester.derived.cases.cells import DateStyle, restore_number
from harvester.derived.cases.edition import Correction, Edition, numbered_ids
from harvester.errors import UsageError

# What the console's form calls each field. A sheet has the field's own name.
LABELS = {
    "caption": "Caption",
    "short_name": "Short name",
    "kind": "Kind",
    "first_page": "First page",
    "last_page": "Last page",
    "docket": "Docket",
    "other_dockets": "Other dockets",
    "argued": "Argued",
    "decided": "Decided",
    "court_below": "Court below",
}
# The Reports open with Pennsylvania's cases of this year.
_FIRST_YEAR = "1754"


class FieldError(UsageError):
    def __init__(self, name: str, text: str, problem: str) -> None:
        super().__init__(f"The {name} {text!r} makes no sense: {problem}.")
        quoted = f" “{text[:200]}”" if text.strip() else ""
        self.in_form_words = f"{LABELS.get(name, name)}{quoted}: {problem}."


def _kind(text: str) -> str:
    kind = values.choice("opinion", "in-chambers", "table")(text.replace(" ", "-"))
    return "TABLE" if kind == "table" else kind


def _day(text: str) -> str:
    """A proofreader may copy the date as it is printed, with the month's name."""
    if any(map(str.isalpha, text)):
        text = DateStyle(()).restore(text, "")
    try:
        return text and date.fromisoformat(text).isoformat()
    except ValueError:
        raise ValueError("expected a date such as 1991-10-15 or October 15, 1991") from None


def _dockets(text: str) -> list[str]:
    parts = filter(None, map(str.strip, text.split(";")))
    return [
        docket for part in parts for docket in find_dockets(part.upper().replace("ORIG", "Orig")) or [part]
    ]


def _caption(text: str) -> str:
    if not text:
        raise ValueError("every case needs one")
    return text


def _page(text: str) -> int:
    return values.positive(restore_number(text))


# What can be corrected, and how each value is read. The text of a page cannot be.
FIELDS: dict[str, Callable[[str], Any]] = {
    "kind": _kind,
    "first_page": _page,
    "last_page": _page,
    "caption": _caption,
    "short_name": str,
    "docket": normal_docket,
    "other_dockets": _dockets,
    "argued": _day,
    "decided": _day,
    "court_below": str,
    "flags": lambda text: [text] if text else [],
}


def typed_form(case: Case) -> dict[str, str]:
    """The case's correctable values, as a form or a sheet shows them."""
    shown = ((name, getattr(case, name)) for name in FIELDS)
    typed = {name: "; ".join(value) if isinstance(value, list) else str(value) for name, value in shown}
    return typed | {"first_page": "", "last_page": ""} if case.is_slip else typed


def differences(case: Case, typed: Mapping[str, str]) -> dict[str, Any]:
    shown = typed_form(case)
    parsed = _parse({name: text for name, text in typed.items() if text != shown.get(name)})
    return {name: value for name, value in parsed.items() if value != getattr(case, name)}


def change(edition: Edition, case: Case, typed: Mapping[str, str]) -> Correction | None:
    """None if nothing would change."""
    if case.is_slip and any(typed.get(name, "").strip() for name in ("first_page", "last_page")):
        raise UsageError(f"{case.id} is a slip opinion. It gets its pages when its print or volume is added.")
    changes = differences(case, typed)
    if changes.keys() & {"first_page", "last_page"}:
        first, last = changes.get("first_page", case.first_page), changes.get("last_page", case.last_page)
        _check_pages(edition, first, last)
    _check_days(edition, replace(case, **changes), changes)
    return Correction(case_id=case.id, action="change", values=changes) if changes else None


def addition(edition: Edition, typed: Mapping[str, str], earlier: Sequence[Correction] = ()) -> Correction:
    """The `earlier` corrections will be recorded together with this one."""
    if is_term(edition.number):
        raise UsageError("A slip opinion is added with its file, and cannot be typed in.")
    given = _parse({name: text for name, text in typed.items() if text.strip()})
    if not given.keys() >= {"first_page", "caption"}:
        raise UsageError("A new case needs at least its first page and its caption.")
    given.setdefault("last_page", given["first_page"])
    _check_pages(edition, given["first_page"], given["last_page"])
    kinds = {"orders": "TABLE", "in_chambers": "in-chambers"}
    given.setdefault("kind", kinds.get(edition.section(given["first_page"]) or "", "opinion"))
    case = Case(volume=edition.number, **given)
    _check_days(edition, case, given)
    return Correction(case_id=_id_for(edition, case, earlier), action="add", values=given)


def describe(corrections: Sequence[Correction]) -> Iterator[str]:
    for each in corrections:
        done = {"add": "added", "remove": "removed"}.get(each.action)
        yield f"{each.case_id}: {done or 'changed ' + ', '.join(each.values)}"
    yield f"Cases corrected: {len(corrections):,}."


def _parse(typed: Mapping[str, str]) -> dict[str, Any]:
    parsed = {}
    for name, text in typed.items():
        if name not in FIELDS:
            raise UsageError(f"A case's {name} cannot be corrected. These can: {', '.join(FIELDS)}.")
        try:
            parsed[name] = FIELDS[name](" ".join(text.split()))
        except ValueError as error:
            raise FieldError(name, text, str(error)) from None
    return parsed


def _id_for(edition: Edition, new: Case, earlier: Sequence[Correction]) -> str:
    """A case that has been moved to another page keeps its id, so one at its old page needs another."""
    ids = numbered_ids(case_id(new))
    starts = {case.id: case.first_page for case in edition.cases.values()}
    starts |= {each.case_id: each.values["first_page"] for each in earlier if "first_page" in each.values}
    return next(each for each in ids if starts.get(each, new.first_page) == new.first_page)


def _check_days(edition: Edition, case: Case, changes: Mapping[str, Any]) -> None:
    # The volume's own dates count too, as this machine's clock may be wrong.
    last_year = max([timestamp(), *(each.decided for each in edition.found.values())])[:4]
    for name in ("argued", "decided"):
        day = changes.get(name)
        if day and not _FIRST_YEAR <= day[:4] <= last_year:
            raise FieldError(name, day, f"expected a year from {_FIRST_YEAR} to {last_year}")
        if day and case.decided and case.argued > case.decided:
            raise FieldError(name, day, "the case would have been decided before it was argued")


def _check_pages(edition: Edition, first: int, last: int) -> None:
    if first > last:
        raise UsageError(f"The first page, {first}, comes after the last, {last}.")
    for page in (first, last):
        if page not in edition.pages:
            raise UsageError(f"Volume {edition.number}, as it is held, has no page {page}.")
