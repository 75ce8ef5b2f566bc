"""Where a query's words stand in a text that a person is reading."""

from contextlib import suppress

from harvester.archive.db.catalog import Db
from harvester.archive.search.parsing import parse_query
from harvester.archive.search.scanning import Scan, Span
from harvester.archive.search.vocabulary import meanings_in
from harvester.errors import UsageError

_MOST = 2000


def marks(db: Db, typed: str, text: str) -> list[Span]:
    """A query that would be refused marks nothing."""
    with suppress(UsageError):
        if root := parse_query(typed).root:
            return Scan(text, meanings_in(db, root)).marks(root)[:_MOST]
    return []
