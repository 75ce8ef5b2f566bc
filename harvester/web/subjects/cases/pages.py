"""Volumes and cases of the U.S. Reports, to read."""

from functools import partial

from flask import Blueprint, Response, abort, make_response, render_template, request, url_for
from markupsafe import Markup

from extractors.usreports.model import is_term
from extractors.usreports.paragraphs import is_measured
from harvester.archive import decisions
from harvester.derived.cases.citing.targets import Target
from harvester.derived.cases.edition import volume_of
from harvester.derived.cases.store import citations, lookup, texts
from harvester.derived.cases.store.lookup import HeldCase
from harvester.derived.cases.typography.attribution import anchor_writings, mark_writings
from harvester.derived.cases.typography.flowing import flowing_stylesheet, render_flowing
from harvester.derived.cases.typography.markup import render_pages
from harvester.web.console import console, on_show, snapshot
from harvester.web.parameters import batch

blueprint = Blueprint("cases", __name__)

_CASES = 150
_KINDS = {"opinion": "Opinion", "in-chambers": "In chambers", "TABLE": "Order"}

blueprint.add_app_template_filter(_KINDS.get, "kind_name")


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
    pages = lookup.body(snapshot(), held, partial(_address, held.case.id), on_show())
    cited_by = citations.cited_by(snapshot(), held.case, on_show())
    history = texts.others(snapshot(), held.case, held.document_pk)
    parenthetical = mark_writings(held.case, pages)
    can_flow = is_measured([page.leaf for page in pages])
    flows = can_flow and request.args.get("form") != "printed"
    writing_ids = anchor_writings(held.case, pages) if flows else None
    return render_template(
        "case.html",
        held=held,
        case=held.case,
        # Both forms escape the text, and the markup is their own.
        pages=Markup(render_flowing(pages) if flows else render_pages(pages)),
        can_flow=can_flow,
        flows=flows,
        writing_ids=writing_ids,
        parenthetical=parenthetical,
        history=history,
        cited_by=cited_by,
    )


@blueprint.get("/flowing.css")
def flowing_styles() -> Response:
    """A folder of cases has the same rules."""
    return Response(flowing_stylesheet(), mimetype="text/css")


@blueprint.get("/volumes/<int(max=999):volume>/<int(max=9999):page>")
def printed_page(volume: int, page: int) -> str:
    """Where a citation leads that does not say which of a page's orders it means."""
    listed = lookup.holding(snapshot(), volume, page)
    if not listed:
        abort(404, f"The collection has no case at {volume} U.S. {page}.")
    pages = lookup.body(snapshot(), listed[-1], partial(_address, None), on_show(), page)
    flows = is_measured([each.leaf for each in pages])
    html = Markup(render_flowing(pages) if flows else render_pages(pages))
    return render_template("case_page.html", volume=volume, page=page, listed=listed, pages=html, flows=flows)


def find(case_id: str) -> HeldCase:
    held = lookup.get(snapshot(), case_id)
    if held is None and not console().access.read_only:
        made = decisions.since(snapshot(), 0, case_id)
        if made and made[-1].value.get("action") == "remove":
            page = render_template("removed_case.html", removal=made[-1], volume=volume_of(case_id))
            abort(make_response(page, 404))
    if held is None:
        abort(404, "The collection has no such case. Search for its citation, or for a party.")
    return held


def _address(own_id: str | None, volume: int, page: int, meant: Target | None) -> str:
    if meant is None:
        return url_for(".printed_page", volume=volume, page=page)
    return "" if meant.id == own_id else url_for(".read", case_id=meant.id)
