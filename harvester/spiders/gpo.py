"""The papers of congressional committees, from govinfo."""

import re
from collections.abc import AsyncIterator
from datetime import date
from typing import Any, ClassVar

from harvester import values
from harvester.config import Config
from harvester.crawling.arguments import Argument
from harvester.crawling.spider import HarvestSpider
from harvester.items import ListedDocument, Postponed
from harvester.sources.govinfo.addresses import BASE_URL, congress_on
from harvester.sources.govinfo.answers import Trouble
from harvester.sources.govinfo.committees import Committee, chambers_in, choose, taken_on_trust
from harvester.sources.govinfo.index import fetch_index
from harvester.sources.govinfo.packages import COMMITTEE_PAPERS, SOURCE
from harvester.sources.govinfo.routes.browser import BrowserRoute
from harvester.sources.govinfo.routes.listing import ListingRoute
from harvester.sources.govinfo.routes.route import Route
from harvester.sources.govinfo.routes.sitemap import SitemapRoute
from harvester.sources.govinfo.selection import Selection
from harvester.sources.govinfo.source import PackageSource

# In the order in which `auto` tries them.
_ROUTES: dict[str, type[Route]] = {"listing": ListingRoute, "browser": BrowserRoute, "sitemap": SitemapRoute}
# Those that committee pages have.
_COLLECTIONS = (*COMMITTEE_PAPERS, "CDOC", "BILLS")
# Papers of so many ended Congresses are still being printed.
_LATE_CONGRESSES = 2


def _committees(value: Any) -> list[str]:
    return sorted({word.lower() for word in values.words(value)})


def _collections(value: Any) -> list[str]:
    named = {word.upper() for word in values.words(value)}
    if not named <= set(_COLLECTIONS):
        raise ValueError(
            "expected CHRG (hearings), CRPT (reports), CPRT (prints), CDOC (documents) or BILLS, with commas"
        )
    return [code for code in _COLLECTIONS if code in named]


def _congresses(value: Any) -> list[int] | str:
    words = [re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", word.lower()) for word in values.words(value)]
    if words == ["all"]:
        return "all"
    current = congress_on(date.today())
    words = [f"{current - _LATE_CONGRESSES}-{current}" if word == "recent" else word for word in words]
    try:
        numbers = values.numbers([word.replace("current", str(current)) for word in words])
    except ValueError:
        numbers = []
    if not numbers or numbers[0] < 1 or numbers[-1] > current + 1:
        raise ValueError(f"expected `recent`, `all`, or Congresses from 1 to {current}, such as 110-112,118")
    return numbers


class GpoSpider(HarvestSpider):
    """The hearings, reports and prints of congressional committees, from govinfo."""

    name = SOURCE
    source = PackageSource()
    refreshes_unlisted = True
    arguments: ClassVar = {
        "committees": Argument(
            _committees, "Such as `senate-finance` (see `harvester committees`), a chamber, or `all`.", "all"
        ),
        "collections": Argument(
            _collections,
            "`CHRG` (hearings), `CRPT` (reports), `CPRT` (prints), `CDOC` or `BILLS`.",
            ",".join(COMMITTEE_PAPERS),
        ),
        "congresses": Argument(
            _congresses,
            "Such as `110-112,118`, `117-current`, `recent` (this one and the two before) or `all`.",
            "current",
        ),
        "via": Argument(
            values.choice("auto", *_ROUTES),
            "`auto`, `listing`, `browser` or `sitemap`.",
            "auto",
            selects=False,
        ),
        "base_url": Argument(values.web_address, "The address of govinfo, or of a mirror.", BASE_URL),
    }

    def prepare(self, config: Config) -> None:
        congresses = self.options["congresses"]
        self._base_url = self.options["base_url"].rstrip("/")
        self._selection = Selection(
            collections=tuple(self.options["collections"]),
            congresses=None if congresses == "all" else tuple(congresses),
            chambers=chambers_in(self.options["committees"]),
        )

    async def start(self) -> AsyncIterator[Any]:
        if self.options["congresses"] == [congress_on(date.today())]:
            self.logger.warning(
                "Only the current Congress is read. That misses the papers of earlier ones, many of which "
                "are printed after their Congress has ended. -a congresses=recent finds them."
            )
        try:
            committees = await self._committees()
            bare = {committee.key for committee in committees}
            async for item in self._packages(committees):
                if isinstance(item, ListedDocument):
                    bare -= set(item.metadata.get("committee", ()))
                yield item
        except Postponed:
            # The run is stopping, or the host has asked to be left alone and that is reported already.
            return
        if bare and not self.run.feeder.has_reached_limit:
            self.logger.info("No package of this selection was found for %s.", ", ".join(sorted(bare)))

    async def _committees(self) -> list[Committee]:
        names = self.options["committees"]
        try:
            index = await fetch_index(self.run.client, self._base_url)
        except Trouble as trouble:
            self.alarm(
                "The index of committees could not be read. Those named in full are still tried, "
                f"and a whole chamber with -a via=sitemap. {trouble}"
            )
            return taken_on_trust(names)
        return choose(index, names)

    async def _packages(self, waiting: list[Committee]) -> AsyncIterator[Any]:
        routes = list(_ROUTES) if self.options["via"] == "auto" else [self.options["via"]]
        # MODS names the chamber, so the sitemaps can give a whole one without the index.
        needs_no_index = routes == ["sitemap"] and self._selection.chambers
        while (waiting or needs_no_index) and routes:
            name = routes.pop(0)
            try:
                async for item in _ROUTES[name](self.run, self._base_url, self._selection).read(waiting):
                    yield item
            except Trouble as trouble:
                if trouble.kind == "forbidden" and routes:
                    # The browser would ask for the same JSON.
                    routes = ["sitemap"]
                    self.logger.warning("The %s route is not allowed. %s", name, trouble)
                else:
                    advice = "" if self.options["via"] == "auto" else " Try -a via=auto."
                    self.alarm(f"The {name} route is shut. {trouble}{advice}")
            if waiting and routes:
                left = waiting[0].key if len(waiting) == 1 else f"{len(waiting)} committees"
                self.logger.warning("Moving on to the %s route, for %s.", routes[0], left)
