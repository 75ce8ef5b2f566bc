"""What came, was revised, or went from its source, and when."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from sqlalchemy import ColumnElement, case, delete, func, insert, literal, null, select, union_all

from harvester.archive.db.catalog import Db
from harvester.archive.db.schema import capture_order, damage, documents, gone, versions
from harvester.archive.records.filters import Filters
from harvester.clock import timestamp

Kind = Literal["new", "revised", "gone"]


@dataclass(frozen=True, slots=True)
class Change:
    id: str
    change: Kind
    # When this archive learnt of it.
    at: str
    # The version that came.
    version: int | None
    title: str | None


def latest(
    db: Db, filters: Filters, kind: str | None = None, limit: int | None = None, offset: int = 0
) -> Iterator[Change]:
    """Newest first, of the top-level documents that pass the filters or have a member that does."""
    # Web archives give captures out of order, and the same bytes many times.
    earlier = func.lag(versions.c.fingerprint).over(
        partition_by=versions.c.document_pk, order_by=(capture_order, versions.c.number)
    )
    good = select(*versions.c["document_pk", "fingerprint", "fetched_at", "number"], earlier.label("earlier"))
    each = good.where(versions.c.number.is_not(None)).subquery().c
    arrivals = select(
        each.document_pk,
        case((each.earlier.is_(None), "new"), else_="revised").label("change"),
        each.fetched_at.label("at"),
        each.number.label("version"),
    ).where(each.earlier.is_distinct_from(each.fingerprint))
    event = union_all(arrivals, select(gone.c.document_pk, literal("gone"), gone.c.at, null())).subquery().c

    root = documents.alias()
    chosen = select(root.c.id, event.change, event.at, event.version, root.c.title)
    chosen = chosen.where(root.c.pk == event.document_pk, root.c.version.is_not(None))
    if (others := replace(filters, added_since=None)) != Filters():
        holders = select(func.coalesce(documents.c.root_pk, documents.c.pk)).where(others.on_documents())
        chosen = chosen.where(root.c.pk.in_(holders))
    if filters.added_since:
        chosen = chosen.where(event.at >= filters.added_since)
    if kind:
        chosen = chosen.where(event.change == kind)
    # Within one second, what is gone went last.
    in_order = chosen.order_by(event.at.desc(), root.c.id, event.version.desc().nulls_first())
    for row in db.execute(in_order.limit(limit).offset(offset), execution_options={"yield_per": 500}):
        yield Change(*row)


def gone_since(db: Db, record_id: str) -> str | None:
    at: str | None = db.scalar(select(gone.c.at).join(documents).where(documents.c.id == record_id))
    return at


def is_gone_and_kept() -> ColumnElement[bool]:
    """For a row of `documents`: its source no longer has it, and the archive has a good copy."""
    is_lost = select(damage).where(damage.c.sha256 == documents.c.sha256).exists()
    is_gone = documents.c.pk.in_(select(gone.c.document_pk))
    return is_gone & (documents.c.status == "stored") & ~is_lost


def count_gone_and_kept(db: Db, filters: Filters) -> int:
    found = select(func.count()).select_from(documents).where(is_gone_and_kept(), filters.on_documents())
    return db.scalar(found) or 0


def note_gone(db: Db, document_pk: int) -> None:
    """The first time counts."""
    if db.scalar(select(gone.c.at).where(gone.c.document_pk == document_pk)) is None:
        db.execute(insert(gone).values(document_pk=document_pk, at=timestamp()))


def note_present(db: Db, document_pk: int) -> None:
    db.execute(delete(gone).where(gone.c.document_pk == document_pk))
