"""How much awaits a person or a worker, and the pages that OCR might improve."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import func, select, union_all

from extractors.formats import paged_types
from harvester.archive import derivations
from harvester.archive.db.catalog import AnySelect, Db
from harvester.archive.db.schema import decisions, documents, ledger, pages, tasks
from harvester.archive.records.filters import Filters
from harvester.archive.review import queue

POOR = 0.8


@dataclass(frozen=True, slots=True)
class Backlog:
    # Those of the derivations, by heading.
    flags: Counter[str]
    quarantined: int
    failed: int

    @property
    def total(self) -> int:
        return self.flags.total() + self.quarantined + self.failed


@dataclass(frozen=True, slots=True)
class WeakPage:
    id: str
    title: str | None
    name: str | None
    sha256: str
    number: int
    label: str | None
    method: str
    quality: float | None
    excerpt: str


def measure(db: Db) -> Backlog:
    troubles = queue.counts(db)
    flags = derivations.count_flags(db, Filters())
    return Backlog(flags, troubles.get("quarantined", 0), troubles.get("failed", 0))


def awaiting_worker(db: Db) -> int:
    """Documents that have work left, and that no run has on its list."""
    listed = select(tasks).where(tasks.c.entry_pk == ledger.c.pk, tasks.c.outcome.is_(None)).exists()
    waiting = ledger.c.need.is_not(None) & ledger.c.trouble.is_(None) & ~listed
    return db.scalar(select(func.count()).select_from(ledger).where(waiting)) or 0


def weak_pages(db: Db, limit: int, offset: int = 0) -> list[WeakPage]:
    """Pages with no text for want of OCR, and then the poorest. None has had our OCR, or is to get it."""
    keys = [pk for kind in _weak() for pk in db.scalars(kind.limit(offset + limit))][offset : offset + limit]
    shown = select(pages.c.pk, *documents.c["id", "title", "name", "sha256"]).select_from(
        pages.join(documents)
    )
    shown = shown.add_columns(
        *pages.c["number", "label", "method", "quality"], func.substr(pages.c.text, 1, 300)
    )
    found = {pk: WeakPage(*others) for pk, *others in db.execute(shown.where(pages.c.pk.in_(keys)))}
    return [found[pk] for pk in keys]


def count_weak_pages(db: Db) -> int:
    both = union_all(*(kind.order_by(None) for kind in _weak())).subquery()
    return db.scalar(select(func.count()).select_from(both)) or 0


def _weak() -> tuple[AnySelect, AnySelect]:
    """Two queries, because each can then follow the index of quality."""
    made = decisions.c
    requested = select(made.pk).where(
        made.subject == documents.c.id,
        made.kind == "ocr",
        made.undone_at.is_(None),
        made.value["page"].as_integer() == pages.c.number,
        made.value["sha256"].as_string() == documents.c.sha256,
    )
    readable = select(documents.c.pk).where(
        documents.c.pk == pages.c.document_pk,
        documents.c.mime.in_(paged_types()),
        ~requested.correlate(documents, pages).exists(),
    )
    found = select(pages.c.pk).where(readable.exists())
    unread = found.where(pages.c.quality.is_(None), pages.c.method == "none")
    poor = found.where(pages.c.quality < POOR, pages.c.method != "ocr")
    in_index_order = pages.c["quality", "method", "document_pk", "pk"]
    return unread.order_by(*in_index_order), poor.order_by(*in_index_order)
