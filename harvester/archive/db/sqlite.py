"""The catalog in one SQLite file."""

import fcntl
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

from sqlalchemy import URL, Engine, create_engine, event
from sqlalchemy.exc import DatabaseError

from extractors.files import replacing
from harvester.archive.db.catalog import ENGINE_OPTIONS, Catalog, Db
from harvester.errors import StorageError

FILE_NAME = "catalog.sqlite"
# For each connection. One search of a large catalog reads several times the usual 2 MB.
_CACHE_KIB = 24_000


class SqliteCatalog(Catalog):
    def __init__(self, folder: Path) -> None:
        self._file = folder / FILE_NAME
        self.place = str(self._file)
        self._locks = folder / "locks"
        self._threads_turn = threading.RLock()
        self.engine = self._make_engine()

    @contextmanager
    def read(self) -> Iterator[Db]:
        with super().read() as db:
            db.exec_driver_sql("BEGIN")
            yield db

    @contextmanager
    def migrate(self) -> Iterator[Db]:
        # SQLite alters a table by dropping it for a copy, and the drop would take all rows that refer to it.
        with self._connection() as db:
            db.exec_driver_sql("PRAGMA foreign_keys = OFF")
            with self._writers_turn(db):
                try:
                    yield db
                    if faults := self.structural_faults(db):
                        raise StorageError(
                            f"The catalog cannot be migrated. {faults[0]} Nothing was changed."
                        )
                    db.commit()
                finally:
                    db.rollback()
                    db.exec_driver_sql("PRAGMA foreign_keys = ON")

    def now(self, db: Db) -> float:
        return time.time()

    @contextmanager
    def hold_run_lock(self, run_pk: int) -> Iterator[None]:
        self._locks.mkdir(exist_ok=True)
        file = self._locks / f"run-{run_pk}"
        with file.open("ab") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            try:
                yield
            finally:
                file.unlink(missing_ok=True)

    def run_is_alive(self, db: Db, run_pk: int) -> bool:
        file = self._locks / f"run-{run_pk}"
        try:
            with file.open("rb") as lock:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        except FileNotFoundError:
            return False
        with suppress(OSError):
            file.unlink()
        return False

    def back_up(self, label: str) -> None:
        copy = self._file.with_name(f"catalog.{label}.sqlite")
        try:
            with (
                replacing(copy) as draft,
                closing(sqlite3.connect(self._file)) as source,
                closing(sqlite3.connect(draft)) as target,
            ):
                source.backup(target)
        except (sqlite3.Error, OSError) as error:
            raise StorageError(
                f"The catalog must be migrated, but could not be backed up to {copy} first: {error}. "
                "Check that its disk has room, and run the command again."
            ) from error

    def backups_holding(self, record_ids: Sequence[str]) -> list[str]:
        copies = sorted(self._file.parent.glob("catalog.*.sqlite"))
        return [str(copy) for copy in copies if _may_hold(copy, record_ids)]

    def scrub(self) -> bool:
        with self.write() as db:
            # FTS5 only marks words as deleted, until its segments are merged.
            indexes = "SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL TABLE % USING fts5(%'"
            for name in db.exec_driver_sql(indexes).scalars().all():
                db.exec_driver_sql(f'INSERT INTO "{name}" ("{name}") VALUES (?)', ("optimize",))
        with self._connection() as db, self._exclusively():
            db.exec_driver_sql("VACUUM")
            is_busy = db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar_one()
        return not is_busy

    def structural_faults(self, db: Db) -> list[str]:
        try:
            said = [each for each in db.exec_driver_sql("PRAGMA integrity_check").scalars() if each != "ok"]
            strays = {row[0] for row in db.exec_driver_sql("PRAGMA foreign_key_check")}
        except DatabaseError as error:
            if not is_corruption(error):
                raise
            said, strays = [str(error.orig)], set()
        # From 3.44 on, SQLite checks the search index too. That one can be rebuilt, with its digests.
        strays.discard("search_digests")
        faults = [f"SQLite says: {' '.join(each.split())}." for each in said if "fts5" not in each.lower()]
        return faults + [f"Rows of the table {name} belong to rows that are gone." for name in sorted(strays)]

    def disconnect(self) -> None:
        with self._exclusively():
            self.engine.dispose()

    def close(self) -> None:
        if not self._write_lock.closed:
            self.disconnect()
            self._write_lock.close()

    @cached_property
    def _write_lock(self) -> BinaryIO:
        self._locks.mkdir(exist_ok=True)
        return (self._locks / "write").open("ab")

    def _make_engine(self) -> Engine:
        engine = create_engine(
            URL.create("sqlite", database=str(self._file)),
            connect_args={"timeout": 60, "isolation_level": None},
            max_overflow=-1,
            **ENGINE_OPTIONS,
        )
        event.listen(engine, "connect", self._prepare)
        return engine

    @contextmanager
    def _writers_turn(self, db: Db) -> Iterator[None]:
        with self._exclusively():
            db.exec_driver_sql("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def _exclusively(self) -> Iterator[None]:
        # SQLite's own waiting is by polling, and before 3.51.3 a checkpoint could race with another
        # connection's write. A file lock around every write and checkpoint avoids both.
        with self._threads_turn:
            fcntl.flock(self._write_lock, fcntl.LOCK_EX)
            try:
                yield
            finally:
                fcntl.flock(self._write_lock, fcntl.LOCK_UN)

    def _prepare(self, connection: sqlite3.Connection, _: Any) -> None:
        if connection.execute("PRAGMA journal_mode").fetchone()[0] != "wal":
            with self._exclusively():
                connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")


def companion(file: Path, kind: str) -> Path:
    """SQLite's log, `wal`, or the log's index, `shm`. They exist while it is open, and after a crash."""
    return file.with_name(f"{file.name}-{kind}")


def connect_to_read(file: Path) -> sqlite3.Connection:
    """Changes no file. Where there is no log, SQLite would make one unless told that nobody writes."""
    manner = "mode=ro" if companion(file, "wal").exists() else "immutable=1"
    return sqlite3.connect(
        f"{file.as_uri()}?{manner}", uri=True, timeout=60, isolation_level=None, check_same_thread=False
    )


def _may_hold(copy: Path, record_ids: Sequence[str]) -> bool:
    try:
        with closing(connect_to_read(copy)) as old:
            found = (old.execute("SELECT 1 FROM documents WHERE id = ?", (each,)) for each in record_ids)
            return any(rows.fetchone() for rows in found)
    except sqlite3.Error:
        return True


def is_corruption(error: DatabaseError) -> bool:
    return getattr(error.orig, "sqlite_errorname", "").startswith("SQLITE_CORRUPT")
