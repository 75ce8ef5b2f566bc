"""Correcting, adding and removing cases, with the page in view."""

import re
from collections.abc import Mapping
from urllib.parse import unquote

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from extractors.usreports.model import Case
from harvester.archive import decisions
from harvester.archive.db.catalog import Db
from harvester.archive.decisions import Decision
from harvester.derived.cases.corrections import FIELDS, FieldError, differences, typed_form
from harvester.derived.cases.store import correcting, lookup, splits
from harvester.derived.cases.store.lookup import HeldCase
from harvester.errors import UsageError
from harvester.web.console import changing, snapshot
from harvester.web.notices import Notice, go_on, undo_of
from harvester.web.parameters import last_seen_decision, number
from harvester.web.subjects.cases.pages import find
from harvester.web.wording import as_text

blueprint = Blueprint("proofreading", __name__)

_HISTORY = 20
_ACTIONS = {"add": "Added", "remove": "Removed"}


@blueprint.route("/cases/<case_id>/correct", methods=["GET", "POST"])
def correct(case_id: str) -> ResponseReturnValue:
    held = find(case_id)
    if request.method != "POST" or "turn" in request.form:
        return _sheet(held.case.volume, held)
    edited = _edited() | ({"flags": ""} if "checked" in request.form else {})
    try:
        with changing() as db:
            held = lookup.get(db, case_id) or held
            conflicts = _conflicts(held.case, edited)
            made = None
            if not conflicts:
                made = correcting.correct(db, case_id, edited) or _made_already(db, held, edited)
    except UsageError as error:
        return _sheet(held.case.volume, held, _in_form_words(error)), 400
    if conflicts:
        return _sheet(held.case.volume, held, conflicts=conflicts), 409
    notice = (
        Notice(f"Corrected {held.case.reference}.", undo_of([made]))
        if made
        else Notice("Nothing was changed.")
    )
    return go_on(notice, url_for(".correct", case_id=case_id))


@blueprint.post("/cases/<case_id>/remove")
def remove(case_id: str) -> ResponseReturnValue:
    with changing() as db:
        unseen = decisions.since(db, last_seen_decision(db), case_id)
        if unseen and unseen[-1].value["action"] != "remove":
            change = correction_name(unseen[-1])
            text = f"This case has been corrected meanwhile, so it was not removed: {change}."
            return go_on(Notice(text, tone="warn"), url_for(".correct", case_id=case_id))
        # The first click of two, or a colleague, may have removed it already.
        made = unseen[-1].pk if unseen else correcting.remove(db, case_id)
    return go_on(
        Notice(f"Removed the case {case_id}. Its pages stay.", undo_of([made])), url_for("review.overview")
    )


@blueprint.route("/volumes/<int(max=9999):volume>/add", methods=["GET", "POST"])
def add(volume: int) -> ResponseReturnValue:
    if not lookup.of_volume(snapshot(), volume, limit=1):
        abort(404, f"The collection has no cases of volume {volume}.")
    if request.method != "POST" or "turn" in request.form:
        return _sheet(volume, None)
    try:
        with changing() as db:
            case_id = correcting.add(db, volume, _typed(), seen=last_seen_decision(db))
            made = decisions.latest(db, 1, case_id)[0].pk
    except UsageError as error:
        return _sheet(volume, None, _in_form_words(error)), 400
    undo = undo_of([made], back=url_for("cases.contents", volume=volume))
    return go_on(Notice(f"Added the case {case_id}.", undo), url_for("cases.read", case_id=case_id))


@blueprint.post("/review/keep-whole")
def keep_whole() -> ResponseReturnValue:
    record_id = unquote(request.form["id"])
    with changing() as db:
        unseen = decisions.since(db, number("seen", 0), record_id)
        earlier = (each.pk for each in unseen if each.kind == splits.KEPT_WHOLE)
        made = next(earlier, None) or splits.keep_whole(db, record_id)
    return go_on(Notice(f"Kept {record_id} whole, without cases.", undo_of([made])))


def correction_name(decision: Decision) -> str:
    if decision.value["action"] != "change":
        return _ACTIONS[decision.value["action"]]
    changes = (
        "checked" if name == "flags" and not new else f"{name.replace('_', ' ')}: {as_text(new) or 'none'}"
        for name, new in decision.value["values"].items()
    )
    return f"Corrected ({'; '.join(changes)})"


def _typed() -> dict[str, str]:
    return {name: request.form[name] for name in FIELDS if name in request.form and name != "flags"}


def _edited() -> dict[str, str]:
    """Only this is saved, so that an old form does not undo someone else's work."""
    return {name: text for name, text in _typed().items() if text != request.form.get(f"was_{name}")}


def _conflicts(case: Case, edited: Mapping[str, str]) -> dict[str, str]:
    """The edited fields that have got another value since the form was opened, each with that value."""
    now = typed_form(case)
    return {
        name: now[name]
        for name in differences(case, edited)
        if request.form.get(f"was_{name}", now[name]) != now[name]
    }


def _made_already(db: Db, held: HeldCase, edited: Mapping[str, str]) -> int | None:
    """By the first click of two."""
    unseen = decisions.since(db, last_seen_decision(db), held.case.id)
    same = (each for each in unseen if each.value["values"].keys() <= edited.keys())
    return next((each.pk for each in same if each.value["action"] == "change"), None)


def _in_form_words(error: UsageError) -> str:
    return error.in_form_words if isinstance(error, FieldError) else str(error)


def _sheet(
    volume: int, held: HeldCase | None, problem: str | None = None, conflicts: Mapping[str, str] | None = None
) -> str:
    """Turning a page sends the form, so that what was typed stays."""
    stored: Mapping[str, str] = typed_form(held.case) if held else {}
    page = number("page", held.case.first_page if held else 1)
    # A button names a page, or the field that does.
    turn = request.form.get("turn", "")
    if re.fullmatch(r"[0-9]{1,9}", wanted := _typed().get(turn, turn).strip()):
        page = int(wanted)
    # A colleague's value counts as seen once the form has shown it: in an unedited field, or as a conflict.
    edited = _edited()
    unseen = {*edited, *(["flags"] if "checked" in request.form else [])} - set(conflicts or ())
    return render_template(
        "proofread.html",
        volume=volume,
        case=held and held.case,
        was={
            name: request.form.get(f"was_{name}", text) if name in unseen else text
            for name, text in stored.items()
        },
        typed={**stored, **edited},
        conflicts=conflicts,
        problem=problem,
        page=page,
        place=lookup.place_of(snapshot(), volume, page, held.case if held else None),
        history=decisions.latest(snapshot(), _HISTORY, held.case.id) if held else [],
    )
