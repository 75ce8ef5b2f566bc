"""The seam between the archive and a database's full-text search."""

from collections.abc import Sequence
from typing import Protocol

from sqlalchemy import ColumnElement

from harvester.archive.db.catalog import Db
from harvester.archive.search.query import Query

# Around each match in a snippet. They are non-characters, which cleaned text does not hold.
MARK_START = "\ufdd0"
MARK_END = "\ufdd1"

# A word that is on every page would take long to rank, so only this many of the newest hits are.
RANKED_HITS = 5000


class TextIndex(Protocol):
    """Indexes `search_text` (or else `text`) and `search_extra` of the table `pages`."""

    def add(self, db: Db, document_pks: Sequence[int]) -> None:
        """Call it after inserting these documents' pages."""

    def remove(self, db: Db, document_pks: Sequence[int]) -> None:
        """Call it before changing or deleting these documents' pages."""

    def mend(self, db: Db) -> bool:
        """Rebuild the index if it does not agree with the pages, and say whether that was so."""

    def find(self, db: Db, query: Query, where: ColumnElement[bool], limit: int, offset: int) -> list[int]:
        """Keys of the pages that hold every phrase, best first. `where` may use `pages` and `documents`."""

    def snippets(self, db: Db, query: Query, page_pks: Sequence[int]) -> dict[int, str]: ...
