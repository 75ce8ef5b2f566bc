"""Documents that others have listed."""

from typing import ClassVar

from harvester import values
from harvester.archive.db.catalog import Db
from harvester.archive.ledger import entries
from harvester.config import Config, refuse_unknown
from harvester.crawling.arguments import WATCH, Argument
from harvester.crawling.spider import HarvestSpider


class WorkerSpider(HarvestSpider):
    """Takes pending documents from the ledger, each under the rules of its own source."""

    name = "worker"
    takes_others_documents = True
    arguments: ClassVar = {
        "source": Argument(values.words, "Take only documents of these sources."),
        "watch": WATCH,
    }

    def prepare(self, config: Config) -> None:
        refuse_unknown("source", self.options["source"] or [], self.sources.by_name)

    def enlist(self, db: Db, run_pk: int, *, rested: bool) -> None:
        entries.adopt(db, run_pk, entries.Backlog(sources=tuple(self.options["source"] or ())), rested=rested)
