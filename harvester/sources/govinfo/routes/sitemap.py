"""govinfo's sitemaps, which name every package, and MODS, which names a package's committees."""

import logging
from collections.abc import AsyncIterator
from dataclasses import asdict
from functools import partial
from typing import Any

from extractors.errors import ExtractionError
from extractors.govinfo.mods import CommitteeMention, read_mods
from extractors.govinfo.premis import MODS
from harvester.archive.ledger import memos
from harvester.crawling.frontier.intake import Checkpoint, Listed
from harvester.sources.govinfo.addresses import package_id, record_url, sitemap_index_url, sitemap_url
from harvester.sources.govinfo.answers import Trouble
from harvester.sources.govinfo.committees import Committee
from harvester.sources.govinfo.listings import Entry, parse_sitemap
from harvester.sources.govinfo.packages import SOURCE, listed_package
from harvester.sources.govinfo.routes.route import Route, read_listing

logger = logging.getLogger(__name__)

# The collection of packages such as GPO-CPRT-106sprt10. That it has sitemaps is unconfirmed.
_MISFILED = "GPO"


class SitemapRoute(Route):
    name = "sitemap"

    async def read(self, waiting: list[Committee]) -> AsyncIterator[Listed]:
        seen: set[str] = set()
        async for changes in self._sitemaps():
            changes = {package: changed for package, changed in changes.items() if package not in seen}
            seen.update(changes)
            async for item in self._choose(changes, waiting):
                yield item
            if self.run.feeder.has_reached_limit:
                logger.info("The limit is reached, so the rest of the sitemaps is left for a later run.")
                break
        waiting.clear()

    async def _sitemaps(self) -> AsyncIterator[dict[str, str | None]]:
        """For each sitemap, its selected packages with the time of their last change."""
        for collection in [*self.selection.collections, _MISFILED]:
            index_url = sitemap_index_url(self.base_url, collection)
            index = await self._sitemap(index_url, "sitemapindex", is_promised=collection != _MISFILED)
            for address in sorted(filter(self.selection.has_sitemap, index), reverse=True):
                url = sitemap_url(self.base_url, address)
                changes = await self._sitemap(url, "urlset")
                packages = {package: at for loc, at in changes.items() if (package := package_id(loc))}
                if changes and not packages:
                    self.run.control.alarm(
                        f"The sitemap {url} names no package, so the site may have changed."
                    )
                yield {each: at for each, at in packages.items() if self.selection.has_package(each)}

    async def _sitemap(self, url: str, kind: str, *, is_promised: bool = True) -> dict[str, str | None]:
        try:
            return await read_listing(
                self.run.client, url, lambda response: parse_sitemap(response.body, kind)
            )
        except Trouble as trouble:
            if is_promised:
                self.run.control.alarm(f"The sitemap {url} was lost. {trouble.reason}")
            return {}

    async def _choose(self, changes: dict[str, str | None], wanted: list[Committee]) -> AsyncIterator[Listed]:
        known = await self.run.catalog.read(memos.recall, SOURCE, changes)
        unknown = [each for each in changes if each not in known or known[each]["changed"] != changes[each]]
        for package in sorted(changes.keys() - unknown):
            if item := self._listed(package, known[package], wanted):
                yield item
        if unknown:
            logger.info("Reading the MODS records of %d packages, to learn their committees.", len(unknown))
        for package in unknown:
            if self.run.feeder.has_reached_limit:
                return
            if memo := await self._learn(package, changes[package]):
                if item := self._listed(package, memo, wanted):
                    yield item
                yield Checkpoint(partial(memos.note, source=SOURCE, key=package, value=memo))

    async def _learn(self, package: str, changed: str | None) -> dict[str, Any] | None:
        try:
            url = record_url(self.base_url, package, MODS)
            body = await read_listing(self.run.client, url, lambda response: response.body)
            said = (await self.run.workers.call(read_mods, body)).package
        except (Trouble, ExtractionError) as error:
            if isinstance(error, Trouble) and error.kind == "forbidden":
                raise
            self.run.control.refuse_if_stopping()
            self.run.control.alarm(
                f"The committee of {package} is unknown, as its MODS could not be read. {error}"
            )
            return None
        mentions = [asdict(mention) for mention in said.committees]
        return {"changed": changed, "title": said.title, "date": said.date, "committees": mentions}

    def _listed(self, package: str, memo: dict[str, Any], wanted: list[Committee]) -> Listed | None:
        mentions = [CommitteeMention(**each) for each in memo["committees"]]
        keys = [committee.key for committee in wanted if any(map(committee.is_meant_by, mentions))]
        if not keys and not any(mention.chamber in self.selection.chambers for mention in mentions):
            return None
        return listed_package(self.base_url, Entry(package, memo["title"], memo["date"]), keys)
