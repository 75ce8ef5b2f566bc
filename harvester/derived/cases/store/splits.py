"""Keeps what splitting found, and brings the table of cases into line with it and with the corrections."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import delete, insert, select

from extractors.usreports.model import Case, Leaf, Volume, as_dict, by_printed_page
from extractors.usreports.names import name_words
from harvester.archive import decisions
from harvester.archive.db.catalog import Db, batches
from harvester.archive.db.schema import decisions as decisions_table
from harvester.archive.db.schema import documents
from harvester.archive.records.filters import Filters
from harvester.derived.cases.edition import Correction, Edition, Print, volume_of
from harvester.derived.cases.store.tables import case_pages, case_prints, case_terms, cases
from harvester.errors import UsageError

DECISION_KIND = "case"
_KEPT_WHOLE = "keep-whole"

_HELD = case_prints.join(
    documents, (documents.c.pk == case_prints.c.document_pk) & (documents.c.status == "stored")
)
_ADD_CASES = insert(cases).returning(cases.c.pk, cases.c.id)


def keep(db: Db, document_pk: int, found: Volume | str) -> None:
    """Replace what is known of one document's cases. A string says why it could not be split."""
    before = db.scalar(select(case_prints.c.volume).where(case_prints.c.document_pk == document_pk))
    for table in (case_prints, case_pages):
        db.execute(delete(table).where(table.c.document_pk == document_pk))
    volumes = {before}
    if isinstance(found, str):
        db.execute(insert(case_prints), {"document_pk": document_pk, "problem": found})
    else:
        findings = Print.of(found, "", "").to_dict()
        db.execute(
            insert(case_prints), {"document_pk": document_pk, "volume": found.number, "findings": findings}
        )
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


def volumes(db: Db, filters: Filters) -> list[int]:
    """The volumes of which some document passes the filters."""
    found = select(case_prints.c.volume).select_from(_HELD).where(filters.on_documents())
    return sorted(filter(None, set(db.scalars(found))))


def problems(db: Db, filters: Filters) -> list[tuple[str, str]]:
    """The id of each document that could not be split, and the reason; unless a person has accepted that."""
    # Without the list, or with ORDER BY, SQLite would walk through every document.
    unsplit = select(case_prints.c.document_pk).where(case_prints.c.problem != "").correlate(None)
    found = select(documents.c.id, case_prints.c.problem).select_from(_HELD)
    made = decisions_table.c
    accepted = select(made.pk).where(
        made.subject == documents.c.id,
        made.kind == _KEPT_WHOLE,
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
    return decisions.add(db, _KEPT_WHOLE, record_id, {"sha256": sha256})


def edition(db: Db, volume: int) -> Edition | None:
    found = select(case_prints.c.findings, *documents.c["url", "md5"]).select_from(_HELD)
    rows = db.execute(found.where(case_prints.c.volume == volume).order_by(*documents.c["fetched_at", "pk"]))
    prints = [Print.from_dict(row.findings | {"url": row.url or "", "md5": row.md5}) for row in rows]
    return Edition(prints, _corrections(db, volume)) if prints else None


def holders(db: Db, volume: int) -> dict[str, tuple[int, str]]:
    """The key and SHA-256 of the document of each of the volume's prints, by its MD5."""
    found = (
        select(*documents.c["md5", "pk", "sha256"]).select_from(_HELD).where(case_prints.c.volume == volume)
    )
    return {
        md5: (pk, sha256) for md5, pk, sha256 in db.execute(found.order_by(*documents.c["fetched_at", "pk"]))
    }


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
    for volume in filter(None, {volume_of(each.case_id) for each in corrections}):
        refresh(db, volume)
    return made


def refresh(db: Db, volume: int) -> None:
    """Write the rows that differ from the volume as it now stands."""
    current, wanted = edition(db, volume), {}
    if current:
        documents_by_md5 = holders(db, volume)
        wanted = {
            id_: _row(case, documents_by_md5[current.source(case).md5][0])
            for id_, case in current.cases.items()
        }
    stale = []
    for old in db.execute(
        select(*cases.c["pk", "id", "document_pk", "details"]).where(cases.c.volume == volume)
    ):
        new = wanted.get(old.id)
        if new and (new["document_pk"], new["details"]) == (old.document_pk, old.details):
            del wanted[old.id]
        else:
            stale.append(old.pk)
    for pks in batches(stale):
        db.execute(delete(cases).where(cases.c.pk.in_(pks)))
    if current and wanted:
        added = db.execute(_ADD_CASES, list(wanted.values())).all()
        terms = [{"term": term, "case_pk": pk} for pk, id_ in added for term in _terms(current.cases[id_])]
        if terms:
            db.execute(insert(case_terms), terms)


def docket_term(docket: str) -> str:
    return f"no. {docket}"


def _terms(case: Case) -> set[str]:
    names = {case.caption, case.short_name, *case.names}
    dockets = filter(None, (case.docket, *case.other_dockets))
    # PostgreSQL cannot index a very long value.
    return {term[:100] for term in (*name_words(" ".join(names)), *map(docket_term, dockets))}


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
    found = select(decisions_table).where(
        made.subject.between(f"{volume}.", f"{volume}/"), made.kind == DECISION_KIND
    )
    return [
        Correction(case_id=row.subject, serial=row.pk, undone=bool(row.undone_at), **row.value)
        for row in db.execute(found.order_by(made.pk))
    ]
