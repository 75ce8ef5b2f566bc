"""The queue of all that awaits a person, and the log of what was decided."""

import zlib
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import unquote

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from harvester import values
from harvester.archive import decisions, derivations
from harvester.archive.db.catalog import Db
from harvester.archive.decisions import Decision, OvertakenError
from harvester.archive.ledger import runs
from harvester.archive.records.filters import Filters
from harvester.archive.review import backlog, ocr_requests, queue, undoing
from harvester.archive.review.queue import Matter, Selection
from harvester.plural import counted
from harvester.web.console import changing, console, snapshot
from harvester.web.notices import Notice, go_on, undo_of
from harvester.web.parameters import WHOLE_LIST, Batch, batch, number
from harvester.web.subject import subject_of, subjects
from harvester.web.wording import decision_name, file_name, moment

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
_QUEUES = {name: part for each in subjects() for name, part in each.queues.items()}
_PARTS: dict[str, Callable[[int, int], Sequence[Any]]] = {
    **{name: part.fetch for name, part in _QUEUES.items()},
    "flags": lambda limit, offset: _other_flags()[offset : offset + limit],
    "quarantined": lambda *part: list(queue.matters(snapshot(), _selection("quarantined"), *part)),
    "failed": lambda *part: list(queue.matters(snapshot(), _selection("failed"), *part)),
    "ocr": lambda *part: ocr_requests.latest(snapshot(), *part),
    "pages": lambda *part: backlog.weak_pages(snapshot(), *part),
}


def common_failures(db: Db) -> list[tuple[queue.Group, str]]:
    """Each with the marks of the failures that its buttons are for, so that later ones are left alone."""
    found = []
    for group in queue.groups(db, _selection("failed"))[:_GROUPS]:
        if group.count > 1:
            its = queue.matters_of(db, group, _MOST_AT_ONCE)
            found.append((group, " ".join(_mark(each.entry_pk, each.id) for each in its)))
    return found


TALLIES = (backlog.measure, backlog.count_weak_pages, backlog.awaiting_worker, common_failures)


@blueprint.app_template_global()
def awaiting() -> backlog.Backlog:
    return console().tallies(backlog.measure)


@blueprint.app_template_global()
def last_decision() -> int:
    """A form sends it as `seen`, which tells what its sender cannot have known of."""
    return decisions.last_number(snapshot())


@blueprint.app_template_global()
def has_worker() -> bool:
    """Whether one is running that takes up whatever is asked for."""
    workers = (run for run in runs.running(snapshot()) if run.spider == "worker")
    return any(run.watches and "source" not in run.arguments for run in workers)


@blueprint.app_template_global()
def ocr_request(record_id: str, page: int) -> ocr_requests.Request | None:
    return ocr_requests.of_page(snapshot(), record_id, page)


@blueprint.app_template_global()
def decision_address(decision: Decision) -> str:
    if subject := subject_of(decision):
        return subject.decision_address(decision)
    return url_for("documents.provenance", record_id=decision.subject)


@blueprint.get("")
@blueprint.get(f"/<any({', '.join(_PARTS)}):part>")
def overview(part: str | None = None) -> str:
    shown = {
        name: batch(_PARTS[name], _SCREENFUL if part else _FIRST_FEW) for name in ([part] if part else _PARTS)
    }
    if part == "pages":
        # A page that leaves this list is seen to arrive in that one.
        shown = {"ocr": Batch(_PARTS["ocr"](_FIRST_FEW, 0), 0, None, None), **shown}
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
    made = batch(lambda limit, offset: decisions.latest(snapshot(), limit, offset=offset), _LOG, WHOLE_LIST)
    return render_template("decisions.html", part="decisions", made=made, **_frame())


@blueprint.post(f"/<any({', '.join(_VERDICTS)}):verdict>")
def decide(verdict: str) -> ResponseReturnValue:
    act, done = _VERDICTS[verdict]
    with changing() as db:
        matters = _matters_meant(db)
        made = [act(db, matter) for matter in matters]
        if not made:
            return go_on(_notice_of_settled(db, verdict))
    what = file_name(matters[0]) if len(made) == 1 else counted(len(made), "document")
    return go_on(Notice(f"{done} {what}.", undo_of(made)))


@blueprint.post("/ocr")
def ocr() -> ResponseReturnValue:
    with changing() as db:
        made = ocr_requests.add(db, _named_record(), [number("number", 0)])
    return go_on(Notice("Asked for OCR of the page.", undo_of(made)))


@blueprint.post("/undo")
def undo() -> ResponseReturnValue:
    try:
        numbers = values.numbers(request.form["numbers"])
    except ValueError as error:
        abort(400, f"The decisions' numbers make no sense: {error}.")
    obstacles = []
    with changing() as db:
        for each in reversed(numbers):
            try:
                _undo(db, decisions.get(db, each), seen=number("seen", numbers[-1]))
            except OvertakenError as error:
                obstacles.append(str(error))
    undid = f"Undid {counted(len(numbers) - len(obstacles), 'decision')}"
    if not obstacles:
        return go_on(Notice(f"{undid}."))
    text = obstacles.pop() if len(numbers) == 1 else f"{undid} of {len(numbers):,}."
    return go_on(Notice(text, tone="warn", details=obstacles[:_FIRST_FEW]), url_for(".log"))


def _undo(db: Db, decision: Decision, seen: int) -> None:
    """Not behind the back of a colleague who has decided more about the same thing."""
    later = decisions.since(db, seen, decision.subject)
    if later and not decision.undone_at and decision.kind != "ocr":
        raise OvertakenError(
            f"Nothing was undone, as there is a newer decision about {decision.subject}: "
            f"{_told(later[-1])}. Look at it, and undo what you still want to."
        )
    undoing.undo(db, decision.pk)


def _frame() -> dict[str, object]:
    tallies, waiting = console().tallies, awaiting()
    parts = {name: (part.heading, waiting.flags[part.heading]) for name, part in _QUEUES.items()}
    parts |= {
        "flags": ("Other flags", waiting.flags.total() - sum(count for _, count in parts.values())),
        "quarantined": ("Quarantined files", waiting.quarantined),
        "failed": ("Failures", waiting.failed),
        "ocr": ("Asked for OCR", 0),
        "pages": ("Poorest pages", tallies(backlog.count_weak_pages)),
    }
    rare = ["flags", *(name for name, part in _QUEUES.items() if not part.shows_when_empty)]
    return {"parts": parts, "rare": rare, "queues": _QUEUES, "for_worker": tallies(backlog.awaiting_worker)}


def _other_flags() -> list[derivations.Flag]:
    """Those that have no part of their own."""
    shown = {each.name for each in subjects() if each.queues}
    others = (each for each in derivations.registry() if each.name not in shown)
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
    marks = set(form["shown"].split())
    entry_pks = tuple(int(pk) for pk, _, _ in (mark.partition(":") for mark in marks) if _is_key(pk))
    found = queue.matters(db, Selection(entry_pks=entry_pks[:_MOST_AT_ONCE] or (0,)))
    return [
        each for each in found if _mark(each.entry_pk, each.id) in marks and each.reason == form["reason"]
    ]


def _is_key(text: str) -> bool:
    return text.isdecimal() and len(text) < 18


def _mark(entry_pk: int, record_id: str) -> str:
    """Names a matter in a few characters. Members share their container's entry."""
    return f"{entry_pk}:{zlib.crc32(record_id.encode()):x}"


def _unseen(db: Db, subject: str | None = None) -> list[Decision]:
    return decisions.since(db, number("seen", 0), subject)


def _notice_of_settled(db: Db, verdict: str) -> Notice:
    """The form's matters are gone from the queue: by the first click of two, or by a colleague."""
    form = request.form
    if "id" in form:
        made = _unseen(db, _named_record())
    else:
        marks = set(form["shown"].split())
        made = [each for each in _unseen(db) if _mark(each.value.get("entry", 0), each.subject) in marks]
    if same := [each.pk for each in made if each.kind == verdict]:
        what = form.get("name") or counted(len(same), "document")
        when = f"This was done once, on {moment(made[-1].made_at)}."
        return Notice(f"{_VERDICTS[verdict][1]} {what}.", undo_of(same), details=[when])
    if made:
        text = f"That has been settled meanwhile, so nothing was done: {_told(made[-1])}."
        return Notice(text, tone="warn", details=["It can be undone under Decisions."])
    text = "A crawl has changed that meanwhile, so nothing was done. This page shows how things stand now."
    return Notice(text, tone="warn")


def _told(decision: Decision) -> str:
    return f"“{decision_name(decision)}”, number {decision.pk}"
