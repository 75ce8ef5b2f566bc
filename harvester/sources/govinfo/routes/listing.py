"""The keyless JSON behind govinfo's committee pages.

Only the address of one Congress is known from other clients. Those above it are inferred from the pages,
so they are asked for what they can add, and no failure of theirs is a refusal.
"""

import logging
from collections.abc import AsyncIterator
from dataclasses import replace
from datetime import date
from itertools import product

from harvester.crawling.frontier.intake import Listed
from harvester.sources.govinfo.addresses import congress_on, listing_url
from harvester.sources.govinfo.answers import Trouble
from harvester.sources.govinfo.committees import Committee
from harvester.sources.govinfo.listings import Listing, parse_listing
from harvester.sources.govinfo.routes.route import Route, read_listing

logger = logging.getLogger(__name__)

# The earliest Congress that any saved page offers.
_EARLIEST = 54
_MOST_OTHER_PANELS = 20
_CONTROL_CONGRESSES = 4
# Committees that fail before any has been read.
_FAILURES_OF_A_SHUT_ROUTE = 3


class ListingRoute(Route):
    name = "listing"

    async def read(self, waiting: list[Committee]) -> AsyncIterator[Listed]:
        for tried, committee in enumerate(everyone := list(waiting), 1):
            troubles: list[Trouble] = []
            answered = False
            async for answer in self._answers(committee):
                if isinstance(answer, Trouble):
                    troubles.append(answer)
                    continue
                answered = True
                for item in self.listed(committee, answer.entries):
                    yield item
            if troubles and not answered and not await self._is_merely_empty(committee, troubles):
                self.report_unread(committee, troubles[0])
                if tried >= _FAILURES_OF_A_SHUT_ROUTE and waiting == everyone:
                    raise replace(troubles[0], kind="refused")
            else:
                self.report_lost(troubles)
                waiting.remove(committee)

    async def _answers(self, committee: Committee) -> AsyncIterator[Listing | Trouble]:
        panels = (await self._try(committee)).panels
        for collection in self.selection.collections:
            if collection in panels or not panels:
                for congress in await self._congresses(committee, collection):
                    yield await self._ask(committee, collection, congress)
        async for answer in self._other_panels(committee, panels):
            if isinstance(answer, Listing):
                yield Listing([each for each in answer.entries if self.selection.has_package(each.package)])
            else:
                yield answer

    async def _other_panels(
        self, committee: Committee, panels: list[str]
    ) -> AsyncIterator[Listing | Trouble]:
        """Some committees keep their papers under OTHER-1, OTHER-2... with no level for the Congress."""
        for panel in panels:
            if panel.startswith("OTHER"):
                yield await self._ask(committee, panel)
        if not panels:
            for number in range(1, _MOST_OTHER_PANELS + 1):
                listing = await self._try(committee, f"OTHER-{number}")
                if not listing.entries:
                    return
                yield listing

    async def _congresses(self, committee: Committee, collection: str) -> list[int]:
        if self.selection.congresses:
            return sorted(self.selection.congresses, reverse=True)
        offered = (await self._try(committee, collection)).congresses
        return offered or list(range(congress_on(date.today()), _EARLIEST - 1, -1))

    async def _is_merely_empty(self, committee: Committee, troubles: list[Trouble]) -> bool:
        """A 404 may be how the site says "no documents". It is, if another Congress has a listing."""
        if any(trouble.kind != "absent" for trouble in troubles) or not self.selection.congresses:
            return False
        current = congress_on(date.today())
        tried = {trouble.url for trouble in troubles}
        for back, collection in product(range(_CONTROL_CONGRESSES), ("CHRG", "CRPT")):
            if listing_url(self.base_url, committee.key, collection, current - back) not in tried:
                answer = await self._ask(committee, collection, current - back)
                if isinstance(answer, Listing):
                    return True
        return False

    async def _ask(self, committee: Committee, *panel: str | int) -> Listing | Trouble:
        try:
            return await self._listing(committee, *panel)
        except Trouble as trouble:
            if trouble.shuts_the_route:
                raise
            return trouble

    async def _try(self, committee: Committee, *panel: str) -> Listing:
        """For an unconfirmed address."""
        try:
            return await self._listing(committee, *panel)
        except Trouble as trouble:
            logger.log(logging.INFO if trouble.kind == "lost" else logging.DEBUG, "Going without %s", trouble)
            return Listing()

    async def _listing(self, committee: Committee, *panel: str | int) -> Listing:
        url = listing_url(self.base_url, committee.key, *panel)
        listing = await read_listing(self.run.client, url, lambda response: parse_listing(response.body))
        if len(panel) == 2 and (listing.panels or listing.congresses):
            raise Trouble("refused", url, "It has changed shape: it lists further panels, and not packages.")
        return listing
