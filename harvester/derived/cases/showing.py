"""A case as `harvester show` prints it."""

from collections.abc import Sequence

from harvester.archive.db.catalog import Db
from harvester.archive.derivations import Shown
from harvester.archive.records.filters import Filters
from harvester.derived.cases.corrections import FIELDS, typed_form
from harvester.derived.cases.store import citations, splits, texts
from harvester.derived.cases.store.lookup import HeldCase
from harvester.errors import UsageError


def shown(db: Db, held: HeldCase, pages: Sequence[int] | None) -> Shown:
    """`pages` are printed numbers, or the PDF pages of a slip."""
    case = held.case
    text = _text(db, held, pages)
    history = texts.others(db, case, held.document_pk)
    cited_by = citations.cited_by(db, case, Filters())
    fields = {"case_id": case.id, "citation": case.citation, "document": held.document_id} | typed_form(case)
    fields["stage"] = case.stage

    as_json = fields | {name: getattr(case, name) for name in FIELDS}
    if case.is_slip:
        as_json |= {"first_page": None, "last_page": None}
    as_json["history"] = [{"stage": each.stage, "document": each.document_id} for each in history]
    as_json |= {"cited_by": [each.id for each in cited_by], "text": text}

    fields["history"] = "; ".join(f"{each.document_id} ({each.stage})" for each in history)
    rows: list[tuple[str, ...]] = [
        (each.id, each.title, each.citation, "" if each.is_slip else str(each.page)) for each in cited_by
    ]
    return Shown(fields, {"Cited by": (["Id", "Case", "Citation", "At page"], rows)}, text, as_json)


def _text(db: Db, held: HeldCase, pages: Sequence[int] | None) -> str:
    case = held.case
    if pages and not case.first_page <= pages[0] <= pages[-1] <= case.last_page:
        raise UsageError(f"{case.id} has pages {case.first_page} to {case.last_page}.")
    leaves = splits.leaves(db, held.document_pk, (case.first_page, case.last_page))
    chosen = (leaf for leaf in leaves if not pages or leaf.number in pages)
    return "\n\n".join(part for leaf in chosen for part in (leaf.head, leaf.body, leaf.notes) if part)
