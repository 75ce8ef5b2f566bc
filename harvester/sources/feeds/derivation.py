"""Remembers the pages that may be walls. The source finds them, before they are recorded."""

from extractors.feeds.walls import Suspect
from harvester.archive.db.catalog import Db
from harvester.archive.derivations import Derivation
from harvester.sources.feeds.store import walls


class Walls(Derivation):
    name = "walls"
    sources = ("feeds",)

    def write(self, db: Db, document_pk: int, derived: tuple[str, Suspect | None]) -> None:
        walls.note(db, document_pk, *derived)


DERIVATION = Walls()
