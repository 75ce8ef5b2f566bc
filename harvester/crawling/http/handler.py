"""Makes every HTTP request: through the gate, and straight to disk if it is for a document.

Scrapy's own handlers hold a whole body in memory, and limit the time of the whole transfer.
"""

import logging
import time
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextlib import ExitStack, aclosing
from typing import cast

import aiohttp
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes
from scrapy.utils.httpobj import urlparse_cached
from yarl import URL

from harvester.crawling.http.addresses import is_public, without_credentials
from harvester.crawling.http.client import Client, step_aside
from harvester.crawling.http.failures import CutOff, PrivateAddress
from harvester.crawling.http.headers import brings_document, header_texts
from harvester.crawling.http.host import Visit
from harvester.crawling.http.partial import PartialFile
from harvester.crawling.http.transport.compression import codings_in, decompress
from harvester.crawling.http.transport.connections import Answer, open_session, tls_context
from harvester.crawling.http.transport.errors import as_verdicts
from harvester.crawling.services import internals
from harvester.items import Failed

logger = logging.getLogger(__name__)

_LONGEST_ERROR_PAGE = 1024**2
# A listing has this many times DOWNLOAD_TIMEOUT to arrive in.
_LISTING_TIME = 10


class StreamingHandler(BaseDownloadHandler):
    """With `meta["partial_file"]` a good body goes there, and its digest to `meta["digest"]`.

    That response has the flag `on_disk`, and `unproven` if nothing shows that the body is whole.
    `meta["conditions"]` has headers by address, so that no redirect takes them to another file.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._client = Client.of(crawler)
        self._verifies = crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES")
        self._longest_listing = crawler.settings.getint("DOWNLOAD_MAXSIZE")
        self._decompresses = crawler.settings.getbool("COMPRESSION_ENABLED")
        self._counts_bytes = crawler.settings.getbool("DOWNLOADER_STATS")
        # Apart, so that a guarded request never gets a connection that was made without the guard.
        self._sessions: dict[bool, aiohttp.ClientSession] = {}

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()

    async def download_request(self, request: Request) -> Response:
        partial: PartialFile | None = request.meta.get("partial_file")
        response = await self._exchange(request)
        # As after a kill just behind the last byte. That is no failure of the server's, and costs no try.
        if partial and response.status == 416 and partial.range_headers(request.url):
            partial.discard()
            return await self._exchange(request)
        return response

    async def _exchange(self, request: Request) -> Response:
        host = urlparse_cached(request).hostname or ""
        if request.meta.get("public_only") and not is_public(host):
            raise PrivateAddress
        async with self._client.control.until_stopped(), self._client.gate.admit(request) as visit:
            sent_at = time.monotonic()
            with as_verdicts():
                answer = await self._send(request)
            async with answer, aclosing(self._body(request, answer, visit)) as body:
                request.meta["download_latency"] = time.monotonic() - sent_at
                # Redirects inherit this, and so does all that a listing leads to.
                if is_public(host if request.meta.get("proxy") else answer.peer):
                    request.meta["public_only"] = True
                headers = Headers(list(answer.raw_headers))
                await self._client.gate.note_answer(visit, answer.status, headers)
                return await self._receive(request, answer, headers, body)

    async def _send(self, request: Request) -> Answer:
        partial: PartialFile | None = request.meta.get("partial_file")
        headers = header_texts(request.headers) | request.meta.get("conditions", {}).get(request.url, {})
        headers |= partial.range_headers(request.url) if partial else {}
        proxy = request.meta.get("proxy")
        credentials = headers.pop("proxy-authorization", None)
        if proxy and credentials and request.url.startswith("http:"):
            headers["proxy-authorization"] = credentials
        silence = request.meta.get("download_timeout")
        total = None if partial or not silence else silence * _LISTING_TIME
        guarded = bool(request.meta.get("public_only") and not proxy)
        if guarded not in self._sessions:
            self._sessions[guarded] = open_session(guarded=guarded)
        answer = await self._sessions[guarded].request(
            request.method,
            URL(request.url, encoded=True),
            headers={name.title(): value for name, value in headers.items()},
            data=request.body or None,
            allow_redirects=False,
            proxy=proxy,
            proxy_headers={"Proxy-Authorization": credentials} if credentials else None,
            ssl=tls_context(verifies=self._verifies) if request.url.startswith("https:") else self._verifies,
            timeout=aiohttp.ClientTimeout(total=total, sock_connect=silence, sock_read=silence),
        )
        return cast(Answer, answer)

    async def _body(self, request: Request, answer: Answer, visit: Visit) -> AsyncGenerator[bytes]:
        def let_others_pass() -> None:
            if self._client.gate.set_aside(visit):
                address = without_credentials(request.url).partition("?")[0]
                logger.warning("%s comes very slowly. It goes on, and others no longer wait for it.", address)
                widened.enter_context(internals.wider_slot(self.crawler.engine, request))
                step_aside(request)

        with ExitStack() as widened, self._client.flow.watching(let_others_pass) as note, as_verdicts():
            while chunk := await answer.content.readany():
                note(len(chunk))
                yield chunk
        if answer.ending.was_reset and answer.status < 300:
            raise CutOff

    async def _receive(
        self, request: Request, answer: Answer, headers: Headers, body: AsyncIterator[bytes]
    ) -> Response:
        partial: PartialFile | None = request.meta.get("partial_file")
        named = header_texts(headers)
        if "content-encoding" in named and (partial or self._decompresses):
            named["content-encoding"] = ",".join(answer.headers.getall("Content-Encoding"))
            del headers["Content-Encoding"]
        else:
            named.pop("content-encoding", None)
        if partial and brings_document(answer.status, named):
            request.meta["digest"] = await partial.receive(request.url, answer.status, named, body)
            if self._counts_bytes:
                self.crawler.stats.inc_value("downloader/response_bytes", request.meta["digest"].size)
            is_proven = answer.ending.is_marked or answer.status == 206 or partial.was_compressed
            flags = ["on_disk"] if is_proven else ["on_disk", "unproven"]
            status = 200 if answer.status == 206 else answer.status
            return Response(request.url, status=status, headers=headers, flags=flags)
        keep_first = _LONGEST_ERROR_PAGE if partial else request.meta.get("keep_first")
        content = await self._read(answer, named, body, keep_first)
        kind = responsetypes.from_args(headers=headers, url=request.url, body=content)
        return kind(request.url, status=answer.status, headers=headers, body=content)

    async def _read(
        self, answer: Answer, headers: Mapping[str, str], body: AsyncIterator[bytes], keep_first: int | None
    ) -> bytes:
        def has_enough(size: int) -> bool:
            if not keep_first and 0 < self._longest_listing < size:
                raise Failed(f"It is larger than {self._longest_listing:,} bytes. Raise DOWNLOAD_MAXSIZE.")
            return bool(keep_first and size >= keep_first)

        sent, plain = bytearray(), bytearray()
        async for chunk in body:
            has_enough(answer.content_length or 0)
            sent += chunk
            if has_enough(len(sent)):
                break
        if not (codings := codings_in(headers.get("content-encoding", ""))):
            return bytes(sent)
        try:
            for piece in decompress(iter([bytes(sent)]), codings):
                plain += piece
                if has_enough(len(plain)):
                    break
        except Failed:
            # Of an error or a redirect the status is enough, and so is the start where only that was wanted.
            if answer.status < 300 and not (keep_first and len(sent) >= keep_first):
                raise
        return bytes(plain)
