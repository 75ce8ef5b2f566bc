"""The feed list: its health, its latest entries, and changes to it. Nothing here touches the network."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from extractors.errors import InputError
from extractors.feeds.links import resolve
from extractors.feeds.lists import feed_address, read_feed_list
from extractors.feeds.model import Subscription
from harvester.archive.db.catalog import Db
from harvester.archive.ledger import runs
from harvester.plural import counted
from harvester.sources.feeds.store import feed_list
from harvester.web.console import changing, snapshot
from harvester.web.notices import Notice, Undo, go_on
from harvester.web.parameters import batch

blueprint = Blueprint("feeds", __name__, url_prefix="/feeds")

_FEEDS = 50
_ENTRIES = 12
_PROBLEMS = 10


@blueprint.get("")
def overview() -> str:
    db = snapshot()
    return render_template(
        "feeds.html",
        feeds=batch(lambda *part: feed_list.troubled_first(db, *part), _FEEDS, 10**6),
        count=feed_list.count(db),
        entries=feed_list.latest_entries(db, _ENTRIES),
        is_polled=any(run.spider == "feeds" and run.state == "running" for run in runs.unended(db)),
    )


@blueprint.get("/<int(max=999999999):number>")
def one(number: int) -> str:
    feed = feed_list.get(snapshot(), number)
    if feed is None:
        abort(404, "That feed is not on the list.")
    return render_template(
        "feed.html", feed=feed, entries=feed_list.latest_entries(snapshot(), _FEEDS, number)
    )


@blueprint.post("/add")
def add() -> ResponseReturnValue:
    """Also puts back a feed that was removed, as it was."""
    form = request.form
    if not (url := feed_address(form["url"])):
        problem = (
            f"“{form['url'][:200]}” is no feed's address. Give one that starts with https:// or http://."
        )
        return go_on(Notice(problem, tone="bad"))
    with changing() as db:
        added = _add(db, [Subscription(url, form.get("title") or None, resolve(form.get("home_page")))])
        if added and form.get("state", "active") != "active":
            feed_list.pause(db, url)
    return go_on(Notice(f"Added {url}." if added else f"{url} is on the list already.", _removal(added)))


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
        added = _add(db, found.feeds)
    text = f"Added {counted(len(added), 'feed')} of the {len(found.feeds):,} in the file."
    if found.problems:
        text += f" {counted(len(found.problems), 'line')} gave no feed."
    return go_on(
        Notice(text, _removal(added), "warn" if found.problems else "good", found.problems[:_PROBLEMS])
    )


@blueprint.post("/<any(pause, resume):change>")
def switch(change: str) -> ResponseReturnValue:
    url = request.form["url"]
    with changing() as db:
        before = feed_list.find(db, url)
        (feed_list.pause if change == "pause" else feed_list.resume)(db, url)
    if change == "resume" and before and before.state == "active":
        return go_on(Notice(f"{url} is due now."))
    opposite = url_for(".switch", change="resume" if change == "pause" else "pause")
    return go_on(Notice(f"{change.capitalize()}d {url}.", Undo(opposite, {"url": url})))


@blueprint.post("/remove")
def remove() -> ResponseReturnValue:
    with changing() as db:
        gone = [feed for url in request.form["urls"].splitlines() if (feed := feed_list.find(db, url))]
        for feed in {feed.pk: feed for feed in gone}.values():
            feed_list.remove(db, feed.url)
    notice = Notice(f"Removed {counted(len(gone), 'feed')}.")
    if len(gone) == 1:
        kept = {name: getattr(gone[0], name) or "" for name in ("url", "title", "home_page", "state")}
        notice = Notice(f"Removed {gone[0].url}. Its documents stay.", Undo(url_for(".add"), kept))
    return go_on(notice, url_for(".overview"))


def _add(db: Db, subscriptions: Sequence[Subscription]) -> list[str]:
    return [each.url for each in subscriptions if feed_list.add(db, [each])]


def _removal(urls: Sequence[str]) -> Undo | None:
    return Undo(url_for(".remove"), {"urls": "\n".join(urls)}) if urls else None
