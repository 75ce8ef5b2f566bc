"""A version keeps its HTTP response."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.add_column("versions", sa.Column("http_status", sa.Integer()))
    op.add_column("versions", sa.Column("http_headers", sa.JSON(), nullable=False, server_default="[]"))
