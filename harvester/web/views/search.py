"""The front page, search, and the list of documents that pass the filters."""

import shlex
from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from typing import get_args

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from harvester.archive.db.catalog import Db
from harvester.archive.records import browsing, totals
from harvester.archive.records.filters import Filters
from harvester.archive.records.misses import has_facet, misses
from harvester.archive.results.grouping import Grouping, Order
from harvester.archive.results.search import Search
from harvester.errors import UsageError
from harvester.web.console import console, snapshot
from harvester.web.display import charts
from harvester.web.parameters import batch, this_page
from harvester.web.subject import Named, SearchField, subjects

blueprint = Blueprint("search", __name__)

_HITS = 20
_NEWEST = 8
_VALUES_COUNTED = 12


@dataclass(frozen=True, slots=True)
class Choices:
    """What the filters offer."""

    types: list[str]
    # By the key of a subject's field.
    offered: dict[str, list[str]]
    # The keys of the typed fields that anything has.
    typed: set[str]


def holdings(db: Db) -> list[totals.Total]:
    return totals.totals(db, Filters())


def choices(db: Db) -> Choices:
    return Choices(
        browsing.stored_types(db),
        {field.key: field.choices(db) for field in _fields() if field.choices},
        {field.key for field in _fields() if not field.choices and has_facet(db, field.key)},
    )


TALLIES = (holdings, choices)


@blueprint.get("/")
def front() -> str:
    newest = browsing.newest(snapshot(), browsing.STORED, _NEWEST)
    sections = [each.front_section() for each in subjects()]
    return render_template("front.html", newest=newest, sections=sections, **_form())


@blueprint.get("/search")
def results() -> ResponseReturnValue:
    form = _form()
    typed = request.args.get("q", "").strip()
    try:
        filters = _filters()
        found = _found(snapshot(), typed, filters)
    except UsageError as error:
        return render_template("results.html", problem=str(error), **form), 400
    # A visitor is offered no value that may be private.
    found["misses"] = [] if console().access.read_only else list(misses(snapshot(), filters))
    reasons = (each.why_nothing(typed, is_filtered=bool(_chosen())) for each in subjects())
    return render_template("results.html", why_nothing=next(filter(None, reasons), None), **found, **form)


def _found(db: Db, typed: str, filters: Filters) -> dict[str, object]:
    if not typed:
        return {"cards": batch(lambda *part: browsing.newest(db, filters, *part), _HITS)}
    for subject in subjects():
        if request.args.get("only") == subject.name:
            return {"sections": [subject.all_matches(typed, filters)]}
    published = replace(filters, primary=console().access.publication.narrows_pages)
    search = Search(db, typed, published, described=True)
    order: Order = next((each for each in get_args(Order) if each == request.args.get("sort")), "relevance")
    grouping, within = Grouping(db, search, order), request.args.get("in")
    fetch = partial(grouping.within, within, request.args.get("of", "")) if within else grouping.groups
    groups = batch(fetch, _HITS)
    with_sections = search.query.is_plain and not (groups.start or within)
    return {
        "warnings": search.query.warnings,
        "count": search.count,
        "order": order,
        "groups": groups,
        "named": [_part_named(group.name) if group.name else None for group in groups.items],
        "sections": [each.best_matches(typed, filters) for each in subjects()] if with_sections else [],
        "export": _export_command(typed),
        **_counts(grouping),
    }


def _part_named(name: str) -> Named | None:
    return next(filter(None, (each.part_named(name) for each in subjects())), None)


def _counts(grouping: Grouping) -> dict[str, object]:
    def narrowed(**changes: str) -> str:
        return this_page(**{"start": None, "in": None, "of": None, **changes})

    def commonest(name: str, counts: Counter[str]) -> list[tuple[str, int, str]]:
        return [
            (each, count, narrowed(**{name: each})) for each, count in counts.most_common(_VALUES_COUNTED)
        ]

    years = sorted(each for each in grouping.by_year().items() if each[0].isdecimal())
    return {
        "years": [(year, count, narrowed(since=year, until=year)) for year, count in years],
        "year_bars": charts.by_year({int(year): count for year, count in years}),
        "source_counts": commonest("source", grouping.by_source()),
        "field_counts": [
            (field.label, commonest(field.key, grouping.by_metadata(field.key)))
            for field in _fields()
            if field.is_counted
        ],
    }


def _export_command(typed: str) -> str:
    words = ["harvester", "export", "jsonl", "--text", "--search", typed]
    for name, value in _chosen().items():
        flag = "--mime" if name == "type" else f"--{name}"
        words += ["--where", f"{name}={value}"] if name in _where_keys() else [flag, value]
    return shlex.join(words)


def _form() -> dict[str, object]:
    tallies = console().tallies
    return {
        "sources": [total for total in tallies(holdings) if total.status == "stored"],
        "choices": tallies(choices),
        "chosen": _chosen(),
        "fields": _fields(),
        "hints": [each.search_hint for each in subjects() if each.search_hint],
    }


def _fields() -> list[SearchField]:
    return [field for each in subjects() for field in each.search_fields]


def _where_keys() -> list[str]:
    return [*(field.key for field in _fields()), "author"]


def _chosen() -> dict[str, str]:
    names = ("source", *_where_keys(), "type", "since", "until")
    return {name: value for name in names if (value := request.args.get(name, "").strip())}


def _filters() -> Filters:
    chosen = _chosen()
    where = {key: chosen.pop(key) for key in _where_keys() if key in chosen}
    return Filters.of(status="stored", mime=chosen.pop("type", None), where=where, **chosen)
