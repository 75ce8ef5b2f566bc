"""A document remembers whether it is to be read as an article."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.add_column("documents", sa.Column("as_article", sa.Boolean()))
