"""The held documents that their source no longer has."""

import sqlalchemy as sa
from alembic import op

from harvester.archive.db.migrations.format_2 import Key, Name
from harvester.clock import timestamp

_REFUSED_REFRESHES = """
SELECT document_pk, tried_at FROM ledger
WHERE held_pk IS NOT NULL AND captured_at = '' AND trouble = 'failed'
AND reason IN ('The server answered 404 Not Found.', 'The server answered 410 Gone.')
"""


def upgrade() -> None:
    gone = op.create_table(
        "gone",
        sa.Column("document_pk", Key, nullable=False),
        sa.Column("at", Name, nullable=False),
        sa.PrimaryKeyConstraint("document_pk", name="pk_gone"),
        sa.ForeignKeyConstraint(
            ["document_pk"], ["documents.pk"], name="fk_gone_document_pk", ondelete="CASCADE"
        ),
    )
    found = op.get_bind().execute(sa.text(_REFUSED_REFRESHES))
    op.bulk_insert(gone, [{"document_pk": pk, "at": timestamp(tried_at)} for pk, tried_at in found])
