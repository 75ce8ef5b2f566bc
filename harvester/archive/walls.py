"""Finds the one text that stands behind many headlines, and quarantines its earlier copies."""

from dataclasses import asdict

from sqlalchemy import bindparam, delete, insert, select, update

from extractors.screening.walls import WALL_HEADLINES, Suspect
from harvester.archive.db.catalog import Db
from harvester.archive.db.schema import ledger, suspects, tasks, versions
from harvester.archive.recording import quarantine

REASON = "The same text stands behind several links, so it seems to be a consent, login or pay wall."

_FORGET = delete(suspects).where(suspects.c.document_pk == bindparam("document"))
# A wall stays one when it has lifted from all but a link or two.
_KNOWN_WALL = (
    select(versions.c.pk)
    .join(suspects, suspects.c.document_pk == versions.c.document_pk)
    .where(suspects.c.fingerprint == bindparam("text"), versions.c.sha256 == suspects.c.sha256)
    .where(versions.c.reason == REASON)
    .limit(1)
)


def note(db: Db, document_pk: int, sha256: str, suspect: Suspect | None) -> bool:
    """Keep what a page has turned out to be, and say whether it is a wall."""
    was_wall = suspect and db.execute(_KNOWN_WALL, {"text": suspect.fingerprint}).first()
    db.execute(_FORGET, {"document": document_pk})
    if suspect is None:
        return False
    db.execute(insert(suspects), {"document_pk": document_pk, "sha256": sha256, **asdict(suspect)})
    alike = suspects.c.fingerprint == suspect.fingerprint
    headlines = select(suspects.c.headline).where(alike).distinct().limit(WALL_HEADLINES)
    if not was_wall and len(db.execute(headlines).all()) < WALL_HEADLINES:
        return False
    held = (
        select(ledger.c.pk)
        .join(suspects, suspects.c.document_pk == ledger.c.document_pk)
        .join(versions, versions.c.pk == ledger.c.held_pk)
        .where(alike, versions.c.sha256 == suspects.c.sha256, ledger.c.claimed_by.is_(None))
    )
    for entry_pk in db.scalars(held).all():
        quarantine(db, entry_pk, REASON)
        counted = (tasks.c.entry_pk == entry_pk, tasks.c.outcome.is_not(None))
        db.execute(update(tasks).where(*counted).values(outcome="quarantined"))
    return True
