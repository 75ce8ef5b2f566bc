"""Stands between a spider and the engine: what it lists goes to the ledger, and what it loses is an alarm."""

from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, Self

from itemadapter import is_item
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import Response
from scrapy.spidermiddlewares.referer import RefererMiddleware
from twisted.python.failure import Failure

from harvester.crawling.frontier.intake import Checkpoint, Intake, Listed, as_listed
from harvester.crawling.http.headers import header_texts
from harvester.crawling.run.lifecycle import Run
from harvester.crawling.run.spider import BaseSpider, ListingError
from harvester.crawling.services import internals
from harvester.errors import StorageError
from harvester.items import ListedDocument

_BATCH = 500
_BATCH_BYTES = 8 * 1024**2


class ListingMiddleware:
    def __init__(self, spider: BaseSpider, intake: Intake) -> None:
        self._spider = spider
        self._crawler = crawler = spider.crawler
        self._control = spider.control
        self._intake = intake
        internals.set_default_errback_of_rules(spider, spider.lose_listing)
        crawler.signals.connect(self._watch_request, signals.request_scheduled)
        crawler.signals.connect(self._report_bug, signals.spider_error)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        run = Run.of(crawler)
        return cls(run.spider, run.intake)

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        try:
            async for other in self._entering(start, None):
                yield other
        except ListingError as error:
            self._control.alarm(str(error))
        except CloseSpider:
            raise
        except Exception as error:
            self._control.abort(error)

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        try:
            async for other in self._entering(result, response):
                yield other
        except StorageError as error:
            self._control.abort(error)

    def process_spider_exception(self, response: Response, exception: Exception) -> list[Any] | None:
        if not isinstance(exception, ListingError):
            return None
        self._control.alarm(f"The listing {response.url} made no sense. {exception}")
        return []

    async def _entering(self, output: AsyncIterator[Any], response: Response | None) -> AsyncIterator[Any]:
        public_only = bool(response and response.meta.get("public_only"))
        batch: list[Listed] = []
        size = 0
        async for item in output:
            if isinstance(item, Request) and public_only:
                item.meta["public_only"] = True
            if not is_item(item):
                yield item
                continue
            listed = as_listed(item)
            if isinstance(listed, ListedDocument):
                size += len(listed.body or b"")
                listed = self._found_on(response, listed) if response else listed
            batch.append(listed)
            if isinstance(listed, Checkpoint) or len(batch) >= _BATCH or size >= _BATCH_BYTES:
                await self._intake.enter(batch, public_only=public_only)
                batch, size = [], 0
        await self._intake.enter(batch, public_only=public_only)

    def _found_on(self, response: Response, listed: ListedDocument) -> ListedDocument:
        """Adds the page's headers if it is the document, and else a Referer, by Scrapy's policy."""
        if listed.body is response.body:
            headers = listed.response_headers or header_texts(response.headers)
            return replace(listed, response_headers=headers, response_status=response.status)
        if referrers := self._crawler.get_spider_middleware(RefererMiddleware):
            with suppress(ValueError):
                request = referrers.get_processed_request(Request(listed.url), response)
                if request:
                    return replace(listed, headers=header_texts(request.headers) | listed.headers)
        return listed

    def _watch_request(self, request: Request) -> None:
        request.errback = request.errback or self._spider.lose_listing

    def _report_bug(self, failure: Failure, response: Response | Failure | None) -> None:
        place = getattr(getattr(response, "request", None), "url", "")
        self._control.alarm(f"The listing {place} could not be read: {failure.value!r}")
