"""The base of every spider."""

from collections.abc import Collection
from typing import Any, Self, TypeVar

from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from harvester.crawling.arguments import parse_arguments
from harvester.crawling.run.lifecycle import Run
from harvester.crawling.run.spider import BaseSpider, ListingError
from harvester.crawling.run.startup import start_run
from harvester.crawling.services.control import Control

__all__ = ["HarvestSpider", "ListingError", "require"]

Found = TypeVar("Found", bound=Collection[Any])


def require(found: Found, what: str) -> Found:
    """Declare what a listing must contain, so that a changed page is an alarm and not an empty success."""
    if not found:
        raise ListingError(f"It has no {what}, so the site may have changed.")
    return found


class HarvestSpider(BaseSpider):
    """Reads listings, and yields a `ListedDocument` for each document. The pipelines do the rest."""

    run: Run

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        settings.set("DOWNLOAD_DELAY", cls.source.delay, priority="spider")
        super().update_settings(settings)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler)
        spider.control = Control()
        # `scrapy shell` makes its spider after the engine, and `scrapy fetch` wants a single page.
        if crawler.settings.frozen or not crawler.settings.getbool("RUN_ENABLED", True):
            optional = {name: each for name, each in cls.all_arguments().items() if not each.required}
            spider.options = parse_arguments(optional, {})
            return spider
        # An operator's own ADDONS has replaced the project's.
        crawler.settings["ADDONS"].setdefault("harvester.addon.Harvester", 0)
        spider.run = start_run(spider, kwargs)
        return spider

    def alarm(self, message: str) -> None:
        """Tell a person. The run goes on, and ends with exit status 3."""
        self.control.alarm(message)
