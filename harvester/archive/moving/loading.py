"""Loads a SQLite catalog into PostgreSQL, table by table, and compares the two."""

import hashlib
from collections.abc import Callable
from itertools import islice
from typing import Any

from sqlalchemy import JSON, Result, Table, Text, cast, delete, func, insert, select, text, update

from harvester.archive.db.catalog import AnySelect, Catalog, Db
from harvester.archive.db.locations import arrival
from harvester.archive.db.postgres.copy import copy_rows
from harvester.archive.db.schema import pages
from harvester.archive.db.subjects import all_tables
from harvester.archive.search.indexes import index_of
from harvester.archive.search.postgres import search
from harvester.archive.search.textindex import search_digests
from harvester.archive.search.vocabulary import search_words
from harvester.errors import HarvesterError

ROWS_AT_A_TIME = 5000
_INDEXED_AT_A_TIME = 2000
_TABLES = all_tables().sorted_tables
_INDEX = (search, search_digests, search_words)

Report = Callable[[str], None]


class Loading:
    """`source` is one snapshot throughout. The target cannot be opened as an archive until `finish` ends."""

    def __init__(self, source: Db, target: Catalog, report: Report) -> None:
        self._source = source
        self._target = target
        self._report = report
        self._digests = {table.name: _digest(source, table) for table in _TABLES}
        self._digest = hashlib.sha256(repr(self._digests).encode()).hexdigest()

    def reserve(self) -> bool:
        """False if this very catalog has been moved already."""
        with self._target.write() as db:
            earlier = db.execute(select(arrival)).first()
            if earlier and earlier.digest == self._digest:
                return not earlier.is_complete
            if earlier and not earlier.is_complete:
                self._report("The catalog has changed since the last attempt, so its copy starts again.")
                _empty(db)
            elif any(db.scalar(select(select(table).exists())) for table in _TABLES):
                raise HarvesterError(
                    f"{self._target.place} holds another archive, or an earlier state of this one. "
                    "Archives cannot be merged: name an empty database. Nothing was changed."
                )
            db.execute(delete(arrival))
            db.execute(insert(arrival).values(digest=self._digest, is_complete=False))
        return True

    def finish(self) -> None:
        for table in _TABLES:
            self._copy(table)
        self._index()
        with self._target.write() as db:
            self._check_reservation(db)
            differing = [t.name for t in _TABLES if _digest(db, t) != self._digests[t.name]]
            if differing:
                _empty(db)
            else:
                _continue_numbering(db)
                db.execute(text(f"ANALYZE {_table_names(db)}"))
                db.execute(update(arrival).values(is_complete=True))
        if differing:
            raise HarvesterError(
                f"The copy of the table {differing[0]} differed from the original, and was discarded. "
                "Run the command again."
            )

    def _copy(self, table: Table) -> None:
        with self._target.read() as db:
            done = db.execute(select(func.count()).select_from(table)).scalar_one()
        # A row refers only to earlier rows of its own table.
        remaining = _select_all(table).order_by(*table.primary_key).offset(done)
        total = self._digests[table.name][0]
        with _stream(self._source, remaining) as rows:
            while done < total:
                with self._target.write() as db:
                    self._check_reservation(db)
                    done += copy_rows(db, table, islice(rows, ROWS_AT_A_TIME))
                self._report(f"Table {table.name}: {done:,} of {total:,} rows")

    def _index(self) -> None:
        last_indexed = select(func.coalesce(func.max(search_digests.c.page_pk), 0)).scalar_subquery()
        searched = pages.c.search_extra.is_not(None)
        following = select(*pages.c["pk", "text", "search_extra"]).where(searched, pages.c.pk > last_indexed)
        following = following.order_by(pages.c.pk).limit(_INDEXED_AT_A_TIME)
        with self._target.read() as db:
            done = db.execute(select(func.count()).select_from(search_digests)).scalar_one()
            total = db.execute(select(func.count()).where(searched)).scalar_one()
        while done < total:
            with self._target.write() as db:
                self._check_reservation(db)
                sources = [(pk, body, heading) for pk, body, heading in db.execute(following)]
                index_of(db).add_pages(db, sources)
            if not sources:
                break
            done += len(sources)
            self._report(f"Search index: {done:,} of {total:,} pages")

    def _check_reservation(self, db: Db) -> None:
        if db.execute(select(arrival)).first() != (self._digest, False):
            raise HarvesterError(f"Another `harvester move` has taken over {self._target.place}.")


def _select_all(table: Table) -> AnySelect:
    """With JSON as its text, which keeps NULL and null apart."""
    return select(*(cast(each, Text) if isinstance(each.type, JSON) else each for each in table.c))


def _stream(db: Db, rows: AnySelect) -> Result[*tuple[Any, ...]]:
    return db.execute(rows, execution_options={"yield_per": 100})


def _digest(db: Db, table: Table) -> tuple[int, int]:
    """The number of rows and the sum of their hashes, which no order of sorting changes."""
    count = total = 0
    with _stream(db, _select_all(table)) as rows:
        for row in rows:
            count += 1
            total += int.from_bytes(hashlib.sha256(ascii(tuple(row)).encode()).digest())
    return count, total


def _continue_numbering(db: Db) -> None:
    for table in _TABLES:
        if (key := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, key.name)
            db.execute(select(func.setval(sequence, func.coalesce(func.max(key), 0) + 1, False)))


def _empty(db: Db) -> None:
    db.execute(text(f"TRUNCATE {_table_names(db)}"))


def _table_names(db: Db) -> str:
    return ", ".join(map(db.dialect.identifier_preparer.quote, [each.name for each in (*_TABLES, *_INDEX)]))
