"""Format versions. Each is an Alembic revision in `versions`, named by its number."""

import sys
from collections.abc import Callable
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias

from sqlalchemy import inspect, text

from harvester.archive.db.catalog import Catalog, Db
from harvester.errors import HarvesterError

FORMAT_VERSION = 2

# Fills the indexes of a migrated catalog, and reports its progress. It is today's code, so it is no step.
Reindex: TypeAlias = Callable[[Db, Callable[[str], None]], None]


def format_version(db: Db) -> int:
    """0 for an empty database."""
    if not inspect(db).has_table("alembic_version"):
        return 0
    return int(db.scalar(text("SELECT version_num FROM alembic_version")) or 0)


def bring_up_to_date(catalog: Catalog, reindex: Reindex) -> None:
    with catalog.read() as db:
        if _checked_version(db) == FORMAT_VERSION:
            return
    with catalog.migrate() as db:
        # Another process may have done the work while this one waited for its turn.
        found = _checked_version(db)
        if found in (0, FORMAT_VERSION):
            _upgrade(db, report=lambda progress: None)
            return
        _refuse_if_crawling(catalog, db)
        _report(f"Migrating the archive from format version {found}. First its catalog is backed up.")
        catalog.back_up(f"format-{found}")
        _upgrade(db, _report)
        reindex(db, _report)
        _report("Checking and saving the result")
    _report(
        f"The archive now has format version {FORMAT_VERSION}. "
        f"Its old catalog is kept as the backup format-{found}."
    )


def migrate_copy(copy: Catalog, reindex: Reindex) -> None:
    """For the temporary copy of a read-only catalog, which needs no backup."""
    with copy.migrate() as db:
        if 0 < (found := _checked_version(db)) < FORMAT_VERSION:
            _report(f"This read-only archive has format version {found}. Migrating a temporary copy.")
            _upgrade(db, _report)
            reindex(db, _report)


def _report(progress: str) -> None:
    print(progress, file=sys.stderr, flush=True)


def _refuse_if_crawling(catalog: Catalog, db: Db) -> None:
    for run_pk in db.scalars(text("SELECT pk FROM runs WHERE state = 'running'")).all():
        if catalog.run_is_alive(db, run_pk):
            raise HarvesterError(
                f"This archive must be migrated, but an older Harvester is still crawling it (run {run_pk}). "
                "Let that end or stop it, and run the command again. Nothing was changed."
            )


def _checked_version(db: Db) -> int:
    found = format_version(db)
    if found > FORMAT_VERSION:
        raise HarvesterError(
            f"This archive has format version {found}, and this Harvester knows only up to {FORMAT_VERSION}. "
            "Install a newer Harvester to open it. Nothing was changed."
        )
    return found


def _upgrade(db: Db, report: Callable[[str], None]) -> None:
    from alembic import command
    from alembic.config import Config

    # Alembic reads only real folders, and under Scrapyd this package is inside a zipped egg.
    with TemporaryDirectory() as folder:
        _copy_scripts(files(__name__), Path(folder))
        config = Config(attributes={"connection": db, "report": report})
        config.set_main_option("script_location", folder.replace("%", "%%"))
        command.upgrade(config, "head")


def _copy_scripts(source: Traversable, target: Path) -> None:
    target.mkdir(exist_ok=True)
    for child in source.iterdir():
        if child.name == "versions":
            _copy_scripts(child, target / child.name)
        elif child.name.endswith(".py") and child.name != "__init__.py":
            (target / child.name).write_bytes(child.read_bytes())
