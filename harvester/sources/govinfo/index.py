"""Fetches the index of committees for `harvester committees`."""

from harvester.crawling.http.client import Errand, run_errand
from harvester.errors import HarvesterError
from harvester.items import Postponed
from harvester.sources.govinfo.answers import Trouble
from harvester.sources.govinfo.committees import Committee
from harvester.spiders.gpo import GpoSpider


class _IndexReader(Errand, GpoSpider):
    """Has that spider's name, and so its section of harvester.toml."""

    found: list[Committee]

    async def go(self) -> None:
        try:
            self.found = await self.read_index()
        except (Trouble, Postponed) as error:
            raise HarvesterError(f"The index of committees could not be read. {error}") from None


def fetch_index(base_url: str | None) -> list[Committee]:
    return run_errand(_IndexReader, None, **({"base_url": base_url} if base_url else {})).found
