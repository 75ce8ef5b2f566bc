"""Hearings are split into turns."""

import sqlalchemy as sa
from alembic import op

from harvester.archive.db.migrations.format_2 import Key, Name

# A document without any of these near its start is no transcript, and need not be read again to show it.
_SIGNS = ("presiding", "ommittee met", "ommittees met", "Hearing", "HEARING")
_FIRST_PAGES = 60
_CASES = "scotus"


def upgrade() -> None:
    op.create_table(
        "speeches",
        sa.Column("document_pk", Key, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("kind", Name, nullable=False),
        sa.Column("speaker", sa.Text()),
        sa.Column("name", sa.Text()),
        sa.Column("role", Name),
        sa.Column("speaker_words", sa.Text(), nullable=False),
        sa.Column("heading", sa.Text()),
        sa.Column("page", sa.Integer()),
        sa.Column("spans", sa.JSON(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("document_pk", "number", name="pk_speeches"),
        sa.ForeignKeyConstraint(
            ["document_pk"], ["documents.pk"], name="fk_speeches_document_pk", ondelete="CASCADE"
        ),
    )
    find = "instr" if op.get_bind().dialect.name == "sqlite" else "strpos"
    has_sign = " OR ".join(f"{find}(pages.text, '{sign}') > 0" for sign in _SIGNS)
    op.execute(
        f"""
        INSERT INTO derivations (document_pk, name, version)
        SELECT pk, 'speeches', 1 FROM documents WHERE root_pk IS NULL AND status = 'stored'
        EXCEPT
        SELECT coalesce(root_pk, documents.pk), 'speeches', 1
        FROM documents JOIN pages ON pages.document_pk = documents.pk
        WHERE source != '{_CASES}' AND pages.number <= {_FIRST_PAGES} AND ({has_sign})
        """
    )
