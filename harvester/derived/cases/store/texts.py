"""The texts that a decision has had. Only the one in use is searched."""

from dataclasses import dataclass

from sqlalchemy import select, update

from extractors.usreports.model import Case, Stage
from harvester.archive.db.catalog import Db
from harvester.archive.db.schema import documents
from harvester.archive.records import contents
from harvester.derived.cases.edition import Edition, Print
from harvester.derived.cases.stages import Term
from harvester.derived.cases.store.tables import HELD, case_pages, case_prints, is_id_in

_BEST_FIRST = ("bound", "print", "slip")


@dataclass(frozen=True, slots=True)
class Text:
    stage: Stage
    document_id: str


def standing_id(db: Db, case_id: str) -> str:
    """A slip's id leads to the case that has taken its place."""
    found = select(case_prints.c.case_id).select_from(HELD).where(case_prints.c.slip_id == case_id)
    return db.scalar(found.limit(1)) or case_id


def successors(db: Db, *, term: int | None = None, volume: int | None = None) -> dict[str, str]:
    """By a slip's id, the case that has taken its place: for a Term's slips, or a volume's cases."""
    columns = case_prints.c
    chosen = columns.volume == term if term else is_id_in(volume, columns.case_id)
    found = select(columns.slip_id, columns.case_id).select_from(HELD)
    rows = db.execute(found.where(chosen, columns.slip_id != columns.case_id))
    return {row.slip_id: row.case_id for row in rows}


def others(db: Db, case: Case, document_pk: int) -> list[Text]:
    """The case's texts besides that in `document_pk`, the best first."""
    columns = case_prints.c
    has_page = select(case_pages).filter_by(document_pk=columns.document_pk, page=case.first_page).exists()
    holds_it = (columns.case_id == case.id) | (
        columns.case_id.is_(None) & (columns.volume == case.volume) & has_page
    )
    found = select(columns.stage, documents.c.id).select_from(HELD)
    rows = db.execute(found.where(holds_it, documents.c.pk != document_pk).order_by(documents.c.pk.desc()))
    return sorted((Text(*row) for row in rows), key=lambda text: _BEST_FIRST.index(text.stage))


def note_use(db: Db, edition: Edition, holders: dict[str, int]) -> None:
    """Record whose text each file is, and search only the pages in use. `holders` has keys by MD5."""
    prints = {each.md5: each for each in edition.all_prints}
    noted = case_prints.c["document_pk", "slip_id", "case_id", "superseded"]
    rows = db.execute(
        select(*noted, documents.c.md5).select_from(HELD).where(case_prints.c.volume == edition.number)
    )
    for row in rows.all():
        its_print = prints[row.md5]
        in_use = edition.pages_in_use(its_print) if holders[row.md5] == row.document_pk else set()
        slip_id, case_id = _ids(edition, its_print)
        superseded = _superseded(db, row.document_pk, its_print, in_use)
        if (slip_id, case_id, superseded) != (row.slip_id, row.case_id, row.superseded or []):
            changes = {"slip_id": slip_id, "case_id": case_id, "superseded": superseded}
            db.execute(update(case_prints).filter_by(document_pk=row.document_pk).values(changes))
        if superseded != (row.superseded or []):
            contents.set_repeated_pages(db, row.document_pk, set(superseded))


def _ids(edition: Edition, its_print: Print) -> tuple[str | None, str | None]:
    if isinstance(edition, Term):
        slip_id = edition.ids[its_print.md5]
        return slip_id, edition.successors.get(slip_id, slip_id)
    return None, its_print.cases[0].id if its_print.edition == "case" else None


def _superseded(db: Db, document_pk: int, its_print: Print, in_use: set[int]) -> list[int]:
    """PDF pages. The cover and tables of a print go when the last of its numbered pages does."""
    if in_use == its_print.sections.keys():
        return []
    found = select(*case_pages.c["pdf_page", "page"]).filter_by(document_pk=document_pk)
    rows = db.execute(found.order_by(case_pages.c.pdf_page))
    return [pdf_page for pdf_page, page in rows if not in_use or (page and page not in in_use)]
