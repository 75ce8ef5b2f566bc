"""The base of every spider."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from extractors.model import Page
from harvester.config import Config
from harvester.crawling.arguments import COMMON, Argument, scope_of
from harvester.crawling.http.failures import reason_for
from harvester.crawling.source import Source

if TYPE_CHECKING:
    from harvester.archive.db.catalog import Db
    from harvester.crawling.run.lifecycle import Run

Found = TypeVar("Found", bound=Collection[Any])


class ListingError(Exception):
    """A listing makes no sense. The run goes on, and ends with an alarm."""


def require(found: Found, what: str) -> Found:
    """Declare what a listing must contain, so that a changed page is an alarm and not an empty success."""
    if not found:
        raise ListingError(f"It has no {what}, so the site may have changed.")
    return found


class HarvestSpider(Spider):
    """Reads listings, and yields a `ListedDocument` for each document. The pipelines do the rest."""

    source: ClassVar[Source] = Source()
    # Besides those that every spider takes.
    arguments: ClassVar[Mapping[str, Argument]] = {}
    # Every argument, parsed.
    options: dict[str, Any]
    run: "Run"

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        settings.set("DOWNLOAD_DELAY", cls.source.delay, priority="spider")
        super().update_settings(settings)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        from harvester.crawling.run.startup import start_run

        spider = super().from_crawler(crawler)
        spider.run = start_run(spider, kwargs)
        return spider

    @classmethod
    def all_arguments(cls) -> dict[str, Argument]:
        return {**cls.arguments, **{name: each for name, each in COMMON.items() if name not in cls.arguments}}

    def scope(self) -> str:
        return scope_of(self.name, self.all_arguments(), self.options)

    def prepare(self, config: Config) -> None:
        """Check the options as a whole, or read a file that they name. Raise UsageError to refuse the run."""

    def enlist(self, db: "Db", run_pk: int, *, rested: bool) -> None:
        """Take on work that the ledger already has: by default, what the same command left unfinished."""
        from harvester.archive.ledger import entries

        entries.adopt(db, run_pk, entries.Backlog(scope=self.scope()), rested=rested)

    def reads_again(self, page: Page) -> bool:
        """Whether to read this stored page anew, when its document passes through the stages again."""
        return False

    def alarm(self, message: str) -> None:
        """Tell a person. The run goes on, and ends with exit status 3."""
        self.run.alarm(message)

    def lose_listing(self, failure: Failure) -> None:
        """The errback of every request that names none."""
        if not self.run.is_stopping:
            url = failure.request.url  # type: ignore[attr-defined]
            self.alarm(f"The listing {url} was lost. {reason_for(failure.value)}")
