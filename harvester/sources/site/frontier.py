"""Where a walk keeps its pages: in the catalog, or for a dry run in memory."""

from collections.abc import Callable, Sequence
from typing import Concatenate, ParamSpec, TypeVar

from harvester.archive.db.catalog import Db
from harvester.crawling.frontier.intake import Checkpoint
from harvester.crawling.run.lifecycle import Run
from harvester.items import ListedDocument
from harvester.sources.site.store import pages

P = ParamSpec("P")
T = TypeVar("T")


class Frontier:
    """Calls the functions of `store.pages` for the scope of this run."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._scratch = pages.in_memory() if run.is_dry else None

    async def read(self, query: Callable[Concatenate[Db, str, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        if self._scratch:
            return query(self._scratch, self._run.scope, *args, **kwargs)
        return await self._run.catalog.read(query, self._run.scope, *args, **kwargs)

    async def write(
        self, change: Callable[Concatenate[Db, str, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        if self._scratch:
            return change(self._scratch, self._run.scope, *args, **kwargs)
        return await self._run.catalog.write(change, self._run.scope, *args, **kwargs)

    async def commit(
        self, documents: Sequence[ListedDocument], change: Callable[[Db, str], None], *, public_only: bool
    ) -> None:
        """The documents and the change, in one transaction."""
        checkpoint = Checkpoint(lambda db: change(db, self._run.scope))
        await self._run.intake.enter([*documents, checkpoint], public_only=public_only)
        if self._scratch:
            checkpoint.write(self._scratch)
