"""The front page, search, and the list of documents that pass the filters."""

from dataclasses import dataclass

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from harvester.archive.db.catalog import Db
from harvester.archive.records import browsing, facets, totals
from harvester.archive.records.filters import Filters
from harvester.archive.records.hits import search
from harvester.derived.cases.query import parse_case_query
from harvester.derived.cases.store import lookup, splits
from harvester.errors import UsageError
from harvester.web.console import console, snapshot
from harvester.web.parameters import batch

blueprint = Blueprint("search", __name__)

_STORED = Filters(status=("stored",))
_FACETS = ("committee", "congress")
_FILTERS = ("source", *_FACETS, "type", "since", "until")
_HITS = 20
_CASES_ABOVE_HITS = 4
_NEWEST = 8


@dataclass(frozen=True, slots=True)
class Choices:
    """What the filters offer."""

    types: list[str]
    committees: list[str]
    congresses: list[str]


def holdings(db: Db) -> list[totals.Total]:
    return totals.totals(db, Filters())


def choices(db: Db) -> Choices:
    committees, congresses = (facets.common_values(db, key) for key in _FACETS)
    congresses.sort(key=lambda number: (len(number), number), reverse=True)
    return Choices(browsing.stored_types(db), sorted(committees), congresses)


TALLIES = (holdings, choices)


@blueprint.get("/")
def front() -> str:
    newest, volumes = browsing.newest(snapshot(), _STORED, _NEWEST), splits.volumes(snapshot(), _STORED)
    return render_template("front.html", newest=newest, volumes=volumes, **_form())


@blueprint.get("/search")
def results() -> ResponseReturnValue:
    form = _form()
    try:
        filters = _filters()
    except UsageError as error:
        return render_template("results.html", problem=str(error), **form), 400
    typed = request.args.get("q", "").strip()
    found = _found(snapshot(), typed, filters)
    return render_template("results.html", cited=parse_case_query(typed).citation, **found, **form)


def _found(db: Db, typed: str, filters: Filters) -> dict[str, object]:
    if not typed:
        return {"cards": batch(lambda *part: browsing.newest(db, filters, *part), _HITS)}
    if request.args.get("only") == "cases":
        return {
            "cases": batch(lambda limit, at: lookup.search(db, typed, filters, limit=limit, offset=at), _HITS)
        }
    hits = batch(lambda limit, at: search(db, typed, filters, limit=limit, offset=at), _HITS)
    best = [] if hits.start else lookup.search(db, typed, filters, limit=_CASES_ABOVE_HITS + 1)
    return {
        "hits": hits,
        "opinions": [lookup.opinion_at(db, hit.id, hit.page) for hit in hits.items],
        "best_cases": best[:_CASES_ABOVE_HITS],
        "has_more_cases": len(best) > _CASES_ABOVE_HITS,
    }


def _form() -> dict[str, object]:
    tallies = console().tallies
    return {
        "sources": [total for total in tallies(holdings) if total.status == "stored"],
        "choices": tallies(choices),
        "chosen": _chosen(),
    }


def _chosen() -> dict[str, str]:
    return {name: value for name in _FILTERS if (value := request.args.get(name, "").strip())}


def _filters() -> Filters:
    chosen = _chosen()
    where = {key: chosen.pop(key) for key in _FACETS if key in chosen}
    return Filters.of(status="stored", mime=chosen.pop("type", None), where=where, **chosen)
