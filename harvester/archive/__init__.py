"""Originals, catalog, search and audit. It knows no one source or derived structure."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from os import PathLike
from typing import TYPE_CHECKING, Any, Self

from harvester.archive import derivations
from harvester.archive.db import locations, presence, sqlite
from harvester.archive.db.catalog import Db
from harvester.archive.db.migrations import bring_up_to_date, format_version
from harvester.archive.records import retrieval
from harvester.archive.records.filters import Filters
from harvester.archive.reindexing import reindex
from harvester.archive.results.hit import Hit
from harvester.config import Config, load_config
from harvester.errors import HarvesterError
from harvester.records import Record

if TYPE_CHECKING:
    from harvester.archive.results.search import Search


class Archive:
    """A collection of documents. Only `documents`, `search`, `count`, `look_up` and `close` are public."""

    def __init__(
        self, folder: str | PathLike[str] | None = None, *, config: Config | None = None, create: bool = False
    ) -> None:
        self.config = config or load_config(overrides={"HARVESTER_ARCHIVE": folder})
        self.folder = self.config.archive.absolute()
        locations.refuse_split(self.config)
        if not exists(self.config) and not create:
            place = (
                f"the database that {locations.DATABASE} names"
                if self.config[locations.DATABASE]
                else self.folder
            )
            raise HarvesterError(
                f"There is no archive in {place}. Name its folder with --archive or "
                "HARVESTER_ARCHIVE, or start one with `harvester crawl`."
            )
        self.folder.mkdir(parents=True, exist_ok=True)
        self.store = locations.open_store(self.config)
        self.catalog = locations.open_catalog(self.config, reindex)
        try:
            presence.refuse_unused(self.catalog, self.store)
            bring_up_to_date(self.catalog, reindex)
            with self.catalog.read() as db:
                locations.refuse_half_moved(db)
        except BaseException:
            self.close()
            raise

    def documents(self, *, pages: bool = True, search: str | None = None, **filters: Any) -> Iterator[Record]:
        """The current version of each record that passes the filters, in the order of their ids.

        With `search`, only those on a page of which that query is found.
        """
        chosen = Filters.of(**filters)
        with self.catalog.read() as db:
            if search is not None:
                chosen = _search(db, search, chosen).as_filters()
            else:
                for notice in derivations.blind_spots(db, chosen):
                    warnings.warn(notice, stacklevel=2)
        return self.select(chosen, pages=pages)

    def search(self, query: str, *, limit: int = 20, **filters: Any) -> list[Hit]:
        """The pages that the query finds, best first."""
        with self.catalog.read() as db:
            return _search(db, query, Filters.of(**filters)).best(limit)

    def count(self, query: str, **filters: Any) -> int:
        """How many pages the query finds."""
        with self.catalog.read() as db:
            return _search(db, query, Filters.of(**filters)).count

    def look_up(self, name: str, *, limit: int = 20, **filters: Any) -> list[dict[str, Any]]:
        """What a name or a citation stands for, such as a case, as `harvester search --json` lists it."""
        with self.catalog.read() as db:
            found = derivations.matches(db, name, Filters.of(**filters), limit)
        return [match.fields for match in found]

    def select(self, filters: Filters, *, pages: bool = False) -> Iterator[Record]:
        with self.catalog.read() as db:
            yield from retrieval.records(db, filters, with_pages=pages)

    def close(self) -> None:
        self.catalog.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def _search(db: Db, query: str, filters: Filters) -> "Search":
    from harvester.archive.results.search import Search

    found = Search(db, query, filters)
    for warning in (*found.query.warnings, *derivations.blind_spots(db, filters)):
        warnings.warn(warning, stacklevel=3)
    return found


def exists(config: Config) -> bool:
    """Raises HarvesterError where there are originals whose catalog is lost."""
    store = locations.open_store(config)
    if config[locations.DATABASE]:
        with closing(locations.open_catalog(config, reindex)) as catalog:
            with catalog.read() as db:
                if format_version(db) > 0:
                    return True
            presence.refuse_unused(catalog, store)
            return False
    file = config.archive.absolute() / sqlite.FILE_NAME
    presence.refuse_lost_file(file, store)
    return file.is_file()
