"""Notices a catalog that is lost. A new one in its place would make every original an orphan."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import select

from harvester.archive.db.catalog import Catalog
from harvester.archive.db.migrations import format_version
from harvester.archive.db.schema import documents, runs
from harvester.archive.db.sqlite import companion, connect_to_read
from harvester.archive.originals.store import Store
from harvester.errors import HarvesterError

_SHA256 = re.compile(r"[0-9a-f]{64}")
_REMEDY = (
    "Nothing was changed. Restore the catalog from a backup, and keep the originals. If there is no backup, "
    "add the originals to a new archive with the spider `files`."
)


def refuse_lost_file(file: Path, store: Store) -> None:
    """Call it before SQLite opens the file to write: that would make a new one, and discard its log."""
    if _size(file) == 0:
        # A first crawl makes the catalog before it stores anything, hence the second look.
        if _has_originals(store) and _size(file) == 0:
            raise _lost(str(file), "empty" if file.exists() else "missing")
    elif _is_cut_short(file):
        raise HarvesterError(f"The catalog at {file} is cut short or damaged. {_REMEDY}")


def refuse_unused(catalog: Catalog, store: Store) -> None:
    if _is_unused(catalog) and _has_originals(store) and _is_unused(catalog):
        raise _lost(catalog.place, "empty")


def _lost(place: str, state: str) -> HarvesterError:
    return HarvesterError(f"The catalog at {place} is {state}, but the archive has originals. {_REMEDY}")


def _has_originals(store: Store) -> bool:
    return any(map(_SHA256.fullmatch, store.names()))


def _is_unused(catalog: Catalog) -> bool:
    with catalog.read() as db:
        if format_version(db) == 0:
            return True
        return all(db.scalar(select(table.c.pk).limit(1)) is None for table in (runs, documents))


def _is_cut_short(file: Path) -> bool:
    try:
        with closing(connect_to_read(file)) as connection:
            # While this transaction lasts, no other process can shrink the files.
            connection.execute("BEGIN")
            (count,) = connection.execute("PRAGMA page_count").fetchone()
            (page_size,) = connection.execute("PRAGMA page_size").fetchone()
            return bool(_size(companion(file, "wal")) + _size(file) < max(count, 1) * page_size)
    except sqlite3.DatabaseError as error:
        # Any other failure is reported when the catalog is opened.
        return error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except (FileNotFoundError, NotADirectoryError):
        return 0
