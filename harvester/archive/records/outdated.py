"""Records that were last read before format 2, and so lack what only a new reading gives."""

from sqlalchemy import ColumnElement, func, select

from harvester.archive.db.catalog import Db
from harvester.archive.db.schema import documents, versions

# A condition on `documents`. It holds for a member as for its container.
IS_OUTDATED = (documents.c.status == "stored") & (
    select(versions.c.pk)
    .where(versions.c.pk == documents.c.version_pk, versions.c.read_in_format < 2)
    .correlate(documents)
    .exists()
)


def count(db: Db, *conditions: ColumnElement[bool]) -> int:
    """How many of the records that meet these conditions on `documents` await `reprocess`."""
    return db.scalar(select(func.count()).select_from(documents).where(IS_OUTDATED, *conditions)) or 0
