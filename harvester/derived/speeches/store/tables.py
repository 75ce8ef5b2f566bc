"""The table of turns."""

from sqlalchemy import JSON, Column, Integer, Table, Text

from harvester.archive.db.schema import Name, link_column, tables

# A turn belongs to the file that holds the transcript, which may be a member of a package.
speeches = Table(
    "speeches",
    tables,
    link_column("document_pk", "documents", primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("kind", Name, nullable=False),
    Column("speaker", Text),
    Column("name", Text),
    Column("role", Name),
    # The words of the label and the name, folded, with a space on either side of each.
    Column("speaker_words", Text, nullable=False),
    Column("heading", Text),
    Column("page", Integer),
    Column("spans", JSON, nullable=False),
    Column("text", Text, nullable=False),
)
