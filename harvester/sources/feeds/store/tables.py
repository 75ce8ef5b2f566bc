"""The tables of feeds."""

from sqlalchemy import BigInteger, Column, Double, Integer, Table, Text

from harvester.archive.db.schema import Name, link_column, pk_column, tables

# The feed list, and how each feed's polls have gone. `feed_list.ListedFeed` explains the columns.
feeds = Table(
    "feeds",
    tables,
    pk_column(),
    Column("url", Name, nullable=False, unique=True),
    Column("moved_from", Name, index=True),
    Column("title", Text),
    Column("home_page", Text),
    Column("state", Name, nullable=False),
    Column("added_at", Name, nullable=False),
    Column("polled_at", Name),
    Column("succeeded_at", Name),
    Column("changed_at", Name),
    Column("due_at", Double, nullable=False, default=0, index=True),
    Column("read_at", Double, nullable=False, default=0),
    Column("interval", Double),
    Column("ttl", BigInteger),
    Column("failures", Integer, nullable=False, default=0),
    Column("problem", Text),
    Column("entries", BigInteger, nullable=False, default=0),
    Column("etag", Text),
    Column("last_modified", Text),
    Column("gap", Text),
    # A poll that outlives its feed's removal must not write to another feed.
    sqlite_autoincrement=True,
)

# Each feed's recent entries: the marks by which they are known again, and the id of each one's record.
feed_entries = Table(
    "feed_entries",
    tables,
    pk_column(),
    link_column("feed_pk", "feeds", nullable=False, index=True),
    Column("key", Name, nullable=False),
    Column("marks", Text, nullable=False),
    Column("record", Name, nullable=False),
    Column("seen_at", Name, nullable=False),
)
