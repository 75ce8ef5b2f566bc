"""Turns what a person typed about a case into a correction, or says what is wrong with it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from typing import Any

from extractors.usreports.dockets import find_dockets, normal_docket
from extractors.usreports.model import Case, case_id, is_term
from harvester import values
from harvester.derived.cases.cells import DateStyle, restore_number
from harvester.derived.cases.edition import Correction, Edition
from harvester.errors import UsageError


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


def _page(text: str) -> int:
    return values.positive(restore_number(text))


# What can be corrected, and how each value is read. The text of a page cannot be.
FIELDS: dict[str, Callable[[str], Any]] = {
    "kind": _kind,
    "first_page": _page,
    "last_page": _page,
    "caption": str,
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
    return Correction(case_id=case.id, action="change", values=changes) if changes else None


def addition(edition: Edition, typed: Mapping[str, str]) -> Correction:
    if is_term(edition.number):
        raise UsageError("A slip opinion is added with its file, and cannot be typed in.")
    given = _parse({name: text for name, text in typed.items() if text.strip()})
    if not given.keys() >= {"first_page", "caption"}:
        raise UsageError("A new case needs at least its first page and its caption.")
    given.setdefault("last_page", given["first_page"])
    _check_pages(edition, given["first_page"], given["last_page"])
    kinds = {"orders": "TABLE", "in_chambers": "in-chambers"}
    given.setdefault("kind", kinds.get(edition.section(given["first_page"]) or "", "opinion"))
    return Correction(case_id=case_id(Case(volume=edition.number, **given)), action="add", values=given)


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
            raise UsageError(f"The {name} {text!r} makes no sense: {error}.") from None
    return parsed


def _check_pages(edition: Edition, first: int, last: int) -> None:
    if first > last:
        raise UsageError(f"The first page, {first}, comes after the last, {last}.")
    for page in (first, last):
        if page not in edition.pages:
            raise UsageError(f"Volume {edition.number}, as it is held, has no page {page}.")
