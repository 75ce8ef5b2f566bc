"""A record has an id to be published under."""

import sqlalchemy as sa
from alembic import op

from harvester.archive.db.catalog import batches
from harvester.archive.db.migrations.format_2 import Name
from harvester.archive.db.public_ids import public_id

_documents = sa.table("documents", sa.column("pk"), sa.column("id"), sa.column("public_id"))


def upgrade() -> None:
    db = op.get_bind()
    op.add_column("documents", sa.Column("public_id", Name))
    db.execute(sa.update(_documents).values(public_id=_documents.c.id))
    ids = db.execute(sa.select(_documents.c.pk, _documents.c.id)).all()
    changed = ({"key": pk, "public_id": public} for pk, own in ids if (public := public_id(own)) != own)
    for rows in batches(changed):
        db.execute(sa.update(_documents).where(_documents.c.pk == sa.bindparam("key")), rows)
    op.create_index("ix_documents_public_id", "documents", ["public_id"])
