"""The feed list: its health, its latest entries, and changes to it. Nothing here touches the network."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ClassVar

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from extractors.errors import InputError
from extractors.feeds.lists import read_feed_list, typed_address
from extractors.feeds.model import Subscription
from harvester.archive import decisions
from harvester.archive.db.catalog import Db
from harvester.archive.decisions import Decision
from harvester.archive.ledger import runs
from harvester.plural import counted
from harvester.sources.feeds.store import deciding, feed_list, health
from harvester.web.console import changing, snapshot
from harvester.web.notices import Notice, go_on, undo_of
from harvester.web.parameters import WHOLE_LIST, batch, last_seen_decision
from harvester.web.subject import Subject

blueprint = Blueprint("feeds", __name__, url_prefix="/feeds")

_FEEDS = 50
_ENTRIES = 12
_PROBLEMS = 10
_CHANGES = {"pause": deciding.pause, "resume": deciding.resume, "remove": deciding.remove}
_ACTIONS = {"add": "Added", "remove": "Removed", "pause": "Paused", "resume": "Resumed"}


@blueprint.get("")
def overview() -> str:
    db = snapshot()
    polling = [run for run in runs.running(db) if run.spider == "feeds"]
    return render_template(
        "feeds.html",
        feeds=batch(lambda *part: health.troubled_first(db, *part), _FEEDS, WHOLE_LIST),
        count=feed_list.count(db),
        entries=feed_list.latest_entries(db, _ENTRIES),
        is_polled=any(run.watches and "feeds" not in run.arguments for run in polling),
        is_partly_polled=bool(polling),
    )


@blueprint.get("/<int(max=999999999):number>")
def one(number: int) -> str:
    db = snapshot()
    feed = health.get(db, number)
    if feed is None:
        abort(404, "That feed is not on the list. If someone removed it, that can be undone under Decisions.")
    entries = batch(lambda *part: feed_list.latest_entries(db, *part, feed_pk=number), _FEEDS, WHOLE_LIST)
    return render_template("feed.html", feed=feed, entries=entries)


@blueprint.post("/add")
def add() -> ResponseReturnValue:
    typed = request.form["url"]
    if not (url := typed_address(typed)):
        problem = f"“{typed[:200]}” is no feed's address. Give one such as example.org/feed.xml."
        return go_on(Notice(problem, tone="bad"))
    with changing() as db:
        made = deciding.add(db, [Subscription(url)]) or _made_already(db, "add", url)
    return go_on(Notice(f"Added {url}.", undo_of(made)) if made else Notice(f"{url} is on the list already."))


@blueprint.post("/import")
def import_() -> ResponseReturnValue:
    with TemporaryDirectory() as folder:
        file = Path(folder, "The file")
        request.files["list"].save(file)
        try:
            found = read_feed_list(file)
        except InputError as error:
            return go_on(Notice(str(error).replace(str(file), file.name), tone="bad"))
    with changing() as db:
        made = deciding.add(db, found.feeds) or _made_already(db, "add", *(each.url for each in found.feeds))
    text = f"Added {counted(len(made), 'feed')} of the {len(found.feeds):,} in the file."
    if found.problems:
        text += f" It has {counted(len(found.problems), 'fault')}."
    tone = "warn" if found.problems else "good"
    return go_on(Notice(text, undo_of(made) if made else None, tone, found.problems[:_PROBLEMS]))


@blueprint.post("/<any(pause, resume, remove):change>")
def switch(change: str) -> ResponseReturnValue:
    url, address = request.form["url"], url_for(".overview") if change == "remove" else None
    with changing() as db:
        feed = feed_list.find(db, url)
        first = _CHANGES[change](db, url) if feed else None
        made = [first] if first else _made_already(db, change, url)
    if made:
        done = "Cleared the gap of" if _clears_gap(decisions.get(snapshot(), made[0])) else _ACTIONS[change]
        stay = " Its documents stay." if change == "remove" else ""
        return go_on(Notice(f"{done} {url}.{stay}", undo_of(made)), address)
    if feed is None:
        text = f"{url} has been taken off the list meanwhile, so nothing was done."
        return go_on(Notice(text, tone="warn"), url_for("review.log"))
    return go_on(Notice(f"{url} is {'due now' if change == 'resume' else 'paused already'}."))


def _made_already(db: Db, action: str, *urls: str) -> list[int]:
    """By the first click of two, or by a colleague."""
    seen = last_seen_decision(db)
    unseen = (decisions.since(db, seen, url) for url in urls)
    return [made[-1].pk for made in unseen if made and made[-1].value.get("action") == action]


def _clears_gap(decision: Decision) -> bool:
    """Resuming a feed that is active does only that."""
    return bool(decision.value["action"] == "resume" and decision.value["before"]["state"] == "active")


class Feeds(Subject):
    name = "feeds"
    private_blueprints = (blueprint,)
    tabs: ClassVar = {"feeds": "feeds"}
    field_names: ClassVar = {"url": "Address"}
    decision_kind = deciding.KIND

    def decision_name(self, decision: Decision) -> str:
        return (
            "Cleared a feed’s gap"
            if _clears_gap(decision)
            else f"{_ACTIONS[decision.value['action']]} a feed"
        )

    def decision_address(self, decision: Decision) -> str:
        feed = decision.value["feed"]
        return (
            url_for("feeds.one", number=feed) if health.get(snapshot(), feed) else url_for("feeds.overview")
        )


SUBJECT = Feeds()
