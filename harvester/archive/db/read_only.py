"""A SQLite catalog that cannot be written: in a snapshot, on a write-protected disk, or of another user."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NoReturn

from sqlalchemy import Engine, NullPool, create_engine

from harvester.archive.db.catalog import ENGINE_OPTIONS, Catalog, Db
from harvester.archive.db.migrations import FORMAT_VERSION, Reindex, format_version, migrate_copy
from harvester.archive.db.sqlite import FILE_NAME, SqliteCatalog, companion, connect_to_read
from harvester.errors import StorageError


def is_read_only(folder: Path) -> bool:
    file = folder / FILE_NAME
    return file.exists() and not (os.access(folder, os.W_OK) and os.access(file, os.W_OK))


class ReadOnlyCatalog(SqliteCatalog):
    is_read_only = True

    def __init__(self, folder: Path, reindex: Reindex) -> None:
        super().__init__(folder)
        self._copies = ExitStack()
        try:
            if self._needs_copy():
                with closing(SqliteCatalog(self._copy_to(self._copies))) as copy:
                    migrate_copy(copy, reindex)
                self._file = Path(copy.place)
        except BaseException:
            self.close()
            raise

    @contextmanager
    def read(self) -> Iterator[Db]:
        is_guarded = companion(self._file, "wal").exists()
        with self._unchanged(unless=is_guarded), super().read() as db:
            yield db

    @contextmanager
    def writable(self) -> Iterator[Catalog]:
        with ExitStack() as stack, closing(SqliteCatalog(self._copy_to(stack))) as copy:
            yield copy

    def disconnect(self) -> None:
        self.engine.dispose()

    def close(self) -> None:
        self.disconnect()
        self._copies.close()

    def _make_engine(self) -> Engine:
        # Its owner may start a crawl at any time, so each read chooses anew how to connect.
        return create_engine(
            "sqlite://", creator=lambda: connect_to_read(self._file), poolclass=NullPool, **ENGINE_OPTIONS
        )

    def _writers_turn(self, db: Db) -> NoReturn:
        raise StorageError(
            f"The catalog at {self.place} is read-only. It can be searched, exported, audited and served. "
            "To change it, copy the archive to a folder that you can write to."
        )

    def _needs_copy(self) -> bool:
        # SQLite reads its log through an index, which it cannot make here.
        if companion(self._file, "wal").exists() and not companion(self._file, "shm").exists():
            return True
        with self.read() as db:
            return 0 < format_version(db) < FORMAT_VERSION

    def _copy_to(self, stack: ExitStack) -> Path:
        """Gives the folder of a copy, which lasts as long as `stack`."""
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="harvester-")))
        try:
            with self._unchanged():
                for file in filter(Path.exists, [self._file, companion(self._file, "wal")]):
                    shutil.copyfile(file, folder / file.name)
        except OSError as error:
            raise StorageError(
                f"The read-only catalog at {self.place} could not be copied to {folder.parent}: "
                f"{error.strerror}. Set TMPDIR to a folder with room for it."
            ) from error
        return folder

    @contextmanager
    def _unchanged(self, *, unless: bool = False) -> Iterator[None]:
        """Without SQLite's locks, what was read may mix the file's old state with its new one."""
        before = self._file.stat().st_mtime_ns
        yield
        if not unless and self._file.stat().st_mtime_ns != before:
            raise StorageError(
                f"The read-only catalog at {self.place} was changed while it was read. Run the command again."
            )
