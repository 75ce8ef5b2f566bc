from sqlalchemy import Column, Integer, Table

from harvester.archive.db.schema import Name, link_column, tables

shouts = Table(
    "shouts", tables, link_column("document_pk", "documents"), Column("page", Integer), Column("word", Name)
)
