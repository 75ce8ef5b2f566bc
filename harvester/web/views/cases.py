"""Volumes and cases of the U.S. Reports, to read."""

from flask import Blueprint, abort, render_template, url_for
from markupsafe import Markup

from extractors.usreports.model import is_term
from harvester.derived.cases.store import lookup, texts
from harvester.derived.cases.store.lookup import HeldCase
from harvester.web.console import snapshot
from harvester.web.parameters import batch

blueprint = Blueprint("cases", __name__)

_CASES = 150


@blueprint.get("/volumes/<int(max=9999):volume>")
def contents(volume: int) -> str:
    listed = batch(
        lambda limit, at: lookup.of_volume(snapshot(), volume, limit=limit, offset=at), _CASES, 10**5
    )
    if not listed.items:
        abort(404, f"The collection has no such cases of volume {volume}.")
    return render_template("volume.html", volume=volume, cases=listed, is_term=is_term(volume))


@blueprint.get("/cases/<case_id>")
def read(case_id: str) -> str:
    held = find(case_id)
    pages = lookup.body(snapshot(), held, lambda cited: url_for(".read", case_id=cited))
    history = texts.others(snapshot(), held.case, held.document_pk)
    # `body` has escaped the text, and the markup is its own.
    return render_template("case.html", held=held, case=held.case, pages=Markup(pages), history=history)


def find(case_id: str) -> HeldCase:
    held = lookup.get(snapshot(), case_id)
    if held is None:
        abort(404, "The collection has no such case. Search for its citation, or for a party.")
    return held
