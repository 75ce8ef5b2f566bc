"""Moves an archive from its folder to the database and the store that the settings name.

Nothing in the folder is removed. The same call goes on after any interruption.
"""

import hashlib
import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import select, union

from extractors.workers.ordering import map_in_order
from harvester.archive import Archive
from harvester.archive.db import locations
from harvester.archive.db.catalog import Catalog, Db
from harvester.archive.db.locations import DATABASE, STORE
from harvester.archive.db.migrations import bring_up_to_date
from harvester.archive.db.schema import version_members, versions
from harvester.archive.ledger import runs
from harvester.archive.originals.store import FolderStore, Store
from harvester.archive.reindexing import reindex
from harvester.config import Config
from harvester.errors import HarvesterError, StorageError, UsageError

_THREADS = 8
_REPORT_EVERY = 1000
_ORIGINALS = union(select(versions.c.sha256), select(version_members.c.sha256))


@dataclass(slots=True)
class Moved:
    # Whether this call moved the catalog.
    catalog: bool = False
    # Originals that were `copied`, and that were `found` intact in the store already.
    originals: Counter[str] = field(default_factory=Counter)
    # The SHA-256 of each original that is intact in neither place.
    lost: list[str] = field(default_factory=list)


def move(config: Config, report: Callable[[str], None]) -> Moved:
    if not (config[DATABASE] or config[STORE]):
        raise UsageError(f"Set {DATABASE}, {STORE} or both to where the archive is to go.")
    # An earlier call may have moved one part, or both.
    staying = {DATABASE, STORE} - locations.noted(config.archive)
    moved, store = Moved(), locations.open_store(config)
    # A store that cannot be used is better found out before the database is touched.
    store.has("0" * 64)
    with ExitStack() as stack:
        source = stack.enter_context(
            Archive(config=replace(config, own={**config.own, **dict.fromkeys(staying)}))
        )
        db = stack.enter_context(_still(source.catalog))
        loading = None
        if config[DATABASE] and DATABASE in staying:
            target = stack.enter_context(closing(locations.open_catalog(config, reindex)))
            from harvester.archive.moving.loading import Loading

            bring_up_to_date(target, reindex)
            loading = Loading(db, target, report)
            moved.catalog = loading.reserve()
        # As in a crawl, an original is stored before the row that names it.
        if config[STORE]:
            _Carrier(source.folder, store).carry_all(db, moved, report)
        if loading and moved.catalog:
            loading.finish()
        locations.note(config)
    return moved


@contextmanager
def _still(catalog: Catalog) -> Iterator[Db]:
    """Holds the writers' turn throughout, so that nothing is added behind the copy."""
    with catalog.write() as db:
        if living := runs.bury_dead(db):
            raise HarvesterError(f"Run {living[0]} is still crawling. Let it end or stop it, and then move.")
        if db.dialect.name == "postgresql":
            db.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
        yield db


class _Carrier:
    def __init__(self, folder: Path, target: Store) -> None:
        self._folder = folder
        self._source = FolderStore(folder / locations.ORIGINALS)
        self._target = target

    def carry_all(self, db: Db, moved: Moved, report: Callable[[str], None]) -> None:
        with db.scalars(_ORIGINALS, execution_options={"yield_per": 1000}) as names:
            for count, (sha256, fate) in enumerate(map_in_order(self._carry, names, _THREADS), 1):
                if fate:
                    moved.originals[fate] += 1
                else:
                    moved.lost.append(sha256)
                if count % _REPORT_EVERY == 0:
                    report(f"Originals: {count:,}")

    def _carry(self, sha256: str) -> tuple[str, str | None]:
        if _is_intact(self._target, sha256):
            return sha256, "found"
        if not _is_intact(self._source, sha256):
            return sha256, None
        # A store may take the file that it is given, so it gets a copy.
        with TemporaryDirectory(prefix="moving-", dir=self._folder) as scratch:
            original = self._source.local_file(sha256, Path(scratch))
            self._target.put(shutil.copyfile(original, Path(scratch, "copy")), sha256)
        if not _is_intact(self._target, sha256):
            raise StorageError(
                f"The store did not give back the original {sha256} as it was sent. "
                "Check the store, and run the command again."
            )
        return sha256, "copied"


def _is_intact(store: Store, sha256: str) -> bool:
    digest = hashlib.sha256()
    try:
        with store.open(sha256) as original:
            while chunk := original.read(1024**2):
                digest.update(chunk)
    except FileNotFoundError:
        return False
    return digest.hexdigest() == sha256
