"""Tells a host that has shut us out from one that forbids some of its files.

A document that is refused waits for the host's next answer. After a few refusals in a row, or if nothing else
is asked, another address settles it: best one that the host has served before.
"""

import asyncio
import time
from dataclasses import dataclass, field
from typing import Any

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Headers, Response
from scrapy.utils.httpobj import urlparse_cached

from harvester.archive.ledger import hosts
from harvester.crawling.http.client import Client, ClientComponent, step_aside
from harvester.crawling.http.failures import HeldBackError
from harvester.crawling.http.headers import header_texts, is_replay
from harvester.items import Failed, Postponed, Skipped

_REFUSALS_OF_A_BLOCK = 4
_MOST_PROBES = 3
_QUIET_SECONDS = 1.0
_LOOK_SECONDS = 0.05
_HOSTS_REMEMBERED = 5000


@dataclass(frozen=True, slots=True)
class _Served:
    url: str
    headers: Headers
    is_document: bool


@dataclass(slots=True)
class _Series:
    """A host's refusals in a row."""

    began_at: float = field(default_factory=time.monotonic)
    # Documents, and the addresses of listings. One document may be looked for at several addresses.
    refused: set[int | str] = field(default_factory=set)
    urls: set[str] = field(default_factory=set)
    judging: asyncio.Lock = field(default_factory=asyncio.Lock)
    is_over: bool = False
    is_block: bool = False

    @property
    def is_long(self) -> bool:
        return len(self.refused) >= _REFUSALS_OF_A_BLOCK


class BlockMiddleware(ClientComponent):
    """`meta["is_guess"]` marks an address that may not exist, which some servers say with a 403."""

    def __init__(self, client: Client) -> None:
        super().__init__(client)
        self._series: dict[str, _Series] = {}
        self._served: dict[str, _Served] = {}

    def process_request(self, request: Request) -> None:
        request.meta["_asked_at"] = time.monotonic()

    async def process_response(self, request: Request, response: Response) -> Response:
        host, meta = urlparse_cached(request).hostname or "", request.meta
        if meta.get("reads_robots") or meta.get("is_probe"):
            return response
        if response.status != 403 or is_replay(response.headers):
            self._note_answer(host, request, response.status)
            return response
        series = self._series.setdefault(host, _Series())
        series.refused.add(meta.get("entry_pk", request.url))
        series.urls.add(request.url)
        waits = "entry_pk" in meta and not meta.get("is_guess")
        if waits:
            await self._await_others(request, series)
        if waits or series.is_long:
            async with series.judging:
                if not series.is_over:
                    # Or all that is queued for the host would be refused before the first probe is sent.
                    with self._client.gate.holding_documents(request):
                        await self._judge(host, request, series)
        if series.is_block and "entry_pk" in meta:
            raise Postponed("The host refuses every request.")
        return response

    async def process_exception(self, request: Request, exception: Exception) -> Request | None:
        if not isinstance(exception, HeldBackError):
            return None
        async with self._client.control.until_stopped():
            await exception.released.wait()
        return request.replace(dont_filter=True)

    def _note_answer(self, host: str, request: Request, status: int) -> None:
        # A redirect may lead to the refusal, and an earlier request says nothing about now.
        is_redirect = 300 <= status < 400 and status != 304
        series = self._series.get(host)
        if series and not is_redirect and request.meta.get("_asked_at", 0) > series.began_at:
            self._end(host, series)
        if (status < 300 or status == 304) and request.method == "GET":
            is_document, known = "entry_pk" in request.meta, self._served.get(host)
            if is_document or not (known and known.is_document):
                self._served[host] = _Served(request.url, request.headers, is_document)
            if len(self._served) > _HOSTS_REMEMBERED:
                del self._served[next(iter(self._served))]

    def _end(self, host: str, series: _Series) -> None:
        series.is_over = True
        if self._series.get(host) is series:
            del self._series[host]

    async def _await_others(self, request: Request, series: _Series) -> None:
        if not series.is_long:
            step_aside(request)
        quiet = 0.0
        while not series.is_over and not series.is_long and quiet < _QUIET_SECONDS:
            await self._client.control.sleep(_LOOK_SECONDS)
            quiet = 0 if self._client.gate.is_busy(request) else quiet + _LOOK_SECONDS

    async def _judge(self, host: str, request: Request, series: _Series) -> None:
        probes = await self._probes(host, request, series)
        is_block = bool(probes) or series.is_long
        for url, headers in probes:
            is_block = is_block and await self._is_refused(url, headers, request)
        if is_block:
            series.is_block = True
            await self._client.gate.note_block(request, was_served=host in self._served)
        self._end(host, series)

    async def _probes(self, host: str, request: Request, series: _Series) -> list[tuple[str, Headers]]:
        """With few refusals, only what was served before can show a block."""
        found: dict[str, Headers] = {}
        served = self._served.get(host)
        # A firewall may guard the files and not the pages.
        pages_count = not series.is_long or "entry_pk" not in request.meta
        if served and (
            served.is_document or pages_count or self._client.politeness_for(request).has_pay_walls
        ):
            found[served.url] = served.headers
        if self._client.catalog:
            urls = await self._client.catalog.read(
                hosts.sample_addresses, host, series.urls, held=not found, unfinished=series.is_long
            )
            origin = "{0.scheme}://{0.netloc}/".format(urlparse_cached(request))
            found |= {url: request.headers if url.startswith(origin) else Headers() for url in urls}
        return [probe for probe in found.items() if probe[0] not in series.urls][:_MOST_PROBES]

    async def _is_refused(self, url: str, headers: Headers, like: Request) -> bool:
        meta: dict[str, Any] = {
            name: like.meta[name] for name in ("source", "public_only", "proxy") if name in like.meta
        }
        meta |= {"is_probe": True, "keep_first": 1, "dont_retry": True, "dont_cache": True}
        sent = {name: value for name, value in header_texts(headers).items() if not name.startswith("if-")}
        try:
            response = await self._client.get(url, sent, only_host=urlparse_cached(like).hostname, **meta)
        except (Failed, Skipped, IgnoreRequest):
            return False
        return response.status == 403 and not is_replay(response.headers)
