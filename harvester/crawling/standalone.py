"""The polite client outside a run: for a command, a stock spider, `scrapy shell` and `scrapy fetch`."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from scrapy import signals
from scrapy.crawler import AsyncCrawlerRunner, Crawler
from scrapy.settings import Settings
from scrapy.utils.log import configure_logging
from scrapy.utils.spider import DefaultSpider

from harvester.crawling.http.client import Client
from harvester.crawling.registry import Sources
from harvester.crawling.run.lifecycle import Run
from harvester.crawling.services.control import Control
from harvester.errors import HarvesterError

T = TypeVar("T")


class ClientExtension:
    """Gives each crawler its client: the run's, or one of its own."""

    @staticmethod
    def from_crawler(crawler: Crawler) -> Client:
        if run := Run.find(crawler):
            return run.client
        name = (crawler.spider or crawler.spidercls).name
        return Client(crawler, Control(), Sources(crawler.settings, name).get)


def with_client(work: Callable[[Client], Awaitable[T]], source: str = "default") -> T:
    """Run `work` silently, with the delays of `source` and the settings in its section of harvester.toml."""
    settings = Settings()
    settings.setmodule("harvester.settings", priority="project")
    settings.setdict({"LOG_ENABLED": False, "TWISTED_REACTOR_ENABLED": False}, "cmdline")
    configure_logging(settings)

    async def main() -> T:
        # Scrapy's downloader works only between the opening and the closing of a spider.
        crawler = AsyncCrawlerRunner(settings).create_crawler(DefaultSpider)
        working: list[asyncio.Future[T]] = []

        async def when_open() -> None:
            working.append(asyncio.ensure_future(work(Client.of(crawler))))
            await asyncio.wait(working)

        crawler.signals.connect(when_open, signals.spider_opened)
        await crawler.crawl_async(name=source)
        return working[0].result()

    try:
        return asyncio.run(main())
    except KeyboardInterrupt:
        raise HarvesterError("It was stopped before it was done, and changed nothing.") from None
