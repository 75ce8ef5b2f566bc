"""The archive itself."""

from typing import Any, ClassVar

from extractors.model import Page
from harvester import values
from harvester.archive.db.catalog import Db
from harvester.archive.ledger import articles, entries
from harvester.archive.records.filters import HELP, PARSERS, Filters
from harvester.crawling.arguments import TEXT, Argument
from harvester.crawling.source import Source
from harvester.crawling.spider import HarvestSpider


def _methods(value: Any) -> list[str]:
    return [values.choice("text", "ocr-layer", "ocr", "none")(word) for word in values.words(value)]


class OfflineSource(Source):
    delay = 0


class ReprocessSpider(HarvestSpider):
    """Passes stored originals through the later stages again, without the network."""

    name = "reprocess"
    source = OfflineSource()
    arguments: ClassVar = {name: Argument(parse, HELP[name]) for name, parse in PARSERS.items()} | {
        "method": Argument(_methods, "Read again only the pages that were read by these methods."),
        "max_quality": Argument(values.fraction, "Read again only the pages that score this or less."),
        "text": TEXT,
    }

    def enlist(self, db: Db, run_pk: int, *, rested: bool) -> None:
        options = self.options
        filters = Filters(**{name: options[name] for name in PARSERS if options[name] is not None})
        # People's decisions come first: they may name another version than the current one.
        entries.adopt(db, run_pk, entries.Backlog(offline=True))
        entries.enlist_stored(db, run_pk, filters, options["method"] or [], options["max_quality"])
        if self.as_article is not None:
            articles.choose_on_list(db, run_pk, filters, self.as_article)
        if options["list_only"]:
            entries.queue_rereads(db, run_pk)

    def reads_again(self, page: Page) -> bool:
        methods, most = self.options["method"], self.options["max_quality"]
        poor_enough = most is None or (page.quality is not None and page.quality <= most)
        return poor_enough and (methods is None or page.method in methods)
