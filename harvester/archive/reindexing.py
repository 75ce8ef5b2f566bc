"""Makes all that search needs from a catalog that has just been migrated."""

from collections.abc import Callable

from harvester.archive import derivations
from harvester.archive.db.catalog import Db
from harvester.archive.records import headings
from harvester.archive.search.indexes import index_of


def reindex(db: Db, report: Callable[[str], None]) -> None:
    headings.write_all(db)
    index_of(db).rebuild(db, report)
    for each in derivations.registry():
        each.reindex(db)
