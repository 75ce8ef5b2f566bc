"""Finds the feeds behind home pages for `harvester feeds add`, under a crawl's rules of politeness."""

import asyncio
from collections.abc import Sequence

from scrapy.exceptions import IgnoreRequest

from extractors.errors import ExtractionError
from extractors.feeds.model import Subscription
from harvester.crawling.http.client import Errand, run_errand
from harvester.items import Verdict
from harvester.sources.feeds.polling import poll
from harvester.spiders.feeds import FeedsSpider


class _Scout(Errand, FeedsSpider):
    """Has that spider's name, and so its section of harvester.toml."""

    found: dict[str, Subscription | Exception]

    async def go(self) -> None:
        urls = self.options["feeds"]
        self.found = dict(zip(urls, await asyncio.gather(*map(self._look_at, urls)), strict=True))

    async def _look_at(self, url: str) -> Subscription | Exception:
        try:
            found = await poll(self.run, url, discover=True)
        except (Verdict, IgnoreRequest, ExtractionError) as error:
            return error
        assert found.feed is not None
        return Subscription(
            found.url, found.feed.title, found.feed.home_page, url if url != found.url else None
        )


def scout(urls: Sequence[str], archive: str | None) -> dict[str, Subscription | Exception]:
    """For each address its feed, or why none was found."""
    return run_errand(_Scout, archive, feeds=list(urls)).found
