"""Undoes a Content-Encoding. The header says how many layers there may be, and the bytes what each is."""

import re
import sys
import zlib
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

import brotli

from harvester.crawling.http.failures import CutOff
from harvester.items import Failed

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_CODINGS = {"gzip": "gzip", "x-gzip": "gzip", "deflate": "deflate", "br": "br", "zstd": "zstd"}
_MOST_LAYERS = 5
_PIECE = 1024**2
_START = 512
_GZIP, _ZSTD = b"\x1f\x8b", b"\x28\xb5\x2f\xfd"
_ZLIB = (b"\x78\x01", b"\x78\x5e", b"\x78\x9c", b"\x78\xda")
_FILE_MARKS = (b"%PDF", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0")
_NOT_IN_TEXT = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")

Pieces = Iterator[bytes]


def codings_in(header: str) -> list[str]:
    """Servers also write `none`, `binary` or a charset there, which changes nothing."""
    words = (word.strip() for word in header.lower().split(","))
    return [_CODINGS[word] for word in words if word in _CODINGS][:_MOST_LAYERS]


def decompress(body: Pieces, codings: list[str]) -> Pieces:
    """In pieces, so that a size limit holds against a bomb."""
    for coding in reversed(codings):
        body = _undo(body, coding)
    try:
        yield from body
    except (zlib.error, brotli.error, zstd.ZstdError):
        raise Failed("The server's compression of the file is damaged.") from None


def _undo(body: Pieces, coding: str) -> Pieces:
    start = _at_least(_START, b"", body)
    body = chain([start], body)
    if start.startswith(_GZIP):
        yield from _members(body, _GZIP, lambda: _Inflater(zlib.MAX_WBITS | 16))
    elif start.startswith(_ZSTD):
        yield from _members(body, _ZSTD, zstd.ZstdDecompressor)
    elif _is_plain(start[:_START]):
        yield from body
    elif coding == "br":
        yield from _unbrotli(body)
    elif coding == "deflate" or start.startswith(_ZLIB):
        has_header = start[0] & 15 == zlib.DEFLATED and int.from_bytes(start[:2]) % 31 == 0
        yield from _members(body, None, lambda: _Inflater(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS))
    else:
        yield from body


def _is_plain(start: bytes) -> bool:
    """Brotli and raw deflate have no mark of their own."""
    is_text = not _NOT_IN_TEXT.search(start) and (start.isascii() or len(start) >= _START // 4)
    return is_text or start.startswith(_FILE_MARKS)


def _at_least(size: int, start: bytes, body: Pieces) -> bytes:
    while len(start) < size and (more := next(body, None)) is not None:
        start += more
    return start


class _Inflater:
    """zlib, with the interface of the newer decompressors."""

    def __init__(self, bits: int) -> None:
        self._zlib = zlib.decompressobj(bits)
        self.eof, self.needs_input, self.unused_data = False, True, b""

    def decompress(self, data: bytes, most: int) -> bytes:
        piece = self._zlib.decompress(self._zlib.unconsumed_tail + data, most)
        self.eof, self.unused_data = self._zlib.eof, self._zlib.unused_data
        self.needs_input = len(piece) < most
        return piece


def _members(body: Pieces, mark: bytes | None, new_decoder: Callable[[], Any]) -> Pieces:
    """One stream may follow another. Anything else after the end, such as a cache's comment, is dropped."""
    waiting = b""
    while True:
        decoder = new_decoder()
        while not decoder.eof:
            if decoder.needs_input and not (waiting := _at_least(1, waiting, body)):
                raise CutOff
            yield decoder.decompress(waiting, _PIECE)
            waiting = b""
        waiting = _at_least(_START, decoder.unused_data, body).lstrip(b"\0")
        if mark is None or not waiting.startswith(mark):
            return


def _unbrotli(body: Pieces) -> Pieces:
    decoder = brotli.Decompressor()
    for data in body:
        piece = decoder.process(data, output_buffer_limit=_PIECE)
        while not decoder.is_finished() and (piece or not decoder.can_accept_more_data()):
            yield piece
            piece = decoder.process(b"", output_buffer_limit=_PIECE)
        yield piece
        if decoder.is_finished():
            return
    raise CutOff
