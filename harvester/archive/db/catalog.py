"""The seam between the archive and its database."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from itertools import islice
from typing import Any, TypeAlias, TypeVar

from sqlalchemy import Connection, Engine, Row, Select
from sqlalchemy.exc import DatabaseError, DataError, IntegrityError

from harvester.errors import StorageError

T = TypeVar("T")

# An open transaction. Code outside this package only passes it on.
Db: TypeAlias = Connection
AnyRow: TypeAlias = Row[*tuple[Any, ...]]
AnySelect: TypeAlias = Select[*tuple[Any, ...]]

ENGINE_OPTIONS: dict[str, Any] = {"json_serializer": partial(json.dumps, separators=(",", ":"))}


class Catalog(ABC):
    """Readers see a snapshot and never wait. Writers take turns, so a writer may trust what it has read."""

    engine: Engine
    # Where it is, for messages. It holds no password.
    place: str
    is_read_only = False

    @contextmanager
    def read(self) -> Iterator[Db]:
        with self._connection() as db:
            yield db

    @contextmanager
    def write(self) -> Iterator[Db]:
        with self._connection() as db, self._writers_turn(db):
            try:
                yield db
                db.commit()
            except BaseException:
                db.rollback()
                raise

    def writable(self) -> AbstractContextManager["Catalog"]:
        """Itself; or, if it is read-only, a copy that is thrown away afterwards."""
        return nullcontext(self)

    def migrate(self) -> AbstractContextManager[Db]:
        """A write that may change the tables themselves."""
        return self.write()

    @abstractmethod
    def now(self, db: Db) -> float:
        """Seconds since the epoch, by the one clock that all users of this catalog share."""

    @abstractmethod
    def hold_run_lock(self, run_pk: int) -> AbstractContextManager[object]:
        """A lock that ends with its process, however that dies."""

    @abstractmethod
    def run_is_alive(self, db: Db, run_pk: int) -> bool: ...

    @abstractmethod
    def back_up(self, label: str) -> None:
        """Keep a copy of the catalog as it is, before a migration changes it."""

    @abstractmethod
    def backups_holding(self, record_ids: Sequence[str]) -> list[str]:
        """Those of the copies made by `back_up` that have any of these records, named for a person."""

    @abstractmethod
    def scrub(self) -> bool:
        """Rewrite the files without what was deleted. False if a reader still holds on to some of that."""

    def structural_faults(self, db: Db) -> list[str]:
        """What is wrong with the database's own files. A database server looks after those itself."""
        return []

    def disconnect(self) -> None:
        """Close the idle connections, so that the next use makes a new one."""
        self.engine.dispose()

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _writers_turn(self, db: Db) -> AbstractContextManager[object]: ...

    @contextmanager
    def _connection(self) -> Iterator[Db]:
        try:
            with self.engine.connect() as db:
                db.info["catalog"] = self
                yield db
        except (DataError, IntegrityError):
            # These are about one document's values, and must not stop a run.
            raise
        except DatabaseError as error:
            raise StorageError(
                f"The catalog at {self.place} cannot be used: {str(error.orig).strip()}. "
                "Check that it is reachable and that its disk has room, and run the command again."
            ) from error


def catalog_of(db: Db) -> Catalog:
    catalog: Catalog = db.info["catalog"]
    return catalog


def batches(values: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    """Lists that are short enough for an IN clause."""
    iterator = iter(values)
    while batch := list(islice(iterator, size)):
        yield batch
