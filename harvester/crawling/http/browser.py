"""Chromium, for listings that scripts fill in.

The browser has no network of its own. Whatever a page asks for is fetched by Scrapy's downloader and handed
to it, so that delays, robots.txt and every other rule hold for it as for any request.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from harvester.chromium import REMEDY, find_chromium

if TYPE_CHECKING:
    from playwright.async_api import Page, Route
    from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

logger = logging.getLogger(__name__)

_OFFLINE = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--no-pings",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
]
# Pictures, fonts and styles add nothing to a listing, and each would cost the site a request.
_NEEDED = {"script", "xhr", "fetch"}
_PASSED_HEADERS = {"accept", "content-type", "x-requested-with"}


class BrowserError(Exception):
    """The page could not be shown."""


@dataclass(slots=True)
class Exchange:
    """A request that the page made, and its answer or the reason that there is none."""

    url: str
    outcome: Response | Exception | None = None


class Tab:
    def __init__(self, page: "Page") -> None:
        self.page = page
        self.exchanges: list[Exchange] = []

    @property
    def busy(self) -> bool:
        return any(exchange.outcome is None for exchange in self.exchanges)


class Browser:
    """Nothing is imported or started before the first page is shown."""

    def __init__(self, crawler: Crawler, program: str | None) -> None:
        self._crawler = crawler
        self._program = program
        self._handler: ScrapyPlaywrightDownloadHandler | None = None
        self._one_at_a_time = asyncio.Lock()
        self._scripts: dict[str, Response] = {}
        crawler.signals.connect(self.close, signals.spider_closed)

    async def show(self, response: Response, act: Callable[[Tab], Awaitable[None]]) -> str:
        """Run a fetched page's scripts, let `act` work on it, and return its HTML as it then stands."""
        if not isinstance(response, HtmlResponse):
            # Chromium would wrap a PDF in a viewer, and call that a page.
            raise BrowserError(f"{response.url} is not a web page")
        from playwright.async_api import Error

        try:
            async with self._one_at_a_time:
                handler = self._handler or await self._start()
                shown: Response = await handler.download_request(self._navigation(response, act))
                return shown.text
        except Error as error:
            raise BrowserError(f"Chromium failed: {error.message.splitlines()[0]}") from error

    async def close(self) -> None:
        handler, self._handler = self._handler, None
        if handler:
            await handler.close()

    async def _start(self) -> "ScrapyPlaywrightDownloadHandler":
        from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

        program = find_chromium(self._program)
        if not program:
            raise BrowserError(f"Chromium was not found; {REMEDY}")
        handler = ScrapyPlaywrightDownloadHandler(self._crawler)
        given = handler.config.launch_options
        handler.config.launch_options = {
            "executable_path": program,
            # Scrapy winds the crawl down on Ctrl-C, and closes the browser then.
            "handle_sigint": False,
            **given,
            "args": [*_OFFLINE, *given.get("args", [])],
        }
        # The handler would do this when the engine starts, which is long past.
        await handler._launch()
        self._handler = handler
        return handler

    def _navigation(self, response: Response, act: Callable[[Tab], Awaitable[None]]) -> Request:
        from scrapy_playwright.page import PageMethod

        tabs: dict[Page, Tab] = {}

        async def prepare(page: "Page", request: Request) -> None:
            tab = tabs[page] = Tab(page)
            await page.route("**/*", lambda route: self._answer(route, tab, response))

        meta = {
            "playwright": True,
            "playwright_context_kwargs": {"service_workers": "block", "accept_downloads": False},
            "playwright_page_init_callback": prepare,
            # Each script waits its turn at the host, and has the downloader's own time limit.
            "playwright_page_goto_kwargs": {"timeout": 0},
            "playwright_page_methods": [PageMethod(lambda page: act(tabs[page]))],
        }
        return Request(response.url, meta=meta)

    async def _answer(self, route: "Route", tab: Tab, document: Response) -> None:
        from playwright.async_api import Error

        asked = route.request
        answer: Response | Exception | None = None
        if asked.is_navigation_request():
            answer = document if asked.frame is tab.page.main_frame and asked.url == document.url else None
        elif asked.resource_type in _NEEDED and urlsplit(asked.url)[:2] == urlsplit(document.url)[:2]:
            tab.exchanges.append(exchange := Exchange(asked.url))
            answer = exchange.outcome = self._scripts.get(asked.url) or await self._fetch(asked)
        # The page may have been closed meanwhile.
        with suppress(Error):
            if isinstance(answer, Response):
                content_type = (answer.headers.get("Content-Type") or b"").decode("latin-1")
                await route.fulfill(status=answer.status, content_type=content_type, body=answer.body)
            else:
                await route.abort()

    async def _fetch(self, asked: Any) -> Response | Exception:
        assert self._crawler.engine
        headers = {name: value for name, value in asked.headers.items() if name in _PASSED_HEADERS}
        request = Request(asked.url, method=asked.method, headers=headers, body=asked.post_data_buffer)
        try:
            response = await self._crawler.engine.download_async(request)
        except Exception as error:
            logger.info("The browser goes without %s: %s", asked.url, error)
            return error
        if asked.resource_type == "script" and response.status == 200:
            self._scripts[asked.url] = response
        return response
