"""The steps from format 1 to format 2: a module `step_NN_subject` for each subject, run in that order.

Each has an `upgrade()` that uses Alembic's `op`. They share one transaction, and run on a new, empty catalog
too. A step spells out the tables that it uses, as `schema` will move on.
"""

import sqlalchemy as sa
from alembic import context

Key = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
Name = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def report(progress: str) -> None:
    """Tell whoever waits how far a long step has come."""
    context.config.attributes["report"](progress)
