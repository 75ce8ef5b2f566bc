"""Correcting, adding and removing cases, with the page in view."""

import re
from collections.abc import Mapping

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from harvester.archive import decisions
from harvester.derived.cases.corrections import FIELDS, typed_form
from harvester.derived.cases.store import lookup
from harvester.derived.cases.store.lookup import HeldCase
from harvester.errors import UsageError
from harvester.web.console import changing, snapshot
from harvester.web.notices import Notice, go_on, undo_of
from harvester.web.parameters import number
from harvester.web.views.cases import find
from harvester.web.wording import decision_name

blueprint = Blueprint("proofreading", __name__)

_HISTORY = 20


@blueprint.route("/cases/<case_id>/correct", methods=["GET", "POST"])
def correct(case_id: str) -> ResponseReturnValue:
    held = find(case_id)
    if request.method != "POST" or "turn" in request.form:
        return _sheet(held.case.volume, held)
    # Only what this person edited is sent on, so that an old form does not undo someone else's work.
    edited = {name: text for name, text in _typed().items() if text != request.form.get(f"was_{name}")}
    try:
        with changing() as db:
            made = lookup.correct(db, case_id, edited | ({"flags": ""} if "checked" in request.form else {}))
    except UsageError as error:
        return _sheet(held.case.volume, held, str(error)), 400
    notice = (
        Notice(f"Corrected {held.case.reference}.", undo_of([made]))
        if made
        else Notice("Nothing was changed.")
    )
    return go_on(notice, url_for(".correct", case_id=case_id))


@blueprint.post("/cases/<case_id>/remove")
def remove(case_id: str) -> ResponseReturnValue:
    with changing() as db:
        unseen = decisions.since(db, number("seen", decisions.last_number(db)), case_id)
        if unseen and unseen[-1].value["action"] != "remove":
            text = (
                f"This case has been corrected meanwhile, so it was not removed: {decision_name(unseen[-1])}."
            )
            return go_on(Notice(text, tone="warn"), url_for(".correct", case_id=case_id))
        # The first click of two, or a colleague, may have removed it already.
        made = unseen[-1].pk if unseen else lookup.remove(db, case_id)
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
            case_id = lookup.add(db, volume, _typed())
            made = decisions.latest(db, 1, case_id)[0].pk
    except UsageError as error:
        return _sheet(volume, None, str(error)), 400
    undo = undo_of([made], back=url_for("cases.contents", volume=volume))
    return go_on(Notice(f"Added the case {case_id}.", undo), url_for("cases.read", case_id=case_id))


def _typed() -> dict[str, str]:
    return {name: request.form[name] for name in FIELDS if name in request.form and name != "flags"}


def _sheet(volume: int, held: HeldCase | None, problem: str | None = None) -> str:
    """Turning a page sends the form, so that what was typed stays."""
    stored: Mapping[str, str] = typed_form(held.case) if held else {}
    page = number("page", held.case.first_page if held else 1)
    # A button names a page, or the field that does.
    turn = request.form.get("turn", "")
    if re.fullmatch(r"[0-9]{1,9}", wanted := _typed().get(turn, turn).strip()):
        page = int(wanted)
    return render_template(
        "proofread.html",
        volume=volume,
        case=held and held.case,
        was={name: request.form.get(f"was_{name}", text) for name, text in stored.items()},
        typed={**stored, **_typed()},
        problem=problem,
        page=page,
        place=lookup.place_of(snapshot(), volume, page, held.case if held else None),
        history=decisions.latest(snapshot(), _HISTORY, held.case.id) if held else [],
    )
