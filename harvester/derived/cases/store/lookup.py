"""Cases of the U.S. Reports as they stand: finding and showing them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement, and_, func, or_, select, true

from extractors.usreports.model import Case, is_term
from harvester.archive.db.catalog import AnySelect, Db
from harvester.archive.db.schema import documents, parts
from harvester.archive.records.filters import Filters
from harvester.derived.cases.citing.links import Address, Links
from harvester.derived.cases.names import readings
from harvester.derived.cases.query import parse_case_query, spellings
from harvester.derived.cases.store import citations, indexing, splits, texts
from harvester.derived.cases.store.tables import case_pages, case_prints, case_terms, cases, holds
from harvester.derived.cases.typography.markup import Page, mark_up

_PDF_PAGE = (
    select(func.min(case_pages.c.pdf_page))
    .where(case_pages.c.document_pk == cases.c.document_pk, case_pages.c.page == cases.c.first_page)
    .correlate(cases)
    .scalar_subquery()
)
_PDF_PAGE_OF_LAST = _PDF_PAGE + cases.c.last_page - cases.c.first_page
_CASES = select(cases.c.details, *documents.c["pk", "id", "source", "url"], _PDF_PAGE).select_from(
    cases.join(documents)
)
# A word is common if it names more cases than this.
_COMMON = 15_000
_IN_PAGE_ORDER = (cases.c.volume, cases.c.first_page, cases.c.is_order, cases.c.pk)


@dataclass(frozen=True, slots=True)
class HeldCase:
    """A case, and the document that holds it."""

    case: Case
    document_pk: int
    document_id: str
    source: str
    source_url: str | None
    # Where it starts in that document, counted from 1. None if the file lacks its first page.
    pdf_page: int | None


@dataclass(frozen=True, slots=True)
class Place:
    """Where a printed page is."""

    document_id: str
    sha256: str
    pdf_page: int


def get(db: Db, case_id: str) -> HeldCase | None:
    """A slip's id still gives the case once that has a page."""
    return next(iter(_select(db, cases.c.id == texts.standing_id(db, case_id))), None)


def holding(db: Db, volume: int, page: int) -> list[HeldCase]:
    """The opinion that a cited page belongs to, or all the orders on it."""
    return _select(db, holds(volume, page))


def opinion_at(db: Db, document_id: str, pdf_page: int) -> HeldCase | None:
    """The opinion that a page of a stored document belongs to."""
    printed = select(case_prints.c.volume, case_pages.c.page).select_from(
        case_pages.join(documents).join(case_prints)
    )
    place = db.execute(
        printed.where(documents.c.id == document_id, case_pages.c.pdf_page == pdf_page)
    ).first()
    if place is None or place.page is None:
        return None
    is_opinion = (documents.c.id == document_id) & cases.c.is_order.is_(False)
    return next(iter(_select(db, holds(*place) & is_opinion)), None)


def of_volume(db: Db, volume: int, *, limit: int, offset: int = 0) -> list[HeldCase]:
    """Opinions come first. A Term's slips come by their days."""
    order = cases.c.decided if is_term(volume) else cases.c.is_order
    return _select(db, cases.c.volume == volume, limit, offset, first=[order])


def opinions(db: Db, filters: Filters) -> list[HeldCase]:
    """All but the orders."""
    return _select(db, cases.c.is_order.is_(False) & passes(filters))


def place_of(db: Db, volume: int, page: int, case: Case | None = None) -> Place | None:
    """In the prints that the volume's cases come from. A slip has only the pages of its own file."""
    chosen = cases.c.id == case.id if case and case.is_slip else cases.c.volume == volume
    in_use = select(cases.c.document_pk).where(chosen)
    found = select(*documents.c["id", "sha256"], case_pages.c.pdf_page).select_from(
        case_pages.join(documents)
    )
    found = found.where(case_pages.c.document_pk.in_(in_use), case_pages.c.page == page)
    row = db.execute(found.order_by(documents.c.pk.desc(), case_pages.c.pdf_page).limit(1)).first()
    return Place(row.id, row.sha256, row.pdf_page) if row else None


def flagged(db: Db, filters: Filters, *, limit: int | None = None, offset: int = 0) -> list[HeldCase]:
    return _select(db, cases.c.flagged.is_(True) & filters.on_documents(), limit, offset)


def count(db: Db, filters: Filters, *, only_flagged: bool = False) -> int:
    found = select(func.count()).select_from(cases.join(documents)).where(filters.on_documents())
    return db.scalar(found.where(cases.c.flagged.is_(True)) if only_flagged else found) or 0


def ids(db: Db, limit: int, offset: int) -> list[str]:
    return list(db.scalars(select(cases.c.id).order_by(cases.c.id).limit(limit).offset(offset)))


def search(db: Db, typed: str, filters: Filters, *, limit: int = 20, offset: int = 0) -> list[HeldCase]:
    """By any mixture of parties' names, a citation, dockets and a date of decision. Opinions come first."""
    query = parse_case_query(typed)
    clauses = [_has_term(map(indexing.docket_term, spellings(docket))) for docket in query.dockets]
    are_common = all(_is_common(db, word) for word in query.words)
    named = [_is_named(word, are_common, may_be_year=len(query.words) > 1) for word in query.words]
    # The names in a citation are abbreviated, so there they only tell the orders of a page apart.
    clauses += [holds(*query.citation)] if query.citation else named
    first = [each.desc() for each in named] if query.citation else []
    if query.decided:
        clauses.append(cases.c.decided.between(query.decided, _end_of(query.decided)))
    if not clauses:
        return []
    passing = and_(passes(filters), *clauses)
    return _select(db, passing, limit, offset, first=[*first, cases.c.is_order])


def pin_page(db: Db, held: HeldCase, typed: str) -> tuple[int, int] | None:
    """The page of this case that a citation points to after its first: as printed, and in the file."""
    pin = parse_case_query(typed).pin
    if pin is None or not held.case.first_page <= pin <= held.case.last_page:
        return None
    pdf_page = db.scalar(
        select(func.min(case_pages.c.pdf_page)).filter_by(document_pk=held.document_pk, page=pin)
    )
    return (pin, pdf_page) if pdf_page else None


def body(db: Db, held: HeldCase, address: Address, shown: Filters, page: int | None = None) -> list[Page]:
    """The case's pages, marked up; or one of them, as no case's own. Only what is `shown` is linked to."""
    case = held.case
    first, last = (page, page) if page else (case.first_page, case.last_page)
    on_pages = [case]
    if case.is_among_orders:
        is_near = (
            (cases.c.volume == case.volume) & (cases.c.first_page <= last) & (cases.c.last_page >= first)
        )
        on_pages = [each.case for each in _select(db, is_near & cases.c.is_order)]
    links = Links(case.volume, on_pages, citations.holding(db, shown), address, "" if page else case.id)
    return mark_up(splits.leaves(db, held.document_pk, (first, last)), links)


def passes(filters: Filters) -> ColumnElement[bool]:
    """A case has a date, a kind and authors of its own, which its volume lacks."""
    clauses = [filters.on_records(), is_in_period(filters)]
    if filters.where:
        undated = replace(filters, since=None, until=None)
        is_its = (parts.c.name == cases.c.id) | (cases.c.is_order & (parts.c.name == indexing.ORDERS))
        its_parts = select(parts.c.pk).where(parts.c.document_pk == cases.c.document_pk, is_its)
        its_parts = its_parts.where(parts.c.first_page <= _PDF_PAGE_OF_LAST, parts.c.last_page >= _PDF_PAGE)
        passing = its_parts.where(undated.on_parts()).correlate(cases, documents)
        clauses.append(undated.on_own_facts() | passing.exists())
    return and_(*clauses)


def is_in_period(filters: Filters) -> ColumnElement[bool]:
    clauses = [cases.c.decided >= filters.since] if filters.since else []
    if filters.until:
        clauses.append(cases.c.decided <= _end_of(filters.until))
    return and_(true(), *clauses)


def _end_of(period: str) -> str:
    """A text that sorts after every day of that year, month or day."""
    return f"{period}-99"


def _with_term(terms: Iterable[str]) -> AnySelect:
    return select(case_terms.c.case_pk).where(case_terms.c.term.in_(list(terms)))


def _is_common(db: Db, word: str) -> bool:
    first_words = (reading[0] for reading in readings(word))
    return db.scalar(_with_term(first_words).offset(_COMMON).limit(1)) is not None


def _is_named(word: str, is_common: bool, *, may_be_year: bool) -> ColumnElement[bool]:
    ways = [and_(*(_has_term([each], is_common) for each in reading)) for reading in readings(word)]
    if may_be_year and re.fullmatch(r"(1[789]|20)\d\d", word):
        ways.append(cases.c.decided.between(word, _end_of(word)))
    return or_(*ways)


def _has_term(terms: Iterable[str], is_common: bool = False) -> ColumnElement[bool]:
    """Any of them. For a name such as United States, going through the cases in order soon finds enough."""
    found = _with_term(terms)
    return found.where(case_terms.c.case_pk == cases.c.pk).exists() if is_common else cases.c.pk.in_(found)


def _select(
    db: Db,
    where: ColumnElement[bool],
    limit: int | None = None,
    offset: int = 0,
    *,
    first: Sequence[ColumnElement[bool]] = (),
) -> list[HeldCase]:
    # Only keys are sorted, since a common name is in tens of thousands of cases.
    order = (*first, *_IN_PAGE_ORDER)
    keys = select(cases.c.pk).join(documents).where(where).order_by(*order).limit(limit).offset(offset)
    rows = db.execute(_CASES.where(cases.c.pk.in_(keys.correlate(None))).order_by(*order))
    return [HeldCase(Case.from_dict(details), *others) for details, *others in rows]
