"""A document says which version of each derivation last read it."""

import sqlalchemy as sa
from alembic import op

from harvester.archive.db.migrations.format_2 import Key, Name


def upgrade() -> None:
    op.create_table(
        "derivations",
        sa.Column("document_pk", Key, nullable=False),
        sa.Column("name", Name, nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("document_pk", "name", name="pk_derivations"),
        sa.ForeignKeyConstraint(
            ["document_pk"], ["documents.pk"], name="fk_derivations_document_pk", ondelete="CASCADE"
        ),
        sqlite_with_rowid=False,
    )
