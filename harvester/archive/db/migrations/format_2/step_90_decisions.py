"""A ledger row can have several needs, and a document can be withdrawn or erased."""

import sqlalchemy as sa
from alembic import op

from harvester.archive.db.migrations.format_2 import Key, Name


def upgrade() -> None:
    op.add_column("ledger", sa.Column("later_need", Name))
    for table, flag in (("ledger", "later_reread"), ("ledger", "is_urgent"), ("tasks", "may_download")):
        op.add_column(table, sa.Column(flag, sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_table(
        "removals",
        sa.Column("document_pk", Key, nullable=False),
        sa.Column("sha256", Name),
        sa.Column("size", sa.BigInteger()),
        sa.Column("is_erased", sa.Boolean(), nullable=False),
        sa.Column("kept", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("document_pk", name="pk_removals"),
        sa.ForeignKeyConstraint(
            ["document_pk"], ["documents.pk"], name="fk_removals_document_pk", ondelete="CASCADE"
        ),
    )
    op.create_table(
        "erased_originals",
        sa.Column("sha256", Name, nullable=False),
        sa.Column("is_swept", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("sha256", name="pk_erased_originals"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_versions_sha256", "versions", ["sha256"])
    op.create_index("ix_version_members_sha256", "version_members", ["sha256"])
