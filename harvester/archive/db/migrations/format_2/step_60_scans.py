"""A page that OCR has read keeps the places of its words."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.add_column("pages", sa.Column("boxes", sa.LargeBinary()))
