"""A version keeps its HTTP response, a page the places of its words, and a document how it is to be read."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.add_column("versions", sa.Column("http_status", sa.Integer()))
    op.add_column("versions", sa.Column("http_headers", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("pages", sa.Column("boxes", sa.LargeBinary()))
    op.add_column("documents", sa.Column("as_article", sa.Boolean()))
