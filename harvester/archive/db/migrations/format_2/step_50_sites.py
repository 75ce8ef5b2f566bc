"""The pages that a walk of a site has yet to visit are rows."""

import sqlalchemy as sa
from alembic import op

from harvester.archive.db.migrations.format_2 import Key, Name


def upgrade() -> None:
    op.create_table(
        "site_pages",
        sa.Column("pk", Key, nullable=False),
        sa.Column("scope", Name, nullable=False),
        sa.Column("key", Name, nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("host", Name, nullable=False),
        sa.Column("state", Name, nullable=False),
        sa.Column("reason", Name, nullable=False),
        sa.Column("depth", sa.Integer(), nullable=False),
        sa.Column("barren", sa.Integer(), nullable=False),
        sa.Column("public_only", sa.Boolean(), nullable=False),
        sa.Column("caption", sa.JSON(), nullable=False),
        sa.Column("lastmod", sa.Text()),
        sa.Column("read_lastmod", sa.Text()),
        sa.Column("documents", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("pk", name="pk_site_pages"),
        sa.UniqueConstraint("scope", "key", name="uq_site_pages_scope_key"),
    )
    op.create_index("ix_site_pages_due", "site_pages", ["scope", "host", "state", "depth", "pk"])
