"""Format versions. Each is an Alembic revision in `versions`, named by its number."""

import logging
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import inspect, text

from harvester.archive.db.catalog import Catalog, Db
from harvester.errors import HarvesterError

logger = logging.getLogger(__name__)

FORMAT_VERSION = 1


def format_version(db: Db) -> int:
    """0 for an empty database."""
    if not inspect(db).has_table("alembic_version"):
        return 0
    return int(db.scalar(text("SELECT version_num FROM alembic_version")) or 0)


def bring_up_to_date(catalog: Catalog) -> None:
    with catalog.read() as db:
        if _checked_version(db) == FORMAT_VERSION:
            return
    with catalog.migrate() as db:
        # Another process may have done the work while this one waited for its turn.
        found = _checked_version(db)
        if is_older := 0 < found < FORMAT_VERSION:
            catalog.back_up(f"format-{found}")
        _upgrade(db)
    if is_older:
        logger.warning(
            "The archive now has format version %d. Its old catalog is kept as the backup format-%d.",
            FORMAT_VERSION,
            found,
        )


def _checked_version(db: Db) -> int:
    found = format_version(db)
    if found > FORMAT_VERSION:
        raise HarvesterError(
            f"This archive has format version {found}, and this Harvester knows only up to {FORMAT_VERSION}. "
            "Install a newer Harvester to open it. Nothing was changed."
        )
    return found


def _upgrade(db: Db) -> None:
    from alembic import command
    from alembic.config import Config

    # Alembic reads only real folders, and under Scrapyd this package is inside a zipped egg.
    with TemporaryDirectory() as folder:
        _copy_scripts(files(__name__), Path(folder))
        config = Config(attributes={"connection": db})
        config.set_main_option("script_location", folder.replace("%", "%%"))
        command.upgrade(config, "head")


def _copy_scripts(source: Traversable, target: Path) -> None:
    target.mkdir(exist_ok=True)
    for child in source.iterdir():
        if child.name == "versions":
            _copy_scripts(child, target / child.name)
        elif child.name.endswith(".py") and child.name != "__init__.py":
            (target / child.name).write_bytes(child.read_bytes())
