"""Enters listed documents into the ledger. From there the feeder takes them to the pipelines."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from itemadapter import ItemAdapter

from harvester.archive.db.catalog import Db
from harvester.archive.ledger import listing
from harvester.crawling import incoming
from harvester.crawling.frontier.tidying import stored_request, tidied
from harvester.crawling.services.catalog import CatalogAccess
from harvester.items import Entry, ListedDocument, Postponed
from harvester.records import Record


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """A write to the catalog that is committed with the documents yielded before it, or not at all."""

    write: Callable[[Db], object]


Listed = ListedDocument | Checkpoint


def as_listed(item: Any) -> Listed:
    return item if isinstance(item, Listed) else ListedDocument(**ItemAdapter(item))


class Intake:
    def __init__(
        self,
        spider: str,
        lister: listing.Lister,
        catalog: CatalogAccess,
        folder: Path,
        on_entry: Callable[[], None],
        preview: Callable[[Iterable[Record]], Awaitable[None]] | None,
    ) -> None:
        """`folder` is the archive's. A dry run gives `preview`, which gets the documents instead."""
        self._spider = spider
        self._lister = lister
        self._catalog = catalog
        self._folder = folder
        self._on_entry = on_entry
        self._preview = preview
        # By record id: the headers and meta of documents whose rows may not hold them.
        self._secrets: dict[str, dict[str, Any]] = {}

    async def enter(self, items: Sequence[Listed], *, public_only: bool, have_changed: bool = False) -> None:
        """All in one transaction. Held documents that `have_changed` are queued for a refresh."""
        if not items:
            return
        documents = [tidied(item, self._spider) for item in items if isinstance(item, ListedDocument)]
        if self._preview:
            await self._preview(map(self._pending, documents))
            return
        plain: list[ListedDocument] = []
        secret: list[ListedDocument] = []
        for each in documents:
            each.request = stored_request(each)
            if "withheld" in each.request:
                self._secrets[listing.record_id(each)] = {"headers": each.headers, "meta": each.meta}
                secret.append(each)
            else:
                plain.append(each)

        lister = replace(self._lister, refresh=True, list_only=True) if have_changed else self._lister

        def write(db: Db) -> None:
            listing.enter(db, lister, plain, public_only=public_only)
            # In a scope of their own, so that the next run does not take them up before it has listed them.
            apart = replace(lister, scope=f"{lister.scope} secret")
            listing.enter(db, apart, secret, public_only=public_only)
            incoming.keep_bodies(db, self._folder, documents, self._lister.run_pk)
            for item in items:
                if isinstance(item, Checkpoint):
                    item.write(db)

        await self._catalog.write(write)
        self._on_entry()

    def with_secrets(self, entry: Entry) -> Entry:
        """Raises Postponed if it needs secrets that this run does not have."""
        if "withheld" not in entry.request:
            return entry
        if entry.id not in self._secrets:
            names = ", ".join(entry.request["withheld"])
            raise Postponed(
                f"Documents of '{entry.source}' stay pending: they need {names}, "
                "which is never stored. Run the crawl that listed them, without list_only."
            )
        return replace(entry, request=entry.request | self._secrets[entry.id])

    def _pending(self, listed: ListedDocument) -> Record:
        return Record(
            id=listing.record_id(listed),
            source=listed.source,
            url=listed.url,
            name=listed.name,
            tags=self._lister.tags,
            title=listed.title,
            date=listed.date,
            metadata=listed.metadata,
        )
