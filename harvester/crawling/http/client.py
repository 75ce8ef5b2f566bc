"""Lets a command make a few requests under a crawl's rules of politeness."""

from collections.abc import AsyncIterator
from typing import Any, TypeVar

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings

from harvester.archive.db.catalog import Db
from harvester.crawling.spider import HarvestSpider
from harvester.errors import Exit, HarvesterError


class Errand(HarvestSpider):
    """A spider that lists nothing. `go` makes its requests, and notes what it finds."""

    async def go(self) -> None:
        raise NotImplementedError

    def enlist(self, db: Db, run_pk: int, *, rested: bool) -> None:
        """The ledger's work is none of its business."""

    async def start(self) -> AsyncIterator[Any]:
        await self.go()
        # Scrapy wants a generator.
        return
        yield


Runner = TypeVar("Runner", bound=Errand)


def run_errand(kind: type[Runner], archive: str | None, **arguments: Any) -> Runner:
    """Gives the spider, with whatever it has noted. It is a silent dry run; a process can make only one."""
    settings = Settings()
    settings.setmodule("harvester.settings", priority="project")
    settings.setdict({"HARVESTER_ARCHIVE": archive, "HARVESTER_WORKERS": 1, "LOG_ENABLED": False}, "cmdline")
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler(kind)
    crawling = process.crawl(crawler, dry_run=1, **arguments)
    process.start()
    if crawling.done() and not crawling.cancelled():
        crawling.result()
    spider = crawler.spider
    assert isinstance(spider, kind)
    if spider.run.finish("shutdown") == Exit.COULD_NOT_RUN or spider.run.error:
        raise spider.run.error or HarvesterError("It was stopped before it was done, and changed nothing.")
    return spider
