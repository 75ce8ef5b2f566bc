"""A committee's page in Chromium, with its panels opened as a reader would open them."""

from collections.abc import AsyncIterator

from harvester.crawling.frontier.intake import Listed
from harvester.crawling.http.browser import Browser, BrowserError
from harvester.crawling.run.lifecycle import Run
from harvester.sources.govinfo.addresses import committee_url
from harvester.sources.govinfo.answers import Trouble
from harvester.sources.govinfo.committees import Committee
from harvester.sources.govinfo.listings import ShapeError
from harvester.sources.govinfo.routes.committee_page import Panel, parse_committee_page
from harvester.sources.govinfo.routes.panels import PanelWalker
from harvester.sources.govinfo.routes.route import Route, read_listing
from harvester.sources.govinfo.selection import Selection


class BrowserRoute(Route):
    name = "browser"

    def __init__(self, run: Run, base_url: str, selection: Selection) -> None:
        super().__init__(run, base_url, selection)
        self._browser = Browser(run.crawler)

    async def read(self, waiting: list[Committee]) -> AsyncIterator[Listed]:
        try:
            for committee in list(waiting):
                async for item in self._read(committee, waiting):
                    yield item
        finally:
            # Downloads go on for hours, and Chromium holds half a gigabyte.
            await self._browser.close()

    async def _read(self, committee: Committee, waiting: list[Committee]) -> AsyncIterator[Listed]:
        url = committee_url(self.base_url, committee.key)
        walker = PanelWalker(url, self.selection)
        try:
            panels = await self._panels(url, walker)
        except Trouble as trouble:
            if trouble.shuts_the_route:
                raise
            self.report_unread(committee, trouble)
            return
        # A row can stand in another panel than its own, so only its id says what it is.
        rows = [row for panel in panels for row in panel.rows if self.selection.has_package(row.package)]
        for item in self.listed(committee, (row.entry for row in rows)):
            yield item
        leaves = [
            panel
            for panel in panels
            if self.selection.has_panel(panel.collection, panel.congress) and not panel.has_panels
        ]
        troubles = list(filter(None, map(walker.trouble_with, leaves)))
        if shut := next((trouble for trouble in troubles if trouble.shuts_the_route), None):
            raise shut
        if troubles and len(troubles) == len(leaves):
            self.report_unread(committee, troubles[0])
        else:
            self.report_lost(troubles)
            waiting.remove(committee)

    async def _panels(self, url: str, walker: PanelWalker) -> list[Panel]:
        page = await read_listing(self.run.client, url, lambda response: response)
        try:
            async with self.run.control.until_stopped():
                return parse_committee_page(await self._browser.show(page, walker.walk))
        except BrowserError as error:
            raise Trouble("refused", url, f"{error}.") from None
        except ShapeError as error:
            raise walker.first_trouble or Trouble("refused", url, f"It has changed shape: {error}.") from None
