"""Enters a listed document in the ledger, which decides whether it is new or due."""

from typing import Any

from scrapy.exceptions import DropItem

from harvester.crawling.frontier import listings
from harvester.items import Checkpoint, ListedDocument
from pipelines.stage import Stage


class Ledger(Stage):
    async def process_item(self, item: Any) -> Any:
        """Only an errback's items come this way. The spider middleware enters all others, in batches."""
        if isinstance(item, ListedDocument | Checkpoint):
            await listings.enter(self.run, [item], public_only=False)
            raise DropItem("It comes back from the ledger when it is due.", log_level="DEBUG")
        return item
