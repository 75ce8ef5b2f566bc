"""Which text index goes with which database."""

from harvester.archive.db.catalog import Db
from harvester.archive.search.fts5 import Fts5Index
from harvester.archive.search.textindex import TextIndex


def index_of(db: Db) -> TextIndex:
    if db.dialect.name == "sqlite":
        return Fts5Index()
    # It needs psycopg, which is an extra.
    from harvester.archive.search.postgres import GinIndex

    return GinIndex()
