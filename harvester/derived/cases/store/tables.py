"""The tables of cases."""

from sqlalchemy import JSON, Boolean, Column, ColumnElement, Index, Integer, Table, Text

from harvester.archive.db.schema import Name, documents, link_column, pk_column, tables

# What splitting found in each document that holds pages of the U.S. Reports, or why it found nothing.
# Here and in `cases`, the `volume` of a slip is the year of its Term.
case_prints = Table(
    "case_prints",
    tables,
    link_column("document_pk", "documents", primary_key=True),
    Column("volume", Integer, index=True),
    Column("problem", Text),
    Column("findings", JSON),
    Column("stage", Name),
    # For the file of one decision: the id that it has as a slip, and that of the case as it now stands.
    Column("slip_id", Name, index=True),
    Column("case_id", Name, index=True),
    # The PDF pages that are not searched, because a better text has taken their place.
    Column("superseded", JSON),
)
HELD = case_prints.join(
    documents, (documents.c.pk == case_prints.c.document_pk) & (documents.c.status == "stored")
)

# Those documents' pages as they were typeset. `page` is the printed number; a plate has that before it.
case_pages = Table(
    "case_pages",
    tables,
    link_column("document_pk", "documents", primary_key=True),
    Column("pdf_page", Integer, primary_key=True),
    Column("page", Integer),
    Column("leaf", JSON, nullable=False),
    Index("ix_case_pages_page", "document_pk", "page", "pdf_page"),
)

# The cases as they stand: those of each volume's best prints, with people's corrections laid over them.
cases = Table(
    "cases",
    tables,
    pk_column(),
    Column("id", Name, nullable=False, unique=True),
    link_column("document_pk", "documents", nullable=False, index=True),
    Column("volume", Integer, nullable=False),
    Column("first_page", Integer, nullable=False),
    Column("last_page", Integer, nullable=False),
    Column("is_order", Boolean, nullable=False),
    Column("decided", Name, index=True),
    Column("flagged", Boolean, nullable=False),
    Column("details", JSON, nullable=False),
    Index("ix_cases_pages", "volume", "first_page", "last_page"),
    Index("ix_cases_listed", "is_order", "volume", "first_page"),
    Index("ix_cases_flagged", "flagged", "volume"),
)

# The words of each case's names, and its dockets.
case_terms = Table(
    "case_terms",
    tables,
    Column("term", Name, primary_key=True),
    link_column("case_pk", "cases", primary_key=True, index=True),
    sqlite_with_rowid=False,
)

# Each case's citations of the U.S. Reports. `page` is where one stands, and the columns from `volume` on are
# those of a `Mention`.
case_citations = Table(
    "case_citations",
    tables,
    link_column("case_pk", "cases", primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("page", Integer, nullable=False),
    Column("is_full", Boolean, nullable=False),
    Column("volume", Integer, nullable=False),
    Column("first_page", Integer, nullable=False),
    Column("pin", Integer),
    Column("name", Text, nullable=False),
    Column("docket", Name, nullable=False),
    Index("ix_case_citations_cited", "volume", "first_page"),
    sqlite_with_rowid=False,
)


def is_id_in(volume: int | None, case_id: ColumnElement[str]) -> ColumnElement[bool]:
    """Whether it starts with `VOLUME.`. An index serves a range, and "/" sorts right after "."."""
    return case_id.between(f"{volume}.", f"{volume}/")


def holds(volume: int | ColumnElement[int], page: int | ColumnElement[int]) -> ColumnElement[bool]:
    """Whether a case has text on that page."""
    return (cases.c.volume == volume) & (cases.c.first_page <= page) & (cases.c.last_page >= page)
