"""Documents get parts."""

import sqlalchemy as sa
from alembic import op

from harvester.archive.db.migrations.format_2 import Key, Name


def upgrade() -> None:
    _create_parts()


def _create_parts() -> None:
    op.create_table(
        "parts",
        sa.Column("pk", Key, nullable=False),
        sa.Column("document_pk", Key, nullable=False),
        sa.Column("derivation", Name, nullable=False),
        sa.Column("name", Name, nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("first_page", sa.Integer(), nullable=False),
        sa.Column("last_page", sa.Integer(), nullable=False),
        sa.Column("start", sa.Integer()),
        sa.Column("stop", sa.Integer()),
        sa.Column("date", Name),
        sa.PrimaryKeyConstraint("pk", name="pk_parts"),
        sa.ForeignKeyConstraint(
            ["document_pk"], ["documents.pk"], name="fk_parts_document_pk", ondelete="CASCADE"
        ),
    )
    op.create_index("ix_parts_pages", "parts", ["document_pk", "start", "first_page"])
    op.create_table(
        "part_facets",
        sa.Column("key", Name, nullable=False),
        sa.Column("value", Name, nullable=False),
        sa.Column("part_pk", Key, nullable=False),
        sa.PrimaryKeyConstraint("key", "value", "part_pk", name="pk_part_facets"),
        sa.ForeignKeyConstraint(["part_pk"], ["parts.pk"], name="fk_part_facets_part_pk", ondelete="CASCADE"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_part_facets_part_pk", "part_facets", ["part_pk"])
