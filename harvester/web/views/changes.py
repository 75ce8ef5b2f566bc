"""What is new, revised or gone, and the words that differ between two versions."""

from flask import Blueprint, abort, render_template, request

from harvester.archive import comparing
from harvester.archive.records import changes, retrieval
from harvester.archive.records.filters import Filters
from harvester.web.console import console, end_snapshot, snapshot
from harvester.web.parameters import batch, number
from harvester.web.views.documents import find

blueprint = Blueprint("changes", __name__)

KINDS = {"revised": "Revised", "gone": "Gone from its source", "new": "New"}
_ROWS = 50
_DIFFERENCES = 200


@blueprint.get("/changes")
def overview() -> str:
    kind = request.args.get("change") or None
    if kind and kind not in KINDS:
        abort(400, "A change is new, revised or gone.")
    found = batch(lambda *part: list(changes.latest(snapshot(), Filters(), kind, *part)), _ROWS)
    return render_template("changes.html", found=found, kind=kind, kinds=KINDS)


@blueprint.get("/differences/<id:record_id>")
def differences(record_id: str) -> str:
    record = retrieval.record(snapshot(), find(record_id).id, with_pages=True)
    assert record is not None
    history = retrieval.history(snapshot(), record.id)
    # Given one version, it is compared with what came before it.
    order = [each.number for each in history if each.number]
    last = number("to", 0)
    first = number("from", order[max(order.index(last) - 1, 0)] if last in order else 0)
    old, new = comparing.choose(history, record.id, (first, last) if last else ())
    end_snapshot()
    compared = comparing.compare(console().archive, console().painter.pool, record, old, new)
    rows = [(id_, each) for id_, its in compared.found.items() for each in its]
    shown = batch(lambda limit, offset: rows[offset : offset + limit], _DIFFERENCES, len(rows))
    return render_template(
        "differences.html", record=record, compared=compared, shown=shown, count=len(rows), numbers=order
    )
