"""Opens the catalog and the store of originals, wherever the settings say they are.

A setting that is forgotten on one machine must not split an archive in two, so the folder keeps a note.
"""

from importlib import import_module
from pathlib import Path
from types import ModuleType

from sqlalchemy import Boolean, Text, column, select, table

from harvester.archive.db import read_only, sqlite
from harvester.archive.db.catalog import Catalog, Db
from harvester.archive.db.migrations import Reindex
from harvester.archive.db.schema import damage, versions
from harvester.archive.originals.store import FolderStore, Store
from harvester.config import Config
from harvester.errors import HarvesterError, missing_extra

DATABASE = "HARVESTER_DATABASE_URL"
STORE = "HARVESTER_STORE_URL"
ORIGINALS = "originals"

_NOTE = "elsewhere.txt"
_NOTE_HEADING = "Parts of this archive are not in this folder, so it opens only with these settings:"
_ORIGINALS_LOOKED_FOR = 20

# Only on PostgreSQL. It has a row if `harvester move` has brought a catalog here, or is doing so.
arrival = table("arrival", column("digest", Text), column("is_complete", Boolean))


def open_catalog(config: Config, reindex: Reindex) -> Catalog:
    if config[DATABASE]:
        catalog: Catalog = _with_extra("db.postgres.catalog", DATABASE).PostgresCatalog(config[DATABASE])
        return catalog
    folder = config.archive.absolute()
    if read_only.is_read_only(folder):
        return read_only.ReadOnlyCatalog(folder, reindex)
    return sqlite.SqliteCatalog(folder)


def open_store(config: Config) -> Store:
    if "://" in (config[STORE] or ""):
        store: Store = _with_extra("originals.s3", STORE).S3Store(config[STORE])
        return store
    return FolderStore(Path(config[STORE] or config.archive / ORIGINALS).expanduser().absolute())


def noted(folder: Path) -> set[str]:
    """The settings that this folder's archive is known to need."""
    note = folder / _NOTE
    return {DATABASE, STORE}.intersection(note.read_text().split()) if note.is_file() else set()


def note(config: Config) -> None:
    if (needed := {name for name in (DATABASE, STORE) if config[name]}) - noted(config.archive):
        (config.archive / _NOTE).write_text("\n".join([_NOTE_HEADING, *sorted(needed), ""]))


def refuse_split(config: Config) -> None:
    """The settings must point to where the folder's archive is."""
    folder = config.archive.absolute()
    needed = noted(folder)
    for name, part, own in ((DATABASE, "catalog", sqlite.FILE_NAME), (STORE, "originals", ORIGINALS)):
        if name in needed and not config[name]:
            raise HarvesterError(
                f"The archive in {folder} keeps its {part} elsewhere. Set {name}, "
                f"or remove that line from {folder / _NOTE} to use only what is in the folder."
            )
        is_elsewhere = config[name] and Path(config[name]).expanduser().absolute() != folder / own
        if is_elsewhere and name not in needed and (folder / own).exists():
            raise HarvesterError(
                f"{name} is set, but the archive in {folder} keeps its {part} in that folder. "
                "Run `harvester move` first, or unset it, or name another folder."
            )


def refuse_half_moved(db: Db) -> None:
    if db.dialect.name == "postgresql" and db.scalar(select(arrival.c.is_complete)) is False:
        raise HarvesterError(
            "An archive is being moved into this database. Wait for `harvester move` to end, "
            "or run it again if it was stopped."
        )


def refuse_other_store(config: Config, catalog: Catalog, store: Store) -> None:
    """Before a crawl adds to it: a share may not be mounted, or a node may have a folder of its own."""
    if not (config[DATABASE] or config[STORE]):
        return
    sound = select(versions.c.sha256).where(versions.c.sha256.not_in(select(damage.c.sha256)))
    with catalog.read() as db:
        newest = db.scalars(sound.order_by(versions.c.pk.desc()).limit(_ORIGINALS_LOOKED_FOR)).all()
    # Even with nothing to look for, a store that cannot be reached should say so now.
    if not any(map(store.has, newest or ["0" * 64])) and newest:
        raise HarvesterError(
            f"The catalog's newest originals are not in {config[STORE] or config.archive / ORIGINALS}. "
            f"Every machine must use the same store: check {STORE}, and that a shared folder is mounted. "
            "If they are really lost, `harvester audit` queues them for repair."
        )


def _with_extra(module: str, setting: str) -> ModuleType:
    try:
        return import_module(f"harvester.archive.{module}")
    except ImportError as error:
        raise missing_extra(setting, error) from None
