"""The table of the pages to visit."""

from sqlalchemy import JSON, Boolean, Column, Index, Integer, Table, Text, UniqueConstraint

from harvester.archive.db.schema import Name, pk_column, tables

# The ledger of listings: a row for each page that one command has met. `pages.Page` explains the columns.
site_pages = Table(
    "site_pages",
    tables,
    pk_column(),
    Column("scope", Name, nullable=False),
    Column("key", Name, nullable=False),
    Column("url", Text, nullable=False),
    Column("host", Name, nullable=False),
    Column("state", Name, nullable=False),
    Column("reason", Name, nullable=False),
    Column("depth", Integer, nullable=False),
    Column("barren", Integer, nullable=False),
    Column("public_only", Boolean, nullable=False),
    Column("caption", JSON, nullable=False),
    Column("lastmod", Text),
    Column("read_lastmod", Text),
    Column("documents", Integer, nullable=False),
    UniqueConstraint("scope", "key"),
    Index("ix_site_pages_due", "scope", "host", "state", "depth", "pk"),
)
