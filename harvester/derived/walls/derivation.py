"""Remembers the pages that may be walls. The stage `verify` finds them."""

from extractors.screening.walls import Suspect
from harvester.archive import walls
from harvester.archive.db.catalog import Db
from harvester.archive.derivations import Derivation


class Walls(Derivation):
    name = "walls"

    def write(self, db: Db, document_pk: int, derived: tuple[str, Suspect | None]) -> None:
        walls.note(db, document_pk, *derived)


DERIVATION = Walls()
