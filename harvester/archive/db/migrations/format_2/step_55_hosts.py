"""A host remembers when it was asked, and whether it has blocked us."""

import time

import sqlalchemy as sa
from alembic import op

_LONGEST_WAITS = {"next_at": 3600, "paused_until": 3600, "closed_until": 24 * 3600}


def upgrade() -> None:
    for name, default in (("asked_at", "0"), ("slowdown", "1"), ("slowed_until", "0")):
        op.add_column("hosts", sa.Column(name, sa.Double(), nullable=False, server_default=default))
    # Only a fast clock or a huge Crawl-delay has written such times.
    for name, seconds in _LONGEST_WAITS.items():
        cleared = sa.text(f"UPDATE hosts SET {name} = 0 WHERE {name} > :latest")
        op.execute(cleared.bindparams(latest=time.time() + seconds))
