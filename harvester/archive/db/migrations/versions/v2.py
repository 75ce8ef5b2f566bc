"""Format version 2. Its steps are the modules of the package `format_2`."""

import pkgutil
from importlib import import_module

from harvester.archive.db.migrations import format_2

revision = "2"
down_revision = "1"


def upgrade() -> None:
    names = sorted(module.name for module in pkgutil.iter_modules(format_2.__path__))
    for number, name in enumerate(names, 1):
        subject = name.split("_", 2)[2].replace("_", " ")
        format_2.report(f"Step {number} of {len(names)}: {subject}")
        import_module(f"{format_2.__name__}.{name}").upgrade()
