"""The U.S. Reports case by case, from govinfo."""

from collections.abc import AsyncIterator
from typing import Any, ClassVar

from extractors.errors import ExtractionError
from extractors.govinfo.reports import read_granules
from harvester import values
from harvester.crawling.arguments import Argument
from harvester.crawling.spider import HarvestSpider
from harvester.items import ListedDocument, Postponed
from harvester.sources.govinfo.addresses import BASE_URL, sitemap_index_url, sitemap_url
from harvester.sources.govinfo.answers import Trouble
from harvester.sources.govinfo.listings import parse_sitemap
from harvester.sources.govinfo.routes.route import ENTER_NOW, read_listing
from harvester.sources.usreports.granules import (
    COLLECTION,
    GranuleSource,
    listed_granule,
    mods_url,
    volumes_in,
)


class UsReportsSpider(HarvestSpider):
    """The U.S. Reports from volume 2 on, as govinfo has them: a file for each case."""

    name = "usreports"
    source = GranuleSource()
    refreshes_unlisted = True
    arguments: ClassVar = {
        "volumes": Argument(values.numbers, "Such as `347,400-410`. By default, all."),
        "base_url": Argument(values.web_address, "The address of govinfo, or of a mirror.", BASE_URL),
    }

    async def start(self) -> AsyncIterator[Any]:
        self._base_url = self.options["base_url"].rstrip("/")
        self._absent: list[int] = []
        try:
            volumes = self.options["volumes"] or sorted(await self._all_volumes())
            for volume in volumes:
                if self.run.feeder.has_reached_limit:
                    break
                for document in await self._documents(volume):
                    yield document
                yield ENTER_NOW
        except Postponed:
            # The run is stopping, or the host has asked to be left alone and that is reported already.
            return
        if self._absent:
            report = self.alarm if len(self._absent) == len(volumes) else self.logger.warning
            report(f"Volumes that govinfo does not have: {', '.join(map(str, self._absent))}.")

    async def _all_volumes(self) -> set[int]:
        volumes: set[int] = set()
        for address in await self._sitemap(sitemap_index_url(self._base_url, COLLECTION), "sitemapindex"):
            volumes |= volumes_in(await self._sitemap(sitemap_url(self._base_url, address), "urlset"))
        if not volumes:
            self.alarm("govinfo's sitemaps gave no volume of the U.S. Reports. Name some with -a volumes=.")
        return volumes

    async def _sitemap(self, url: str, kind: str) -> list[str]:
        try:
            return list(await read_listing(self.run.client, url, lambda page: parse_sitemap(page.body, kind)))
        except Trouble as trouble:
            self.alarm(f"The sitemap {url} was lost. {trouble.reason}")
            return []

    async def _documents(self, volume: int) -> list[ListedDocument]:
        try:
            mods = await read_listing(
                self.run.client, mods_url(self._base_url, volume), lambda page: page.body
            )
            granules = await self.run.workers.call(read_granules, mods)
        except (Trouble, ExtractionError) as error:
            self.run.control.refuse_if_stopping()
            if isinstance(error, Trouble) and error.kind == "absent":
                self._absent.append(volume)
            else:
                self.alarm(f"Volume {volume} was left out, as its MODS record could not be read. {error}")
            return []
        if not any(each.first_page for each in granules):
            self.alarm(f"The MODS record of volume {volume} lists no case, so the site may have changed.")
        return [listed_granule(self._base_url, volume, each) for each in granules]
