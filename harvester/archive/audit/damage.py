"""Originals that an audit found damaged or missing, and the ways in which a crawl can get each back."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from sqlalchemy import and_, delete, insert, or_, select, union

from harvester.archive.db.catalog import Db, batches
from harvester.archive.db.schema import damage, documents, ledger, version_members, versions
from harvester.archive.ledger import transitions

_LOST = select(damage.c.sha256)
_IS_LOST = versions.c.sha256.in_(_LOST)
_OF_ENTRY = versions.c.entry_pk == ledger.c.pk
_held = versions.alias("held")

# Each of these is a condition on a version and its ledger entry.
_TO_FETCH = and_(_IS_LOST, versions.c.pk == ledger.c.held_pk)
_TO_UNPACK = and_(
    ~_IS_LOST,
    versions.c.pk.in_(select(version_members.c.version_pk).where(version_members.c.sha256.in_(_LOST))),
)
# An old version is gone from its source, unless the newer one came from another address.
_TO_SEEK = and_(
    _IS_LOST,
    select(_held).where(_held.c.pk == ledger.c.held_pk, _held.c.url != versions.c.url).exists(),
)
# An ordinary fetch stores a quarantined file again.
_TO_RETRY = and_(
    _IS_LOST,
    versions.c.pk == ledger.c.troubled_pk,
    ledger.c.held_pk.is_(None),
    ledger.c.trouble == "quarantined",
)
_TO_REPAIR = and_(or_(_TO_FETCH, _TO_UNPACK, _TO_SEEK), ledger.c.trouble.is_distinct_from("withdrawn"))


@dataclass(frozen=True, slots=True)
class Original:
    sha256: str
    name: str
    url: str


@dataclass(frozen=True, slots=True)
class Plan:
    """What there is to do for one ledger entry."""

    # The version that it holds, if that is lost.
    fetch: list[Original] = field(default_factory=list)
    # Lost old versions that came from another address.
    seek: list[Original] = field(default_factory=list)
    # Intact versions with lost members.
    unpack: list[Original] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.fetch or self.seek or self.unpack)


def mark(db: Db, lost: Iterable[str]) -> None:
    """Replace the marks, and queue each entry that can do something about them."""
    db.execute(delete(damage))
    for some in batches(lost):
        db.execute(insert(damage), [{"sha256": sha256} for sha256 in some])
    transitions.make_where(db, transitions.CANCEL_REPAIR, ledger.c.need == "repair")
    is_free = or_(ledger.c.need.is_(None), ledger.c.need == "refresh")
    for move, condition in ((transitions.QUEUE_REPAIR, _TO_REPAIR), (transitions.QUEUE_REFETCH, _TO_RETRY)):
        entries = select(ledger.c.pk).join(versions, _OF_ENTRY).where(condition, is_free)
        for pks in batches(db.scalars(entries.distinct()).all()):
            transitions.make_where(db, move, ledger.c.pk.in_(pks))


def records_with(db: Db, originals: Iterable[str]) -> dict[str, list[str]]:
    """For each original, the ids of the records that have it, or had it in an older version."""
    wanted = set(originals)
    found: dict[str, list[str]] = defaultdict(list)
    if wanted:
        top_level = select(versions.c.sha256, documents.c.id).join(documents)
        everything = db.execute(union(top_level, select(*version_members.c["sha256", "id"])))
        for sha256, record_id in sorted(row for row in everything if row[0] in wanted):
            found[sha256].append(record_id)
    return found


def within_reach(db: Db) -> set[str]:
    """The marked originals that a crawl will try to get back."""
    helpful = select(versions).join(ledger, _OF_ENTRY).where(or_(_TO_REPAIR, _TO_RETRY)).subquery()
    members = select(version_members.c.sha256).join(helpful, helpful.c.pk == version_members.c.version_pk)
    either = or_(damage.c.sha256.in_(select(helpful.c.sha256)), damage.c.sha256.in_(members))
    return set(db.scalars(_LOST.where(either)))


def plan(db: Db, entry_pk: int) -> Plan:
    if db.scalar(_LOST.limit(1)) is None:
        return Plan()
    # The document's key leads to its versions by an index.
    its = select(*versions.c["sha256", "name", "url"]).where(
        ledger.c.pk == entry_pk, versions.c.document_pk == ledger.c.document_pk, _OF_ENTRY
    )
    return Plan(
        *([Original(*row) for row in db.execute(its.where(way))] for way in (_TO_FETCH, _TO_SEEK, _TO_UNPACK))
    )


def marked(db: Db, among: Iterable[str]) -> set[str]:
    return {
        sha256 for some in batches(among) for sha256 in db.scalars(_LOST.where(damage.c.sha256.in_(some)))
    }


def forget(db: Db, restored: Iterable[str]) -> None:
    for some in batches(restored):
        db.execute(delete(damage).where(damage.c.sha256.in_(some)))
