"""The citations of the cases as they stand. What each one means is worked out when it is read, since the
cited volume may arrive later."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from sqlalchemy import ColumnElement, delete, insert, select

from extractors.usreports.model import Case, Leaf, by_printed_page
from harvester.archive.db.catalog import Db
from harvester.archive.db.schema import documents
from harvester.archive.records.filters import Filters
from harvester.derived.cases.citing.cited_by import Citer, citers
from harvester.derived.cases.citing.mentions import Mention, citations_in
from harvester.derived.cases.citing.targets import Holding, Target, cited_case
from harvester.derived.cases.store.tables import case_citations, case_pages, cases, holds

_CITED = case_citations.c["volume", "first_page", "pin", "name", "docket"]


@dataclass(frozen=True, slots=True)
class HeldCitation:
    citer: Citer
    mention: Mention
    # The id of the case that it means, if that is held and can be told from the others on its page.
    to: str | None


def add(db: Db, document_pk: int, its_cases: Iterable[Case], added: Mapping[str, int]) -> None:
    """`added` has the keys of those of the document's cases that have no citations yet, by their ids."""
    if not added:
        return
    found = select(case_pages.c.leaf).filter_by(document_pk=document_pk).order_by(case_pages.c.pdf_page)
    pages = by_printed_page(Leaf(**leaf) for leaf in db.scalars(found))
    # Orders are read together, as each ends where the next one starts.
    needed = [case for case in its_cases if case.id in added or case.is_among_orders]
    rows = [
        {"case_pk": added[case.id], "number": number, "page": page, "is_full": is_full}
        | {column.name: value for column, value in zip(_CITED, mention, strict=False)}
        for number, (case, page, mention, is_full) in enumerate(citations_in(needed, pages))
        if case.id in added
    ]
    if rows:
        db.execute(insert(case_citations), rows)


def rebuild(db: Db) -> None:
    db.execute(delete(case_citations))
    for document_pk in db.scalars(select(cases.c.document_pk).distinct()).all():
        found = select(cases.c.pk, cases.c.details).filter_by(document_pk=document_pk).order_by(cases.c.pk)
        held = {pk: Case.from_dict(details) for pk, details in db.execute(found)}
        add(db, document_pk, held.values(), {case.id: pk for pk, case in held.items()})


def holding(db: Db, shown: Filters | None = None) -> Holding:
    passing = (shown or Filters()).on_documents()

    @lru_cache(maxsize=20_000)
    def on_page(volume: int, page: int) -> list[Target]:
        found = select(cases.c.details).join(documents).where(holds(volume, page), passing)
        rows = db.scalars(found.order_by(cases.c.first_page, cases.c.pk))
        return [Target.of(Case.from_dict(details)) for details in rows]

    return on_page


def made_by(db: Db, citing: ColumnElement[bool]) -> Iterator[HeldCitation]:
    """Those in full, in the order of the Reports. `citing` is a condition on `cases` and `documents`."""
    on_page = holding(db)
    citing &= case_citations.c.is_full.is_(True)
    for volume in db.scalars(select(cases.c.volume).distinct().order_by(cases.c.volume)).all():
        yield from _select(db, citing & (cases.c.volume == volume), on_page)


def cited_by(db: Db, case: Case, shown: Filters) -> list[Citer]:
    cited = case_citations.c
    on_its_pages = (cited.volume == case.volume) & cited.first_page.between(case.first_page, case.last_page)
    found = _select(db, on_its_pages & shown.on_documents(), holding(db))
    return citers(case.id, (each.citer for each in found if each.to == case.id))


def _select(db: Db, where: ColumnElement[bool], on_page: Holding) -> Iterator[HeldCitation]:
    found = select(cases.c.details, case_citations.c.page, *_CITED).where(where)
    found = found.select_from(case_citations.join(cases).join(documents))
    in_order = (cases.c.volume, cases.c.first_page, cases.c.pk, case_citations.c.number)
    for details, page, *cited in db.execute(found.order_by(*in_order)).all():
        case = Case.from_dict(details)
        mention = Mention(*cited)._replace(own_dockets=sorted(case.dockets))
        target = cited_case(mention, on_page)
        yield HeldCitation(Citer.of(case, page), mention, target.id if target else None)
