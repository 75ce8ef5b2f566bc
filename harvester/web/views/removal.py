"""Withdrawing a document, and the page that stands in its place afterwards."""

import shlex

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from harvester.archive.records import retrieval
from harvester.archive.records.filters import Filters
from harvester.archive.removal import withdrawing
from harvester.web.console import changing, snapshot
from harvester.web.notices import Notice, go_on, undo_of
from harvester.web.wording import heading

blueprint = Blueprint("removal", __name__)


@blueprint.get("/remove/<id:record_id>")
def remove(record_id: str) -> ResponseReturnValue:
    record = retrieval.record(snapshot(), record_id)
    if record is None or record.parent:
        abort(404, "The collection has no such document. A member goes only with its container.")
    removal = withdrawing.removal_of(snapshot(), record_id)
    page = render_template("remove.html", record=record, removal=removal, quoted=shlex.quote(record_id))
    return page, 410 if removal else 200


@blueprint.post("/remove/<id:record_id>")
def withdraw(record_id: str) -> ResponseReturnValue:
    address = url_for(".remove", record_id=record_id)
    with changing() as db:
        (target,) = withdrawing.targets(db, [record_id], Filters())
        record, removal = retrieval.record(db, record_id), withdrawing.removal_of(db, record_id)
        assert record is not None
        if removal and removal.kind == "erase":
            return go_on(Notice("It has been erased meanwhile.", tone="warn"), address)
        if not removal and record.sha256 != request.form.get("sha256"):
            text = "A new version has come meanwhile, so nothing was removed. Look at it, and decide again."
            return go_on(Notice(text, tone="warn"), url_for("documents.provenance", record_id=record_id))
        # The first click of two, or a colleague, may have withdrawn it already.
        made = removal.pk if removal else withdrawing.withdraw(db, target)
    undo = undo_of([made], back=url_for("documents.provenance", record_id=record_id))
    return go_on(Notice(f"Withdrew {heading(record)[:200]}.", undo), url_for("review.log"))
