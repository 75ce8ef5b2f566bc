"""Makes every HTTP request: through the gate, and straight to disk if it is for a document.

Scrapy's own handlers hold a whole body in memory, and limit the time of the whole transfer.
"""

import ssl
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager

import aiohttp
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes
from scrapy.utils.httpobj import urlparse_cached
from yarl import URL

from harvester.crawling.http.addresses import PrivateAddressError, is_public, public_socket
from harvester.crawling.http.client import Client
from harvester.crawling.http.failures import ConnectionFailed
from harvester.crawling.http.headers import header_texts
from harvester.crawling.http.partial import PartialFile
from harvester.items import Failed, Skipped, Verdict

_WHOLE_OR_PART = (200, 203, 206)
_LONGEST_ERROR_PAGE = 1024**2
# A listing has this many times DOWNLOAD_TIMEOUT to arrive in.
_LISTING_TIME = 10
_PRIVATE = "A public site pointed to a private address, which is never followed."


class _Answer(aiohttp.ClientResponse):
    peer = ""

    async def start(self, connection: aiohttp.connector.Connection) -> aiohttp.ClientResponse:
        # Afterwards the connection may be back in its pool.
        if connection.transport and (address := connection.transport.get_extra_info("peername")):
            self.peer = address[0]
        return await super().start(connection)


class StreamingHandler(BaseDownloadHandler):
    """With `meta["partial_file"]` a good body goes there, and its digest to `meta["digest"]`."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._client = Client.of(crawler)
        self._verifies = crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES")
        self._longest_listing = crawler.settings.getint("DOWNLOAD_MAXSIZE")
        # Apart, so that a guarded request never gets a connection that was made without the guard.
        self._sessions: dict[bool, aiohttp.ClientSession] = {}

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()

    async def download_request(self, request: Request) -> Response:
        host = urlparse_cached(request).hostname or ""
        if request.meta.get("public_only") and not is_public(host):
            raise Skipped(_PRIVATE)
        async with self._client.control.until_stopped(), self._client.gate.admit(request) as answered:
            sent_at = time.monotonic()
            with _as_verdicts():
                answer = await self._send(request)
            async with answer:
                request.meta["download_latency"] = time.monotonic() - sent_at
                # Redirects inherit this, and so does all that a listing leads to.
                if is_public(host if request.meta.get("proxy") else getattr(answer, "peer", "")):
                    request.meta["public_only"] = True
                headers = Headers(list(answer.raw_headers))
                await answered(answer.status, headers)
                return await self._receive(request, answer, headers)

    async def _send(self, request: Request) -> aiohttp.ClientResponse:
        partial: PartialFile | None = request.meta.get("partial_file")
        headers = header_texts(request.headers) | (partial.range_headers(request.url) if partial else {})
        proxy = request.meta.get("proxy")
        credentials = headers.pop("proxy-authorization", None)
        if proxy and credentials and request.url.startswith("http:"):
            headers["proxy-authorization"] = credentials
        silence = request.meta.get("download_timeout")
        total = None if partial or not silence else silence * _LISTING_TIME
        return await self._session(guarded=bool(request.meta.get("public_only") and not proxy)).request(
            request.method,
            URL(request.url, encoded=True),
            headers={name.title(): value for name, value in headers.items()},
            data=request.body or None,
            allow_redirects=False,
            proxy=proxy,
            proxy_headers={"Proxy-Authorization": credentials} if credentials else None,
            timeout=aiohttp.ClientTimeout(total=total, sock_connect=silence, sock_read=silence),
        )

    async def _receive(self, request: Request, answer: aiohttp.ClientResponse, headers: Headers) -> Response:
        partial: PartialFile | None = request.meta.get("partial_file")
        if partial and answer.status in _WHOLE_OR_PART:
            named = header_texts(headers)
            request.meta["digest"] = await partial.receive(request.url, answer.status, named, _chunks(answer))
            if self.crawler.settings.getbool("DOWNLOADER_STATS"):
                self.crawler.stats.inc_value("downloader/response_bytes", request.meta["digest"].size)
            # The end of the connection may be the end of the file, or a fault.
            unproven = not {"content-length", "content-range", "transfer-encoding"} & named.keys()
            headers.pop("Content-Encoding", None)
            return Response(request.url, headers=headers, flags=["unproven"] if unproven else [])
        if partial and answer.status == 416 and partial.range_headers(request.url):
            partial.discard()
            raise ConnectionFailed("The server would not resume the download.")
        body = await self._read(answer, _LONGEST_ERROR_PAGE if partial else request.meta.get("keep_first"))
        kind = responsetypes.from_args(headers=headers, url=request.url, body=body)
        return kind(request.url, status=answer.status, headers=headers, body=body)

    async def _read(self, answer: aiohttp.ClientResponse, keep_first: int | None) -> bytes:
        body = bytearray()
        async for chunk in _chunks(answer):
            body += chunk
            if keep_first and len(body) >= keep_first:
                break
            if 0 < self._longest_listing < max(len(body), answer.content_length or 0) and not keep_first:
                raise Failed(f"It is larger than {self._longest_listing:,} bytes. Raise DOWNLOAD_MAXSIZE.")
        return bytes(body)

    def _session(self, *, guarded: bool) -> aiohttp.ClientSession:
        if guarded not in self._sessions:
            self._sessions[guarded] = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(
                    limit=0, ssl=self._verifies, socket_factory=public_socket if guarded else None
                ),
                cookie_jar=aiohttp.DummyCookieJar(),
                auto_decompress=False,
                response_class=_Answer,
                max_field_size=64 * 1024,
                read_bufsize=256 * 1024,
            )
            # It would send a request again at once, past the gate, when a server hangs up.
            self._sessions[guarded]._retry_connection = False
        return self._sessions[guarded]


async def _chunks(answer: aiohttp.ClientResponse) -> AsyncIterator[bytes]:
    while True:
        with _as_verdicts():
            chunk = await answer.content.readany()
        if not chunk:
            return
        yield chunk


@contextmanager
def _as_verdicts() -> Iterator[None]:
    try:
        yield
    except (aiohttp.ClientError, TimeoutError, ValueError) as error:
        raise _verdict(error) from None


def _verdict(error: Exception) -> Verdict:
    cause = getattr(error, "certificate_error", None) or getattr(error, "os_error", None)
    if isinstance(cause, PrivateAddressError):
        return Skipped(_PRIVATE)
    if isinstance(cause, ssl.SSLCertVerificationError):
        return Failed(
            f"The site's certificate is not trusted ({cause.verify_message}). "
            "For a private authority, name its file in the variable SSL_CERT_FILE."
        )
    if isinstance(error, TimeoutError):
        return ConnectionFailed("The server did not answer in time (DOWNLOAD_TIMEOUT).")
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return ConnectionFailed("The host's name could not be resolved.")
    if isinstance(error, aiohttp.ClientConnectorError):
        return ConnectionFailed(f"No connection could be made ({type(cause).__name__}).")
    if isinstance(error, aiohttp.ClientPayloadError):
        return ConnectionFailed("The download was cut off.")
    if isinstance(error, ValueError):
        return Failed("The address is not valid.")
    return ConnectionFailed(f"The connection failed ({type(error).__name__}).")
