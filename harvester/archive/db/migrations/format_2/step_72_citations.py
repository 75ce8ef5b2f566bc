"""Each case has its citations of the U.S. Reports. They are found when the indexes are filled."""

import sqlalchemy as sa
from alembic import op

from harvester.archive.db.migrations.format_2 import Key, Name


def upgrade() -> None:
    op.create_table(
        "case_citations",
        sa.Column("case_pk", Key, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("page", sa.Integer(), nullable=False),
        sa.Column("is_full", sa.Boolean(), nullable=False),
        sa.Column("volume", sa.Integer(), nullable=False),
        sa.Column("first_page", sa.Integer(), nullable=False),
        sa.Column("pin", sa.Integer()),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("docket", Name, nullable=False),
        sa.PrimaryKeyConstraint("case_pk", "number", name="pk_case_citations"),
        sa.ForeignKeyConstraint(
            ["case_pk"], ["cases.pk"], name="fk_case_citations_case_pk", ondelete="CASCADE"
        ),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_case_citations_cited", "case_citations", ["volume", "first_page"])
