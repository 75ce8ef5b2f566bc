"""A version keeps its HTTP response, and says in which format it was last read."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.add_column("versions", sa.Column("http_status", sa.Integer()))
    op.add_column("versions", sa.Column("http_headers", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("versions", sa.Column("read_in_format", sa.Integer(), nullable=False, server_default="1"))
