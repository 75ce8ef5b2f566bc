"""Calls the archive's functions off the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Concatenate, ParamSpec, TypeVar

from harvester.archive.db.catalog import Catalog, Db
from harvester.crawling.services.control import Control
from harvester.errors import StorageError

P = ParamSpec("P")
T = TypeVar("T")


class CatalogAccess:
    def __init__(self, catalog: Catalog, control: Control, *, is_dry: bool) -> None:
        self._catalog = catalog
        self._control = control
        self._is_dry = is_dry
        self.writer = ThreadPoolExecutor(1, "catalog")

    async def read(self, query: Callable[Concatenate[Db, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        def in_transaction() -> T:
            with self._catalog.read() as db:
                return query(db, *args, **kwargs)

        return await asyncio.to_thread(in_transaction)

    async def write(self, change: Callable[Concatenate[Db, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """One transaction. A dry run's is rolled back."""

        def in_transaction() -> T:
            with self._catalog.write() as db:
                result = change(db, *args, **kwargs)
                if self._is_dry:
                    db.rollback()
                return result

        try:
            return await asyncio.wrap_future(self.writer.submit(in_transaction))
        except StorageError as error:
            self._control.abort(error)
            raise
