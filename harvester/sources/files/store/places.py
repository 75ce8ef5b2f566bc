"""Where each local file was last seen, and what it held."""

from dataclasses import dataclass

from sqlalchemy import func, or_, select, update

from harvester.archive.db.catalog import Db
from harvester.archive.db.schema import documents, ledger, removals, versions


@dataclass(frozen=True, slots=True)
class Place:
    document_pk: int
    id: str
    url: str
    # None if it could never be read.
    sha256: str | None
    size: int | None

    @property
    def key(self) -> str:
        return self.id.partition("/")[2]


def of_source(db: Db, source: str) -> list[Place]:
    """Withdrawn and erased documents too, so that a move does not bring one back."""
    last_read = versions.c.pk == func.coalesce(ledger.c.troubled_pk, ledger.c.held_pk)
    sha256, size = (func.coalesce(versions.c[it], removals.c[it]) for it in ("sha256", "size"))
    found = select(documents.c.pk, documents.c.id, ledger.c.url, sha256, size)
    joined = documents.join(ledger).outerjoin(versions, last_read)
    joined = joined.outerjoin(removals, removals.c.document_pk == documents.c.pk)
    chosen = found.select_from(joined).where(documents.c.source == source).order_by(documents.c.pk)
    return [Place(*row) for row in db.execute(chosen)]


def move(db: Db, document_pk: int, url: str) -> None:
    """Each version keeps the address that it came from."""
    db.execute(update(ledger).where(ledger.c.document_pk == document_pk).values(url=url))
    in_family = or_(documents.c.pk == document_pk, documents.c.root_pk == document_pk)
    db.execute(update(documents).where(in_family, documents.c.url.is_not(None)).values(url=url))
