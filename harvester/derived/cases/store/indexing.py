"""What search knows of cases: the terms that find each, and the pages that are each one's."""

import re
from collections.abc import Iterable, Iterator, Mapping

from sqlalchemy import delete, insert, select

from extractors.text.page_numbers import unbroken_runs
from extractors.usreports.model import Case
from harvester.archive.db.catalog import Db
from harvester.archive.records import parts
from harvester.archive.records.parts import Part
from harvester.derived.cases.names import name_terms
from harvester.derived.cases.store.tables import case_pages, case_prints, case_terms, cases

# The name of the parts that hold orders. A page has dozens, so they are not told apart.
ORDERS = "orders"
_NAMING_HEAD = re.compile(r"^.*(?: v\. |\bIN RE ).*$", re.M)

# The first and the last page of the file that bear a printed number.
_Places = dict[int, tuple[int, int]]


def docket_term(docket: str) -> str:
    return f"no. {docket}"


def add_terms(db: Db, document_pk: int, added: Mapping[int, Case]) -> None:
    """`added` has cases of this document, by their keys."""
    found = select(case_pages.c.page, case_pages.c.leaf["head"].as_string())
    heads: dict[int, str] = dict(db.execute(found.filter_by(document_pk=document_pk)).all()) if added else {}
    if terms := [{"term": term, "case_pk": pk} for pk, case in added.items() for term in _terms(case, heads)]:
        db.execute(insert(case_terms), terms)


def write_parts(db: Db, document_pk: int, its_cases: Iterable[Case]) -> None:
    found = select(case_pages.c.page, case_pages.c.pdf_page).filter_by(document_pk=document_pk)
    places: _Places = {}
    for page, pdf_page in db.execute(found.order_by(case_pages.c.pdf_page)):
        places[page] = places.get(page, (pdf_page,))[0], pdf_page
    its_cases = list(its_cases)
    opinions = (part for case in its_cases if case.kind != "TABLE" for part in _writings(case, places))
    orders = _orders([case for case in its_cases if case.kind == "TABLE"], places)
    parts.replace(db, document_pk, "cases", [*opinions, *orders])


def rebuild(db: Db) -> None:
    db.execute(delete(case_terms))
    for document_pk in db.scalars(select(case_prints.c.document_pk)).all():
        rows = db.execute(select(cases.c.pk, cases.c.details).filter_by(document_pk=document_pk))
        held = {pk: Case.from_dict(details) for pk, details in rows}
        add_terms(db, document_pk, held)
        write_parts(db, document_pk, held.values())


def _terms(case: Case, heads: Mapping[int, str]) -> set[str]:
    names = {case.caption, case.short_name, *case.names}
    if case.kind != "TABLE":
        # Every other page is headed by the name that the case is cited by.
        for page in range(case.first_page + 1, case.last_page + 1)[:2]:
            names.update(line.strip(" 0123456789") for line in _NAMING_HEAD.findall(heads.get(page) or ""))
    dockets = filter(None, (case.docket, *case.other_dockets))
    named = (term for name in names for term in name_terms(name))
    # PostgreSQL cannot index a very long value.
    return {term[:100] for term in (*named, *map(docket_term, dockets))}


def _writings(case: Case, places: _Places) -> Iterator[Part]:
    """A writing starts in the middle of a page, so that page is also the last of the one before."""
    starts = [(writing.first_page, writing.author) for writing in case.writings]
    if not starts or starts[0][0] > case.first_page:
        starts.insert(0, (case.first_page, None))
    ends = [*(first for first, _ in starts[1:]), case.last_page]
    for (first, author), last in zip(starts, ends, strict=True):
        pages = range(max(first, case.first_page), min(last, case.last_page) + 1)
        for first_page, last_page in _runs(pages, places):
            yield Part(
                name=case.id,
                title=f"{case.title}, {case.reference}",
                first_page=first_page,
                last_page=last_page,
                date=case.decided,
                fields={"kind": case.kind, "author": _ways_to_name(author)},
            )


def _orders(orders: list[Case], places: _Places) -> Iterator[Part]:
    """A part for each day's orders, and for what each Justice wrote about them."""
    pages: dict[tuple[str, str | None], set[int]] = {}
    for case in orders:
        pages.setdefault((case.decided, None), set()).update(range(case.first_page, case.last_page + 1))
        for writing in case.writings:
            written = range(writing.first_page, case.last_page + 1)
            pages.setdefault((case.decided, writing.author), set()).update(written)
    for (decided, author), its_pages in pages.items():
        for first_page, last_page in _runs(sorted(its_pages), places):
            yield Part(
                name=ORDERS,
                title=f"the orders of {decided}" if decided else "the orders",
                first_page=first_page,
                last_page=last_page,
                date=decided,
                fields={"kind": ["TABLE", "order"], "author": _ways_to_name(author)},
            )


def _ways_to_name(author: str | None) -> list[str]:
    """O’Connor, O'Connor, Justice O’Connor."""
    spellings = {author.replace("’", mark).replace("'", mark) for mark in "’'"} if author else ()
    return [title + each for each in spellings for title in ("", "Justice ", "Chief Justice ")]


def _runs(printed: Iterable[int], places: _Places) -> Iterator[tuple[int, int]]:
    """The first and the last page of each unbroken run of the file's pages that have these numbers."""
    held = [places[page] for page in printed if page in places]
    pdf_pages = sorted({pdf_page for first, last in held for pdf_page in range(first, last + 1)})
    return ((run[0], run[-1]) for run in unbroken_runs(pdf_pages))
