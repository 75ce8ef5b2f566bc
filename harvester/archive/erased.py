"""The originals of erased documents. Records share originals, so one goes only if no other record has it."""

from collections.abc import Collection, Iterable

from sqlalchemy import bindparam, delete, insert, select, union, update

from harvester.archive.db.catalog import Db, batches
from harvester.archive.db.schema import damage, erased_originals, removals, version_members, versions
from harvester.archive.originals.store import Store

_NOTED = select(erased_originals.c.sha256).filter_by(sha256=bindparam("sha256"))


def is_erased(db: Db, document_pk: int) -> bool:
    return bool(db.scalar(select(removals.c.is_erased).where(removals.c.document_pk == document_pk)))


def note(db: Db, hashes: Iterable[str]) -> None:
    """The next `sweep` deletes these. The note outlives a crash in between."""
    for some in batches(hashes):
        db.execute(delete(erased_originals).where(erased_originals.c.sha256.in_(some)))
        db.execute(insert(erased_originals), [{"sha256": each, "is_swept": False} for each in some])


def sweep(db: Db, store: Store) -> None:
    """Call it in a write, so that no job records one of these originals meanwhile."""
    due = set(db.scalars(select(erased_originals.c.sha256).where(~erased_originals.c.is_swept)))
    for some in batches(due - still_named(db, due)):
        for sha256 in some:
            store.delete(sha256)
        db.execute(delete(damage).where(damage.c.sha256.in_(some)))
    db.execute(update(erased_originals).where(~erased_originals.c.is_swept).values(is_swept=True))


def still_named(db: Db, hashes: Iterable[str]) -> set[str]:
    """Those that some version has, as its own file or as a member."""
    found: set[str] = set()
    for some in batches(hashes):
        tables = (versions, version_members)
        found.update(db.scalars(union(*(select(it.c.sha256).where(it.c.sha256.in_(some)) for it in tables))))
    return found


def took_any(db: Db, store: Store, hashes: Collection[str]) -> bool:
    """Whether a sweep has deleted one of these originals, which a job has stored and not yet recorded."""
    return any(db.scalar(_NOTED, {"sha256": each}) and not store.has(each) for each in hashes)
