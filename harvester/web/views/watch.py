"""Crawls, running and past, and how the collection has grown."""

import shutil
from dataclasses import dataclass

from flask import Blueprint, abort, render_template

from harvester.archive.db.catalog import Db
from harvester.archive.ledger import runs
from harvester.archive.records import totals
from harvester.archive.records.filters import Filters
from harvester.archive.review import backlog
from harvester.summary import pace_lines
from harvester.web.console import console, snapshot
from harvester.web.display import charts
from harvester.web.parameters import WHOLE_LIST, batch
from harvester.web.views.search import holdings

blueprint = Blueprint("watch", __name__, url_prefix="/watch")

_RUNS = 15
_ALARMS_IN_A_LIST = 3
_ALARMS = 100


@dataclass(frozen=True, slots=True)
class Crawl:
    run: runs.RunRecord
    outcomes: list[charts.Segment]
    pace: list[str]
    alarms: list[str]
    alarm_count: int


def quality(db: Db) -> totals.QualitySpread:
    return totals.quality_spread(db, Filters())


TALLIES = (quality, totals.growth)


@blueprint.get("")
def overview() -> str:
    tallies, db = console().tallies, snapshot()
    running = runs.running(db)
    latest = batch(lambda limit, offset: runs.latest(db, limit, offset=offset), _RUNS, WHOLE_LIST)
    spread = tallies(quality)
    return render_template(
        "watch.html",
        running=[_crawl(run) for run in running],
        latest=latest,
        past=[_crawl(run) for run in latest.items if run.state != "running"],
        held=[total for total in tallies(holdings) if total.status == "stored"],
        growth=charts.rising(tallies(totals.growth)),
        quality=spread,
        heights=charts.heights(spread.bands),
        poor=backlog.POOR,
        poor_bands=round(backlog.POOR * totals.QUALITY_BANDS),
    )


@blueprint.get("/<int(max=999999999):number>")
def crawl(number: int) -> str:
    run = runs.get(snapshot(), number)
    if run is None:
        abort(404, f"There has been no crawl {number}.")
    alarms = batch(lambda *part: runs.alarms_of(snapshot(), number, *part), _ALARMS, WHOLE_LIST)
    return render_template("crawl.html", crawl=_crawl(run), run=run, alarms=alarms)


def _crawl(run: runs.RunRecord) -> Crawl:
    archive, db = console().archive, snapshot()
    figures = {
        name: value for name, value in run.progress.items() if name != "pace" or run.state == "running"
    }
    free = None if archive.config["HARVESTER_STORE_URL"] else shutil.disk_usage(archive.folder).free
    alarms = runs.alarms_of(db, run.pk, _ALARMS_IN_A_LIST)
    count = runs.count_alarms(db, run.pk) if alarms else 0
    return Crawl(run, charts.outcomes(figures), pace_lines(figures, free), alarms, count)
