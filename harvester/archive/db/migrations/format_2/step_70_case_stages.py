"""A file of the U.S. Reports says which stage of which case it is, and which of its pages are superseded."""

import sqlalchemy as sa
from alembic import op

from harvester.archive.db.migrations.format_2 import Key, Name

_prints = sa.table(
    "case_prints",
    sa.column("document_pk", Key),
    sa.column("volume", sa.Integer()),
    sa.column("findings", sa.JSON()),
    sa.column("stage", Name),
)
_cases = sa.table(
    "cases", sa.column("pk", Key), sa.column("document_pk", Key), sa.column("details", sa.JSON())
)


def upgrade() -> None:
    for name in ("stage", "slip_id", "case_id"):
        op.add_column("case_prints", sa.Column(name, Name))
    op.add_column("case_prints", sa.Column("superseded", sa.JSON()))
    for name in ("slip_id", "case_id"):
        op.create_index(f"ix_case_prints_{name}", "case_prints", [name])
    _name_stages(op.get_bind())


def _name_stages(db: sa.Connection) -> None:
    """A case that names no stage is read as bound, so only those of preliminary prints are rewritten."""
    stage = sa.case((_prints.c.findings["edition"].as_string() == "preliminary", "print"), else_="bound")
    db.execute(sa.update(_prints).where(_prints.c.volume.is_not(None)).values(stage=stage))
    preliminary = sa.select(_prints.c.document_pk).where(_prints.c.stage == "print")
    found = sa.select(_cases.c.pk, _cases.c.details).where(_cases.c.document_pk.in_(preliminary))
    if rows := [{"key": pk, "details": details | {"stage": "print"}} for pk, details in db.execute(found)]:
        db.execute(sa.update(_cases).where(_cases.c.pk == sa.bindparam("key")), rows)
