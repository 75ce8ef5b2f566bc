"""A person's requests for OCR of single pages, and what has come of each."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import ColumnElement, select

from harvester.archive import decisions
from harvester.archive.db import schema
from harvester.archive.db.catalog import AnyRow, Db
from harvester.archive.db.schema import documents, ledger, pages
from harvester.archive.ledger import transitions
from harvester.archive.review.queue import record_row, root_id
from harvester.errors import UsageError

Outcome = Literal["waiting", "read", "no better", "unread", "failed", "superseded"]

_made = schema.decisions.c


@dataclass(frozen=True, slots=True)
class Request:
    # Of its decision.
    pk: int
    id: str
    title: str | None
    name: str | None
    number: int
    label: str | None
    quality: float | None
    outcome: Outcome
    problem: str | None


def add(db: Db, record_id: str, numbers: Iterable[int]) -> list[int]:
    """Gives the numbers of the decisions. A page that is waiting already keeps the one that it has."""
    record = record_row(db, record_id)
    mime = (record.mime or "") if record else ""
    if record is None or record.status != "stored" or not mime.startswith(("application/pdf", "image/")):
        raise UsageError(f"{record_id} is not a stored PDF or image, so it has no pages for OCR.")
    earlier = _requests(db, _made.subject == record_id)
    waiting = {each.number: each.pk for each in earlier if each.outcome == "waiting"}
    made = []
    for number in numbers:
        if not 1 <= number <= record.page_count:
            raise UsageError(f"{record_id} has pages 1 to {record.page_count}, and no page {number}.")
        value = {"sha256": record.sha256, "page": number, "entry": record.entry_pk}
        made.append(
            waiting.get(number) or decisions.add(db, "ocr", record_id, value, root_id(db, record.entry_pk))
        )
    if not set(made) <= set(waiting.values()):
        transitions.make(db, transitions.REQUEST_REREAD, record.entry_pk)
    return made


def latest(db: Db, limit: int, offset: int = 0) -> list[Request]:
    return _requests(db, limit=limit, offset=offset)


def of_page(db: Db, record_id: str, number: int) -> Request | None:
    found = _requests(db, _made.subject == record_id, _made.value["page"].as_integer() == number, limit=1)
    return found[0] if found and found[0].outcome != "superseded" else None


def _requests(
    db: Db, *where: ColumnElement[bool], limit: int | None = None, offset: int = 0
) -> list[Request]:
    """The standing ones, latest first."""
    its_page = (pages.c.document_pk == documents.c.pk) & (pages.c.number == _made.value["page"].as_integer())
    found = (
        select(_made.pk, _made.value, ledger.c.need, *documents.c["id", "title", "name", "sha256"])
        .add_columns(*pages.c["label", "method", "quality"])
        .join_from(schema.decisions, documents, documents.c.id == _made.subject)
        .join(ledger, ledger.c.pk == _made.value["entry"].as_integer())
        .outerjoin(pages, its_page)
        .where(_made.kind == "ocr", _made.undone_at.is_(None), documents.c.status != "withdrawn", *where)
    )
    return [
        Request(
            *(row.pk, row.id, row.title, row.name, row.value["page"], row.label, row.quality),
            outcome=_outcome(row),
            problem=row.value.get("problem"),
        )
        for row in db.execute(found.order_by(_made.pk.desc()).limit(limit).offset(offset))
    ]


def _outcome(row: AnyRow) -> Outcome:
    if row.sha256 != row.value["sha256"] or row.method is None:
        return "superseded"
    # The job that meets a request gives it a `problem`, which is None if there was none.
    if "problem" not in row.value and row.need == "reread":
        return "waiting"
    if row.method == "ocr":
        return "read"
    if row.value.get("problem"):
        return "failed"
    return "unread" if row.method == "none" else "no better"
