"""robots.txt as RFC 9309 has it. Scrapy's own lets waiting requests through, and takes a 5xx for consent."""

import asyncio
import logging
import math
import time
from dataclasses import dataclass, field
from typing import Any

from protego import Protego
from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.httpobj import urlparse_cached

from harvester.crawling.http.client import Client, ClientComponent
from harvester.crawling.http.failures import ForbiddenByRobots
from harvester.items import Failed, Postponed, Skipped, Verdict
from harvester.values import is_web_address

logger = logging.getLogger(__name__)

_RULES_LAST_SECONDS = 24 * 3600
_TROUBLE_LASTS_SECONDS = 600
_LONGEST_FILE = 512 * 1024
_SITES_REMEMBERED = 2000


@dataclass(slots=True)
class _Site:
    reading: asyncio.Lock = field(default_factory=asyncio.Lock)
    expires_at: float = float("-inf")
    rules: Protego | None = None
    trouble: tuple[type[Verdict], str] | None = None


class RobotsMiddleware(ClientComponent):
    """The first to see each request, redirected ones too."""

    def __init__(self, client: Client) -> None:
        super().__init__(client)
        self._obeys = client.crawler.settings.getbool("ROBOTSTXT_OBEY")
        self._agent: str = client.crawler.settings["ROBOTSTXT_USER_AGENT"]
        self._sites: dict[str, _Site] = {}

    async def process_request(self, request: Request) -> None:
        if not is_web_address(request.url):
            raise Skipped("Only http and https addresses are followed.")
        self._client.control.refuse_if_stopping()
        self._client.gate.refuse_if_closed(request)
        if not self._obeys or request.meta.get("dont_obey_robotstxt"):
            return
        site = await self._site(request)
        if site.trouble:
            raise site.trouble[0](site.trouble[1])
        if site.rules and not site.rules.can_fetch(request.url, self._agent):
            if request.callback is not NO_CALLBACK:
                logger.info("The site's robots.txt forbids %s.", request.url)
            raise ForbiddenByRobots

    async def _site(self, request: Request) -> _Site:
        url = urlparse_cached(request)
        origin = f"{url.scheme}://{url.netloc}"
        # The dictionary is in the order of last use.
        site = self._sites[origin] = self._sites.pop(origin) if origin in self._sites else _Site()
        if len(self._sites) > _SITES_REMEMBERED:
            del self._sites[next(iter(self._sites))]
        async with site.reading:
            if site.expires_at < time.monotonic():
                try:
                    site.rules, site.trouble = await self._read(origin, request), None
                except (Failed, Postponed) as verdict:
                    site.trouble = type(verdict), str(verdict)
                lasts = _TROUBLE_LASTS_SECONDS if site.trouble else _RULES_LAST_SECONDS
                site.expires_at = time.monotonic() + lasts
        return site

    async def _read(self, origin: str, request: Request) -> Protego | None:
        meta: dict[str, Any] = {
            name: request.meta[name] for name in ("source", "public_only", "proxy") if name in request.meta
        }
        meta |= {"dont_obey_robotstxt": True, "reads_robots": True, "keep_first": _LONGEST_FILE}
        try:
            response = await self._client.get(f"{origin}/robots.txt", {"Accept-Encoding": "identity"}, **meta)
        except IgnoreRequest:
            # Endless redirects count as having no such file.
            return None
        except Failed as failure:
            # A plain verdict, so that each waiting request does not spend its own retries on it.
            raise Failed(str(failure)) from None
        if response.status >= 500 or response.status == 429:
            self._client.control.alarm(
                f"{origin}/robots.txt answered {response.status}, which means not now. "
                "The site is left for a later run."
            )
            raise Postponed("The site's robots.txt says not now.")
        text = response.body.decode("utf-8-sig", "replace") if response.status < 300 else ""
        rules = Protego.parse(text)
        delay = rules.crawl_delay(self._agent) or 0
        await self._client.gate.set_crawl_delay(request, delay if 0 < delay < math.inf else 0)
        return rules if text else None
