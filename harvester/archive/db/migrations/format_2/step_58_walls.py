"""Pages of any source may be walls, so their table is no longer named for feeds."""

import sqlalchemy as sa
from alembic import op

from harvester.archive.db.migrations.format_2 import Key, Name


def upgrade() -> None:
    # Made anew, as SQLite cannot rename a constraint.
    op.create_table(
        "wall_suspects",
        sa.Column("document_pk", Key, nullable=False),
        sa.Column("sha256", Name, nullable=False),
        sa.Column("fingerprint", Name, nullable=False),
        sa.Column("headline", Name, nullable=False),
        sa.PrimaryKeyConstraint("document_pk", name="pk_wall_suspects"),
        sa.ForeignKeyConstraint(
            ["document_pk"], ["documents.pk"], name="fk_wall_suspects_document_pk", ondelete="CASCADE"
        ),
    )
    op.execute(
        "INSERT INTO wall_suspects SELECT document_pk, sha256, fingerprint, headline FROM feed_suspects"
    )
    op.drop_table("feed_suspects")
    op.create_index("ix_wall_suspects_text", "wall_suspects", ["fingerprint", "headline"])
