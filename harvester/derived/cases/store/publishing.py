"""Which cases are published, and without what."""

from sqlalchemy import JSON, ColumnElement, Table, cast, false, func, literal_column, select, tuple_
from sqlalchemy.dialects.postgresql import JSONB

from harvester.archive.db.schema import documents, pages
from harvester.archive.publishing import Publication, View, as_json, withhold_pages
from harvester.archive.records.filters import Filters
from harvester.derived.cases.store import lookup
from harvester.derived.cases.store.tables import case_pages, case_prints, cases, holds


def narrow(views: dict[Table, View], publication: Publication, *, is_sqlite: bool) -> None:
    view = views[cases]
    if publication.filters.concern_parts:
        passing = select(1).where(documents.c.pk == cases.c.document_pk, lookup.passes(publication.chosen))
        view.rows.append(passing.correlate(cases).exists())
    if publication.filters.since or publication.filters.until:
        withhold_pages(views, _holds_only_other_days(publication.filters))
    if not publication.shows("flags"):
        no_flags = '{"flags": [], "notes": []}'
        details = (
            func.json_patch(cases.c.details, as_json(no_flags))
            if is_sqlite
            else cast(cast(cases.c.details, JSONB).op("||")(literal_column(f"'{no_flags}'")), JSON)
        )
        view.values |= {"details": details, "flagged": false()}


def _holds_only_other_days(filters: Filters) -> ColumnElement[bool]:
    """For a row of `pages`. A superseded print has no cases of its own, but the text of another's."""
    holding = select(1).where(holds(case_prints.c.volume, case_pages.c.page)).correlate_except(cases)
    in_period = lookup.is_in_period(filters)
    printed = select(1).where(
        (case_pages.c.document_pk == pages.c.document_pk) & (case_pages.c.pdf_page == pages.c.number),
        (case_prints.c.document_pk == pages.c.document_pk) & case_prints.c.slip_id.is_(None),
        _parts_may_mislead(),
        ~holding.where(in_period).exists() & holding.exists(),
    )
    return printed.correlate(pages).exists()


def _parts_may_mislead() -> ColumnElement[bool]:
    """For a row of `case_pages` with its print. If not, parts have settled the page, at much less cost.

    An undated case's part has the date of its document.
    """
    other = case_prints.alias()
    others = select(1).where(other.c.volume == case_prints.c.volume)
    others = others.where(other.c.document_pk != case_prints.c.document_pk).correlate_except(other)
    its_pages = case_pages.alias()
    undated = select(*its_pages.c["document_pk", "page"]).where(
        cases.c.decided.is_(None),
        its_pages.c.document_pk == cases.c.document_pk,
        its_pages.c.page.between(cases.c.first_page, cases.c.last_page),
    )
    return others.exists() | tuple_(*case_pages.c["document_pk", "page"]).in_(undated.correlate(None))
