"""A feed remembers that entries may have passed between two of its polls."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.add_column("feeds", sa.Column("gap", sa.Text()))
