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

from harvester.crawling.http.chromium import REMEDY, find_chromium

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
_PASSED_META = ("source", "public_only", "proxy", "_auth_proxy")
_QUIET_SECONDS = 0.5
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


Action = Callable[[Tab], Awaitable[None]]


class Browser:
    """Nothing is imported or started before the first page is shown."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._program = crawler.settings["HARVESTER_CHROMIUM"]
        self._handler: ScrapyPlaywrightDownloadHandler | None = None
        self._one_at_a_time = asyncio.Lock()
        self._scripts: dict[str, Response] = {}
        crawler.signals.connect(self.close, signals.spider_closed)

    async def show(self, response: Response, act: Action) -> str:
        """Run a fetched page's scripts, let `act` work on it, and return its HTML as it then stands."""
        return (await self._show(response, act, None)).text

    async def render(self, request: Request, response: Response) -> str:
        """The same for a request with scrapy-playwright's meta. Its page may use other sites' scripts."""

        async def settle(tab: Tab) -> None:
            """Until the page has made no request for a moment. One that polls for ever is taken as it is."""
            with suppress(TimeoutError):
                async with asyncio.timeout(request.meta.get("download_timeout")):
                    seen = None
                    while tab.busy or seen != len(tab.exchanges):
                        seen = len(tab.exchanges)
                        await asyncio.sleep(_QUIET_SECONDS)

        return (await self._show(response, settle, request)).text

    async def _show(self, response: Response, act: Action, origin: Request | None) -> Response:
        if not isinstance(response, HtmlResponse):
            # Chromium would wrap a PDF in a viewer, and call that a page.
            raise BrowserError(f"{response.url} is not a web page")
        from playwright.async_api import Error

        try:
            async with self._one_at_a_time:
                handler = self._handler or await self._start()
                navigation = self._navigation(response, act, origin)
                shown: Response = await handler.download_request(navigation)
                if origin and "playwright_page" in navigation.meta:
                    origin.meta["playwright_page"] = navigation.meta["playwright_page"]
                return shown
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

    def _navigation(self, response: Response, act: Action, origin: Request | None) -> Request:
        from scrapy_playwright.page import PageMethod

        tabs: dict[Page, Tab] = {}

        async def prepare(page: "Page", request: Request) -> None:
            tab = tabs[page] = Tab(page)
            await page.route("**/*", lambda route: self._answer(route, tab, response, origin))

        given = origin.meta if origin else {}
        methods = given.get("playwright_page_methods") or []
        steps = [PageMethod(lambda page: act(tabs[page]))]
        if methods:
            steps = [*steps, *(methods.values() if isinstance(methods, dict) else methods), *steps]

        meta = {
            "playwright": True,
            "playwright_context_kwargs": {"service_workers": "block", "accept_downloads": False},
            "playwright_page_init_callback": prepare,
            # Each script waits its turn at the host, and has the downloader's own time limit.
            "playwright_page_goto_kwargs": {"timeout": 0},
            "playwright_page_methods": steps,
            "playwright_include_page": given.get("playwright_include_page"),
        }
        return Request(response.url, meta=meta)

    async def _answer(self, route: "Route", tab: Tab, document: Response, origin: Request | None) -> None:
        from playwright.async_api import Error

        wanted = route.request
        answer: Response | Exception | None = None
        if wanted.is_navigation_request():
            answer = document if wanted.frame is tab.page.main_frame and wanted.url == document.url else None
        elif wanted.resource_type in _NEEDED and (
            origin or urlsplit(wanted.url)[:2] == urlsplit(document.url)[:2]
        ):
            tab.exchanges.append(exchange := Exchange(wanted.url))
            answer = exchange.outcome = self._scripts.get(wanted.url) or await self._fetch(wanted, origin)
        # The page may have been closed meanwhile.
        with suppress(Error):
            if isinstance(answer, Response):
                content_type = (answer.headers.get("Content-Type") or b"").decode("latin-1")
                await route.fulfill(status=answer.status, content_type=content_type, body=answer.body)
            else:
                await route.abort()

    async def _fetch(self, wanted: Any, origin: Request | None) -> Response | Exception:
        assert self._crawler.engine
        headers = {name: value for name, value in wanted.headers.items() if name in _PASSED_HEADERS}
        request = Request(wanted.url, method=wanted.method, headers=headers, body=wanted.post_data_buffer)
        if origin:
            request.meta.update({name: origin.meta[name] for name in _PASSED_META if name in origin.meta})
            if credentials := origin.headers.get("Proxy-Authorization"):
                request.headers["Proxy-Authorization"] = credentials
        try:
            response = await self._crawler.engine.download_async(request)
        except Exception as error:
            logger.info("The browser goes without %s: %s", wanted.url, error)
            return error
        if wanted.resource_type == "script" and response.status == 200:
            self._scripts[wanted.url] = response
        return response
