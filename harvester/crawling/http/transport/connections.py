"""aiohttp, made to take odd answers, to tell how a body ended, and to keep few files open.

Every use of its private parts is here.
"""

import asyncio
import re
import resource
import ssl
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, cast

import aiohttp
from aiohttp.client_proto import ResponseHandler

from harvester.crawling.http.addresses import public_socket
from harvester.crawling.http.transport.head import tidy_head

_END_OF_HEAD = re.compile(rb"\n\r?\n")
# As in curl.
_LONGEST_HEAD = 300 * 1024
_MOST_HEADERS = 5000
_MOST_FILES = 4096


@dataclass(slots=True)
class Ending:
    """What is known about the end of one body."""

    # A length or a last chunk marks it. Otherwise the end of the connection does, which may be a fault.
    is_marked: bool = False
    was_reset: bool = False


class Answer(aiohttp.ClientResponse):
    peer = ""
    ending: Ending

    async def start(self, connection: aiohttp.connector.Connection) -> aiohttp.ClientResponse:
        # Afterwards the connection may be back in its pool.
        assert isinstance(connection.protocol, _Protocol)
        self.ending = connection.protocol.ending
        if connection.transport and (address := connection.transport.get_extra_info("peername")):
            self.peer = address[0]
        return await super().start(connection)


class _Protocol(ResponseHandler):
    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        super().__init__(loop)
        self.ending = Ending()
        self._head: bytes | None = None
        self._body_left: int | None = None

    def set_response_params(self, **options: Any) -> None:
        self.ending, self._head, self._body_left = Ending(), b"", None
        super().set_response_params(**options)

    def data_received(self, data: bytes) -> None:
        while data and self._head is not None:
            data = self._take_head(self._head + data)
            if not data:
                return
        if self._body_left is not None:
            data, surplus = data[: self._body_left], data[self._body_left :]
            self._body_left -= len(data)
            if surplus:
                self.force_close()
            if surplus.strip():
                # The stated length may have been too short.
                self.ending.is_marked = False
        super().data_received(data)

    def _take_head(self, received: bytes) -> bytes:
        """Gives what follows the head, once that is whole."""
        end = _END_OF_HEAD.search(received)
        if end is None and len(received) <= _LONGEST_HEAD:
            self._head = received
            return b""
        self._head = None
        if end is None or (head := tidy_head(received[: end.start()])) is None:
            # The parser will refuse it.
            return received
        if head.status < 200:
            self._head = b""
        else:
            self._body_left = head.length
            self.ending.is_marked = head.is_chunked or head.length is not None
            super().data_received(head.text)
        return received[end.end() :]

    def connection_lost(self, exc: BaseException | None) -> None:
        # aiohttp takes a reset for the proper end of a body that has no other.
        self.ending.was_reset = exc is not None and self._body_left is None and not self.ending.is_marked
        super().connection_lost(exc)


class _Connector(aiohttp.TCPConnector):
    """aiohttp's own keeps an idle connection to every host that it has lately asked."""

    def __init__(self, *, guarded: bool) -> None:
        allowed = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        files = allowed if 0 < allowed < _MOST_FILES else _MOST_FILES
        super().__init__(limit=files // 4, socket_factory=public_socket if guarded else None)
        self._most_idle_hosts = files // 16
        self._factory = partial(cast(type[ResponseHandler], _Protocol), loop=self._loop)

    def _release(self, key: Any, protocol: ResponseHandler, *, should_close: bool = False) -> None:
        super()._release(key, protocol, should_close=should_close)
        while len(self._conns) > self._most_idle_hosts:
            for idle, _ in self._conns.pop(next(iter(self._conns))):
                idle.abort()


def open_session(*, guarded: bool) -> aiohttp.ClientSession:
    """A `guarded` one connects to public addresses only."""
    session = aiohttp.ClientSession(
        connector=_Connector(guarded=guarded),
        cookie_jar=aiohttp.DummyCookieJar(),
        auto_decompress=False,
        response_class=Answer,
        max_field_size=_LONGEST_HEAD,
        max_headers=_MOST_HEADERS,
        read_bufsize=256 * 1024,
    )
    # It would send a request again at once, past the gate, when a server hangs up.
    session._retry_connection = False
    return session


@cache
def tls_context(*, verifies: bool) -> ssl.SSLContext:
    """With OpenSSL's own choice of ciphers, as curl has. Python's leaves out RSA key exchange."""
    context = ssl.create_default_context()
    context.set_ciphers("DEFAULT")
    context.set_alpn_protocols(["http/1.1"])
    if not verifies:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context
