"""What a run asks of its spider."""

from collections.abc import Mapping
from typing import Any, ClassVar

from scrapy import Spider
from twisted.python.failure import Failure

from extractors.model import Page
from harvester.archive.db.catalog import Db
from harvester.archive.ledger import articles, entries
from harvester.config import Config
from harvester.crawling.arguments import COMMON, TEXT, Argument, scope_of
from harvester.crawling.http.failures import reason_for
from harvester.crawling.registry import Sources
from harvester.crawling.services.control import Control
from harvester.crawling.source import Source


class ListingError(Exception):
    """A listing makes no sense. The run goes on, and ends with an alarm."""


class BaseSpider(Spider):
    source: ClassVar[Source] = Source()
    # Besides those that every spider takes.
    arguments: ClassVar[Mapping[str, Argument]] = {}
    # If so, a document whose source is unknown here is left pending.
    takes_others_documents: ClassVar[bool] = False
    # If so, `refresh` also asks for held documents that have left the listing, as withdrawn ones do.
    refreshes_unlisted: ClassVar[bool] = False
    # Every argument, parsed.
    options: dict[str, Any]
    sources: Sources
    control: Control

    @classmethod
    def all_arguments(cls) -> dict[str, Argument]:
        return {**cls.arguments, **{name: each for name, each in COMMON.items() if name not in cls.arguments}}

    @classmethod
    def configured_sources(cls, config: Config) -> Mapping[str, Source]:
        """Further sources that harvester.toml defines for this spider, by their names."""
        return {}

    def preset_arguments(self, config: Config, given: Mapping[str, Any]) -> Mapping[str, Any]:
        """Arguments that one of those given stands for. Only the command line outranks them."""
        return {}

    def scope(self) -> str:
        return scope_of(self.name, self.all_arguments(), self.options)

    @property
    def as_article(self) -> bool | None:
        """What the argument `text` asks for. An operator's spider may have another of that name."""
        if self.arguments.get("text") is not TEXT or self.options["text"] is None:
            return None
        return bool(self.options["text"] == "article")

    def prepare(self, config: Config) -> None:
        """Check the options as a whole, or read a file that they name. Raise UsageError to refuse the run."""

    def enlist(self, db: Db, run_pk: int, *, rested: bool) -> None:
        """Take on work that the ledger already has: by default, what the same command left unfinished."""
        entries.adopt(db, run_pk, entries.Backlog(scope=self.scope()), rested=rested)
        if self.refreshes_unlisted and self.options["refresh"] and not self.options["list_only"]:
            entries.enlist_held(db, run_pk, self.scope())
        if self.refreshes_unlisted and self.as_article is not None:
            articles.choose_in_scope(db, run_pk, self.scope(), self.as_article)

    def reads_again(self, page: Page) -> bool:
        """Whether to read this stored page anew, when its document passes through the stages again."""
        return False

    def lose_listing(self, failure: Failure) -> None:
        """The errback of every request that names none. JOBDIR can store only a spider's own methods."""
        if not self.control.is_stopping:
            url = failure.request.url  # type: ignore[attr-defined]
            self.control.alarm(f"The listing {url} was lost. {reason_for(failure.value)}")
