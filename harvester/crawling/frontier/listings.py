"""Enters what spiders yield into the ledger. From there the feeder takes it to the pipelines."""

import hashlib
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from typing import Any, Self

from itemadapter import ItemAdapter, is_item
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import Response
from twisted.python.failure import Failure

from extractors.text.cleaning import clean_line, clean_value
from harvester.archive.db.catalog import Db
from harvester.archive.ledger import listing
from harvester.crawling.http.addresses import without_credentials
from harvester.crawling.run.lifecycle import Run
from harvester.crawling.spider import ListingError
from harvester.errors import StorageError
from harvester.items import Checkpoint, ListedDocument
from harvester.records import Record

_BATCH = 500
# PostgreSQL cannot index a much longer id.
_LONGEST_KEY = 1000


class ListingMiddleware:
    def __init__(self, run: Run) -> None:
        self._run = run
        run.crawler.signals.connect(self._watch_request, signals.request_scheduled)
        run.crawler.signals.connect(self._report_bug, signals.spider_error)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(Run.of(crawler))

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        try:
            async for other in self._entering(start, public_only=False):
                yield other
        except ListingError as error:
            self._run.alarm(str(error))
        except CloseSpider:
            raise
        except Exception as error:
            self._run.abort(error)

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        try:
            async for other in self._entering(result, public_only=bool(response.meta.get("public_only"))):
                yield other
        except StorageError as error:
            self._run.abort(error)

    def process_spider_exception(self, response: Response, exception: Exception) -> list[Any] | None:
        if not isinstance(exception, ListingError):
            return None
        self._run.alarm(f"The listing {response.url} made no sense. {exception}")
        return []

    async def _entering(self, output: AsyncIterator[Any], *, public_only: bool) -> AsyncIterator[Any]:
        batch: list[ListedDocument | Checkpoint] = []
        async for item in output:
            if isinstance(item, Request) and public_only:
                item.meta["public_only"] = True
            if not is_item(item):
                yield item
                continue
            is_ours = isinstance(item, ListedDocument | Checkpoint)
            batch.append(item if is_ours else ListedDocument(**ItemAdapter(item)))
            if isinstance(item, Checkpoint) or len(batch) >= _BATCH:
                await enter(self._run, batch, public_only=public_only)
                batch = []
        await enter(self._run, batch, public_only=public_only)

    def _watch_request(self, request: Request) -> None:
        request.errback = request.errback or self._run.spider.lose_listing

    def _report_bug(self, failure: Failure, response: Response | Failure | None) -> None:
        place = getattr(getattr(response, "request", None), "url", "")
        self._run.alarm(f"The listing {place} could not be read: {failure.value!r}")


async def enter(run: Run, items: Sequence[ListedDocument | Checkpoint], *, public_only: bool) -> None:
    """All in one transaction."""
    if not items:
        return
    documents = [_tidied(item, run.spider.name) for item in items if isinstance(item, ListedDocument)]
    options = run.spider.options
    tags = options["tag"] or []
    if options["dry_run"]:
        await run.preview(_pending(document, tags) for document in documents)
        return
    lister = listing.Lister(
        run_pk=run.pk, scope=run.scope, tags=tags, refresh=options["refresh"], list_only=options["list_only"]
    )

    def write(db: Db) -> None:
        listing.enter(db, lister, documents, public_only=public_only)
        for item in items:
            if isinstance(item, Checkpoint):
                item.write(db)

    await run.write(write)
    run.feeder.wake()


def _tidied(listed: ListedDocument, spider: str) -> ListedDocument:
    """Strangers wrote these values."""
    return replace(
        listed,
        source=listed.source or spider,
        key=tidy_key(listed.key),
        url=without_credentials(clean_line(listed.url) if not listed.url.isprintable() else listed.url),
        name=clean_line(listed.name) or None if listed.name else None,
        title=clean_line(listed.title) or None if listed.title else None,
        metadata=clean_value(listed.metadata) if listed.metadata else {},
        details=clean_value(listed.details) if listed.details else {},
    )


def tidy_key(key: str) -> str:
    """The key as it stands in a record's id. Keys that differ stay different."""
    # "!/" parts a member's id from its parent's.
    tidy = without_credentials(key).replace("!/", "%21/")
    if not tidy.isprintable() or len(tidy.encode()) > _LONGEST_KEY:
        digest = hashlib.sha256(tidy.encode(errors="backslashreplace")).hexdigest()[:16]
        return f"{clean_line(tidy).encode()[: _LONGEST_KEY - 20].decode(errors='ignore')}~{digest}"
    return tidy


def _pending(listed: ListedDocument, tags: list[str]) -> Record:
    return Record(
        id=listing.record_id(listed),
        source=listed.source,
        url=listed.url,
        name=listed.name,
        tags=tags,
        title=listed.title,
        date=listed.date,
        metadata=listed.metadata,
    )
