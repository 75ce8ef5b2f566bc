"""Opens the panels of a committee's page in the browser, one at a time."""

import asyncio
import time
from urllib.parse import urlsplit

from harvester.crawling.http.browser import Exchange, Tab
from harvester.sources.govinfo.addresses import LISTINGS
from harvester.sources.govinfo.answers import Trouble, trouble_with
from harvester.sources.govinfo.routes.committee_page import HEADINGS, Panel, panel_address
from harvester.sources.govinfo.selection import Selection

# How long a page that has nothing in flight may take to show what it was sent.
_RENDER_SECONDS = 10

_PATHS = "selector => [...document.querySelectorAll(selector)].map(heading => heading.dataset.href)"
_STARTED = "selector => !!document.querySelector(`${selector}, #ind-com-browse .alert-info`)"
_FIND = """
    const heading = [...document.querySelectorAll(selector)].find(each => each.dataset.href === path);
    const panel = heading?.parentElement;
    const body = panel?.querySelector(':scope > .panel-collapse');
    const filled = !!body?.querySelector('table.table, .panel-heading, .alert-info');
"""
_FILLED = f"([selector, path]) => {{ {_FIND} return filled; }}"
# The site draws panel ids at random and finds panels by them, so that one panel can get another's rows.
# While a panel loads, no element outside it keeps an id that it shares.
_OPEN = f"""([selector, path]) => {{
    {_FIND}
    if (!panel || filled) return;
    for (const twin of document.querySelectorAll('[data-lent-id]')) {{
        twin.id = twin.dataset.lentId;
        delete twin.dataset.lentId;
    }}
    const own = new Set([panel, ...panel.querySelectorAll('[id]')].map(element => element.id));
    for (const twin of document.querySelectorAll('#ind-com-browse [id]')) {{
        if (own.has(twin.id) && !panel.contains(twin)) {{
            twin.dataset.lentId = twin.id;
            twin.removeAttribute('id');
        }}
    }}
    heading.click();
}}"""


class PanelWalker:
    """Opens each selected panel, and notes what the page fetched for it."""

    def __init__(self, url: str, selection: Selection) -> None:
        self._url = url
        self._selection = selection
        # Why the page has no panels at all, if its own request for them failed.
        self.first_trouble: Trouble | None = None
        # By collection and Congress.
        self._troubles: dict[tuple[str, int | None], Trouble | None] = {}

    def trouble_with(self, panel: Panel) -> Trouble | None:
        """Why an opened panel does not show what it holds."""
        address = panel.collection, panel.congress
        trouble = self._troubles.get(address)
        # The page knows best whether a 404 means "empty". But no committee is empty in every Congress.
        if trouble and trouble.kind == "absent" and panel.loaded and self._selection.congresses:
            return None
        if trouble or panel.loaded:
            return trouble
        return Trouble("lost", self._url, f"Its panel {_name(*address)} stayed blank.")

    async def walk(self, tab: Tab) -> None:
        await _wait(tab, _STARTED, HEADINGS)
        self.first_trouble = _trouble_in(_listings(tab))
        opened: set[str] = set()
        while paths := [path for path in await self._selected(tab) if path not in opened]:
            for path in paths:
                opened.add(path)
                trouble = self._troubles[panel_address(path)] = await self._open(tab, path)
                if trouble and trouble.shuts_the_route:
                    return

    async def _selected(self, tab: Tab) -> list[str]:
        paths: list[str] = await tab.page.evaluate(_PATHS, HEADINGS)
        return [path for path in paths if self._selection.has_panel(*panel_address(path))]

    async def _open(self, tab: Tab, path: str) -> Trouble | None:
        tab.exchanges[:] = [exchange for exchange in tab.exchanges if exchange.outcome is None]
        await tab.page.evaluate(_OPEN, [HEADINGS, path])
        await _wait(tab, _FILLED, [HEADINGS, path])
        listings = _listings(tab)
        own = [each for each in listings if urlsplit(each.url).path.rstrip("/").endswith(path.rstrip("/"))]
        if listings and not own:
            return Trouble("lost", self._url, f"Its panel {_name(*panel_address(path))} got another's rows.")
        return _trouble_in(own[-1:])


async def _wait(tab: Tab, condition: str, argument: object) -> None:
    """Time spent on requests does not count: each waits its turn at the host, however long that is."""
    deadline = time.monotonic() + _RENDER_SECONDS
    while not await tab.page.evaluate(condition, argument):
        if tab.busy:
            deadline = time.monotonic() + _RENDER_SECONDS
        elif time.monotonic() > deadline or _trouble_in(_listings(tab)):
            return
        await asyncio.sleep(0.02)


def _listings(tab: Tab) -> list[Exchange]:
    return [exchange for exchange in tab.exchanges if LISTINGS in exchange.url]


def _trouble_in(exchanges: list[Exchange]) -> Trouble | None:
    return next(filter(None, (trouble_with(each.url, each.outcome) for each in exchanges)), None)


def _name(collection: str, congress: int | None) -> str:
    return f"{collection}/{congress}" if congress else collection
