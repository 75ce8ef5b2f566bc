"""The queue of all that awaits a person, and the log of what was decided."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from harvester import values
from harvester.archive import decisions, derivations
from harvester.archive.db.catalog import Db
from harvester.archive.records.filters import Filters
from harvester.archive.review import backlog, queue
from harvester.archive.review.queue import Matter, Selection
from harvester.derived.cases.store import lookup, splits
from harvester.plural import counted
from harvester.web.console import changing, console, snapshot
from harvester.web.notices import Notice, go_on, undo_of
from harvester.web.parameters import batch, number
from harvester.web.wording import file_name

blueprint = Blueprint("review", __name__, url_prefix="/review")

_FIRST_FEW = 4
_SCREENFUL = 24
_LOG = 50
_GROUPS = 10
# One press holds the catalog's lock for about a second at most.
_MOST_AT_ONCE = 200
_VERDICTS = {
    "release": (queue.release, "Released"),
    "reject": (queue.reject, "Rejected"),
    "retry": (queue.retry, "Queued another try for"),
}
_PARTS: dict[str, Callable[[int, int], list[Any]]] = {
    "cases": lambda limit, offset: lookup.flagged(snapshot(), Filters(), limit=limit, offset=offset),
    "unsplit": lambda limit, offset: splits.problems(snapshot(), Filters())[offset : offset + limit],
    "flags": lambda limit, offset: _other_flags()[offset : offset + limit],
    "quarantined": lambda *part: list(queue.matters(snapshot(), _selection("quarantined"), *part)),
    "failed": lambda *part: list(queue.matters(snapshot(), _selection("failed"), *part)),
    "pages": lambda *part: backlog.weak_pages(snapshot(), *part),
}


def common_failures(db: Db) -> list[queue.Group]:
    groups = queue.groups(db, Selection(filters=Filters(status=("failed",))))
    return [group for group in groups[:_GROUPS] if group.count > 1]


TALLIES = (backlog.measure, backlog.count_weak_pages, backlog.awaiting_worker, common_failures)


@blueprint.app_template_global()
def awaiting() -> backlog.Backlog:
    return console().tallies(backlog.measure)


@blueprint.get("")
@blueprint.get(f"/<any({', '.join(_PARTS)}):part>")
def overview(part: str | None = None) -> str:
    shown = {
        name: batch(_PARTS[name], _SCREENFUL if part else _FIRST_FEW) for name in ([part] if part else _PARTS)
    }
    return render_template(
        "review.html",
        part=part,
        shown=shown,
        groups=console().tallies(common_failures) if part == "failed" else [],
        most_at_once=_MOST_AT_ONCE,
        **_frame(),
    )


@blueprint.get("/decisions")
def log() -> str:
    made = batch(lambda limit, offset: decisions.latest(snapshot(), limit, offset=offset), _LOG, 10**6)
    return render_template("decisions.html", part="decisions", made=made, **_frame())


@blueprint.post(f"/<any({', '.join(_VERDICTS)}):verdict>")
def decide(verdict: str) -> ResponseReturnValue:
    act, done = _VERDICTS[verdict]
    with changing() as db:
        matters = _matters_meant(db)
        made = [act(db, matter) for matter in matters]
    if not made:
        return go_on(
            Notice("That has been settled or has changed meanwhile, so nothing was done.", tone="warn")
        )
    what = file_name(matters[0]) if len(made) == 1 else counted(len(made), "document")
    return go_on(Notice(f"{done} {what}.", undo_of(made)))


@blueprint.post("/keep-whole")
def keep_whole() -> ResponseReturnValue:
    with changing() as db:
        made = splits.keep_whole(db, _named_record())
    return go_on(Notice(f"Kept {_named_record()} whole, without cases.", undo_of([made])))


@blueprint.post("/ocr")
def ocr() -> ResponseReturnValue:
    with changing() as db:
        made = queue.request_ocr(db, _named_record(), [number("number", 0)])
    return go_on(
        Notice("Asked for OCR of the page. `harvester crawl worker` carries this out.", undo_of(made))
    )


@blueprint.post("/undo")
def undo() -> ResponseReturnValue:
    try:
        numbers = values.numbers(request.form["numbers"])
    except ValueError as error:
        abort(400, f"The decisions' numbers make no sense: {error}.")
    with changing() as db:
        for each in reversed(numbers):
            queue.undo(db, each)
    return go_on(Notice(f"Undid {counted(len(numbers), 'decision')}."))


def _frame() -> dict[str, int]:
    tallies = console().tallies
    return {"weak_pages": tallies(backlog.count_weak_pages), "for_worker": tallies(backlog.awaiting_worker)}


def _other_flags() -> list[derivations.Flag]:
    """Those that have no part of their own."""
    others = (each for each in derivations.registry() if each.name != "cases")
    return [flag for each in others for flag in each.flags(snapshot(), Filters())]


def _selection(status: str) -> Selection:
    return Selection(filters=Filters(status=(status,)))


def _named_record() -> str:
    return unquote(request.form["id"])


def _matters_meant(db: Db) -> list[Matter]:
    """One matter, if it is still about the bytes that the person saw; or a group of failures."""
    form = request.form
    if "id" in form:
        seen = (number("entry", 0), form.get("sha256"))
        found = queue.matters(db, Selection(ids=(_named_record(),)))
        return [matter for matter in found if (matter.entry_pk, matter.sha256) == seen]
    group = replace(_selection("failed"), reason=form["reason"], host=form["host"])
    return [matter for matter in queue.matters(db, group, _MOST_AT_ONCE) if matter.reason == group.reason]
