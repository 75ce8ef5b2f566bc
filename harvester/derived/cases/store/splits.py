"""Keeps what splitting found, and brings the table of cases into line with it and with the corrections."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import ColumnElement, delete, insert, select

from extractors.usreports.model import Case, Leaf, Volume, as_dict, by_printed_page, is_term, stage_of
from harvester.archive import decisions
from harvester.archive.db.catalog import Db, batches
from harvester.archive.db.schema import decisions as decisions_table
from harvester.archive.db.schema import documents
from harvester.archive.records.filters import Filters
from harvester.derived.cases.edition import Correction, Edition, Print, volume_of
from harvester.derived.cases.stages import Term, passed_on
from harvester.derived.cases.store import citations, indexing, texts
from harvester.derived.cases.store.tables import HELD, case_pages, case_prints, cases, is_id_in
from harvester.errors import UsageError

DECISION_KIND = "case"
KEPT_WHOLE = "keep-whole"
_BLANK_CORRECTION = {"action": "change", "values": {}}

_ADD_CASES = insert(cases).returning(cases.c.pk, cases.c.id)


def keep(db: Db, document_pk: int, found: Volume | str | None) -> None:
    """Replace what is known of one document's cases. A string says why it could not be split."""
    before = db.scalar(select(case_prints.c.volume).where(case_prints.c.document_pk == document_pk))
    for table in (case_prints, case_pages, cases):
        db.execute(delete(table).where(table.c.document_pk == document_pk))
    indexing.write_parts(db, document_pk, [])
    volumes = {before}
    if isinstance(found, str):
        db.execute(insert(case_prints), {"document_pk": document_pk, "problem": found})
    elif found:
        row = {"volume": found.number, "findings": Print.of(found, "", "").to_dict()}
        db.execute(insert(case_prints), row | {"document_pk": document_pk, "stage": stage_of(found.edition)})
        page_of = {leaf.pdf_page: page for page, run in by_printed_page(found.leaves).items() for leaf in run}
        rows = [
            {"pdf_page": leaf.pdf_page, "page": page_of.get(leaf.pdf_page), "leaf": as_dict(leaf)}
            for leaf in found.leaves
        ]
        db.execute(insert(case_pages).values(document_pk=document_pk), rows)
        volumes.add(found.number)
    for volume in filter(None, volumes):
        refresh(db, volume)


def withdraw(db: Db, document_pk: int) -> None:
    """Call it when a document is no longer stored. What it superseded comes back."""
    if volume := db.scalar(select(case_prints.c.volume).where(case_prints.c.document_pk == document_pk)):
        refresh(db, volume)


def forget_corrections(db: Db, document_pk: int) -> None:
    """Corrections quote their volume, so they are erased with its last print."""
    volume = db.scalar(select(case_prints.c.volume).where(case_prints.c.document_pk == document_pk))
    others = select(case_prints).where(
        case_prints.c.volume == volume, case_prints.c.document_pk != document_pk
    )
    if volume and not db.scalar(select(others.exists())):
        decisions.blank(db, [each.serial for each in _corrections(db, volume)], _BLANK_CORRECTION)


def volumes(db: Db, filters: Filters) -> list[int]:
    """The volumes, and Terms of slips, of which some document passes the filters."""
    found = select(case_prints.c.volume).select_from(HELD).where(filters.on_documents())
    return sorted(filter(None, set(db.scalars(found))))


def problems(db: Db, filters: Filters) -> list[tuple[str, str]]:
    """The id of each document that could not be split, and the reason; unless a person has accepted that."""
    # Without the list, or with ORDER BY, SQLite would walk through every document.
    unsplit = select(case_prints.c.document_pk).where(case_prints.c.problem != "").correlate(None)
    found = select(documents.c.id, case_prints.c.problem).select_from(HELD)
    made = decisions_table.c
    accepted = select(made.pk).where(
        made.subject == documents.c.id,
        made.kind == KEPT_WHOLE,
        made.undone_at.is_(None),
        made.value["sha256"].as_string() == documents.c.sha256,
    )
    found = found.where(documents.c.pk.in_(unsplit), ~accepted.exists(), filters.on_documents())
    return sorted((id_, why) for id_, why in db.execute(found))


def keep_whole(db: Db, record_id: str) -> int:
    """Accept that this version of a document has no cases. Returns the number of the decision."""
    if record_id not in dict(problems(db, Filters())):
        raise UsageError(f"{record_id} does not await review as a volume that could not be split.")
    sha256 = db.scalar(select(documents.c.sha256).where(documents.c.id == record_id))
    return decisions.add(db, KEPT_WHOLE, record_id, {"sha256": sha256})


def edition(db: Db, volume: int) -> Edition | None:
    found = select(case_prints.c.findings, *documents.c["url", "md5"]).select_from(HELD)
    rows = db.execute(found.where(case_prints.c.volume == volume).order_by(*_oldest_first(volume)))
    prints = [Print.from_dict(row.findings | {"url": row.url or "", "md5": row.md5}) for row in rows]
    if not prints:
        return None
    own = _corrections(db, volume)
    if is_term(volume):
        return Term(prints, own, texts.successors(db, term=volume))
    successors = texts.successors(db, volume=volume)
    of_slips = (each for term in _volumes_of(successors) for each in _corrections(db, term))
    return Edition(
        prints, sorted([*own, *passed_on(of_slips, successors, volume)], key=lambda each: each.serial)
    )


def holders(db: Db, volume: int) -> dict[str, tuple[int, str]]:
    """The key and SHA-256 of the document of each of the volume's prints, by its MD5."""
    found = (
        select(*documents.c["md5", "pk", "sha256"]).select_from(HELD).where(case_prints.c.volume == volume)
    )
    return {md5: (pk, sha256) for md5, pk, sha256 in db.execute(found.order_by(*_oldest_first(volume)))}


def leaves(db: Db, document_pk: int, pages: tuple[int, int] | None = None) -> list[Leaf]:
    """All of a print's pages, or those from one printed number to another."""
    found = select(case_pages.c.leaf).where(case_pages.c.document_pk == document_pk)
    found = found.where(case_pages.c.page.between(*pages)) if pages else found
    return [Leaf(**leaf) for leaf in db.scalars(found.order_by(case_pages.c.pdf_page))]


def record(db: Db, corrections: Sequence[Correction]) -> list[int]:
    """Returns the numbers of the decisions."""
    made = [
        decisions.add(
            db,
            DECISION_KIND,
            each.case_id,
            {"action": each.action, "values": each.values, "sheet": each.sheet},
        )
        for each in corrections
    ]
    for volume in _volumes_of(each.case_id for each in corrections):
        refresh(db, volume)
    return made


def refresh(db: Db, volume: int) -> None:
    """Bring a volume or a Term up to date, and whatever holds another stage of its decisions."""
    if is_term(volume):
        _refresh_term(db, volume)
        return
    current = edition(db, volume)
    _write(db, volume, current)
    days = {case.decided for case in (*current.found.values(), *current.cases.values())} if current else set()
    terms = _volumes_of(texts.successors(db, volume=volume))
    for term in terms | {each for each in _deciding_on(db, days) if is_term(each)}:
        _refresh_term(db, term)


def _refresh_term(db: Db, year: int) -> None:
    heirs = select(case_prints.c.case_id).where(case_prints.c.volume == year, case_prints.c.case_id != "")
    before = db.scalars(heirs).all()
    term = edition(db, year)
    if isinstance(term, Term):
        days = {case.decided for case in (*term.found.values(), *term.cases.values())}
        candidates = _volumes_of(term.successors.values()) | _deciding_on(db, days)
        paged = (edition(db, each) for each in sorted(candidates) if not is_term(each))
        term.successors = term.find_successors(filter(None, paged))
    _write(db, year, term)
    # Their cases may have gained the corrections of a slip, or lost them.
    if _corrections(db, year):
        for volume in _volumes_of([*before, *db.scalars(heirs)]) - {year}:
            _write(db, volume, edition(db, volume))


def _deciding_on(db: Db, days: set[str]) -> set[int]:
    """The volumes and Terms that have a case of one of these days."""
    found = select(cases.c.volume).distinct()
    return {each for some in batches(days) for each in db.scalars(found.where(cases.c.decided.in_(some)))}


def _volumes_of(case_ids: Iterable[str]) -> set[int]:
    return set(filter(None, map(volume_of, case_ids)))


def _oldest_first(volume: int) -> list[ColumnElement[Any]]:
    """A slip that is fetched again keeps its place, and so its id."""
    return [documents.c.pk] if is_term(volume) else [documents.c.fetched_at, documents.c.pk]


def _write(db: Db, volume: int, current: Edition | None) -> None:
    """Write the rows that differ from the volume as it now stands."""
    wanted = {}
    if current:
        pks = {md5: pk for md5, (pk, _) in holders(db, volume).items()}
        wanted = {id_: _row(case, pks[current.source(case).md5]) for id_, case in current.standing.items()}
        texts.note_use(db, current, pks)
    stale = []
    for old in db.execute(
        select(*cases.c["pk", "id", "document_pk", "details"]).where(cases.c.volume == volume)
    ):
        new = wanted.get(old.id)
        if new and (new["document_pk"], new["details"]) == (old.document_pk, old.details):
            del wanted[old.id]
        else:
            stale.append(old.pk)
    for some in batches(stale):
        db.execute(delete(cases).where(cases.c.pk.in_(some)))
    if current:
        added = db.execute(_ADD_CASES, list(wanted.values())).all() if wanted else []
        for md5, document_pk in pks.items():
            own = {id_: case for id_, case in current.standing.items() if current.source(case).md5 == md5}
            indexing.add_terms(db, document_pk, {pk: own[id_] for pk, id_ in added if id_ in own})
            citations.add(db, document_pk, own.values(), {id_: pk for pk, id_ in added if id_ in own})
            indexing.write_parts(db, document_pk, own.values())


def _row(case: Case, document_pk: int) -> dict[str, Any]:
    return {
        "id": case.id,
        "document_pk": document_pk,
        "volume": case.volume,
        "first_page": case.first_page,
        "last_page": case.last_page,
        "is_order": case.kind == "TABLE",
        "decided": case.decided or None,
        "flagged": bool(case.flags),
        "details": case.to_dict(),
    }


def _corrections(db: Db, volume: int) -> list[Correction]:
    made = decisions_table.c
    found = select(decisions_table).where(is_id_in(volume, made.subject), made.kind == DECISION_KIND)
    return [
        Correction(case_id=row.subject, serial=row.pk, undone=bool(row.undone_at), **row.value)
        for row in db.execute(found.order_by(made.pk))
    ]
