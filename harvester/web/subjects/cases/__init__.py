"""Cases of the U.S. Reports in the console: in search, in the reader and in review."""

from typing import Any, ClassVar

from flask import get_template_attribute, url_for
from jinja2.runtime import Context

from extractors.usreports.model import Case
from harvester.archive.db.catalog import Db
from harvester.archive.decisions import Decision
from harvester.archive.records import browsing
from harvester.archive.records.filters import Filters
from harvester.archive.records.misses import has_facet
from harvester.derived.cases.corrections import LABELS
from harvester.derived.cases.derivation import Cases as Derivation
from harvester.derived.cases.names import readings
from harvester.derived.cases.query import parse_case_query
from harvester.derived.cases.store import lookup, splits
from harvester.web.citing import tag_date
from harvester.web.console import snapshot
from harvester.web.parameters import batch
from harvester.web.subject import Named, Queue, SearchField, Subject, Tags
from harvester.web.subjects.cases import pages, proofreading

_ABOVE_HITS = 4
_SCREENFUL = 20


def _kinds(db: Db) -> list[str]:
    kinds = ["opinion", "in-chambers", "order"]
    return kinds if any(has_facet(db, "kind", kind) for kind in kinds) else []


class Cases(Subject):
    name = Derivation.name
    blueprints = (pages.blueprint,)
    private_blueprints = (proofreading.blueprint,)
    tabs: ClassVar = {"proofreading": "review"}
    queues: ClassVar = {
        "cases": Queue(
            "Flagged cases",
            lambda limit, offset: lookup.flagged(snapshot(), Filters(), limit=limit, offset=offset),
            lambda held: _macro("case_card", held.case),
        ),
        "unsplit": Queue(
            "Unsplit volumes",
            lambda limit, offset: splits.problems(snapshot(), Filters())[offset : offset + limit],
            lambda problem: _macro("volume_card", *problem),
            shows_when_empty=False,
        ),
    }
    field_names: ClassVar = LABELS
    decision_kind = splits.DECISION_KIND
    search_fields = (SearchField("kind", "Kind of case", _kinds),)
    search_hint = "a citation, a docket or a party"

    def warm_up(self) -> None:
        # It loads the abbreviations of parties' names.
        readings("")

    def front_section(self) -> str:
        volumes = splits.volumes(snapshot(), browsing.STORED)
        return _macro("shelf", volumes) if volumes else ""

    def best_matches(self, typed: str, filters: Filters) -> str:
        best = lookup.search(snapshot(), typed, filters, limit=_ABOVE_HITS + 1)
        if not best:
            return ""
        return _macro("best_cases", best[:_ABOVE_HITS], parse_case_query(typed), len(best) > _ABOVE_HITS)

    def all_matches(self, typed: str, filters: Filters) -> str:
        found = batch(
            lambda limit, offset: lookup.search(snapshot(), typed, filters, limit=limit, offset=offset),
            _SCREENFUL,
        )
        return _macro("all_cases", found, parse_case_query(typed)) if found.items else ""

    def why_nothing(self, typed: str, *, is_filtered: bool) -> str:
        cited = parse_case_query(typed).citation
        return _macro("no_such_case", *cited, is_filtered) if cited else ""

    def part_named(self, name: str) -> Named | None:
        held = lookup.get(snapshot(), name)
        return _named(held.case) if held else None

    def part_at(self, record_id: str, page: int, label: str | None) -> Named | None:
        held = lookup.opinion_at(snapshot(), record_id, page)
        return _named(held.case, f"p{label}" if label else None) if held else None

    def citation_tags(self, context: Context) -> Tags | None:
        case = context.get("case")
        return _tags(case) if isinstance(case, Case) else None

    def count_addresses(self) -> int:
        return lookup.count(snapshot(), browsing.STORED)

    def addresses(self, limit: int, offset: int) -> list[str]:
        ids = lookup.ids(snapshot(), limit, offset)
        return [url_for("cases.read", case_id=each, _external=True) for each in ids]

    def decision_name(self, decision: Decision) -> str:
        return proofreading.correction_name(decision)

    def decision_address(self, decision: Decision) -> str:
        return url_for("cases.read", case_id=decision.subject)


def _macro(name: str, *arguments: Any) -> str:
    html: str = get_template_attribute("case_sections.html", name)(*arguments)
    return html


def _named(case: Case, anchor: str | None = None) -> Named:
    return Named(case.title, case.reference, url_for("cases.read", case_id=case.id, _anchor=anchor))


def _tags(case: Case) -> Tags:
    yield "title", case.title
    yield "author", "Supreme Court of the United States"
    yield "publication_date", tag_date(case.decided)
    if not case.is_slip:
        yield "journal_title", "United States Reports"
        yield "journal_abbrev", "U.S."
        yield from (("volume", case.volume), ("firstpage", case.first_page), ("lastpage", case.last_page))
    yield "public_url", url_for("cases.read", case_id=case.id, _external=True)


SUBJECT = Cases()
