"""A ledger row gets a revision, room for what its request needs, and the address of its validators."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.add_column("ledger", sa.Column("revision", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("ledger", sa.Column("request", sa.JSON(), nullable=False, server_default="{}"))
    op.alter_column("ledger", "doubted_pk", new_column_name="troubled_pk")
    op.add_column("ledger", sa.Column("validated_url", sa.Text()))
