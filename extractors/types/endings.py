"""Tests that a file ends as a whole one does. A download of unknown length has no other proof of it."""

import lzma
import os
import re
import zlib
from collections.abc import Callable
from typing import IO, Any

Ending = Callable[[IO[bytes]], bool]

_HEAD = 4096
# Room for a ZIP's longest comment.
_TAIL = 66_000
# Enough to catch any ordinary cut, and no invitation to a bomb.
_MOST_TO_INFLATE = 1024**3


def end_mark(pattern: bytes) -> Ending:
    """For a format whose last bytes hold this pattern."""
    return lambda stream: bool(re.search(pattern, _tail(stream), re.S))


has_zip_directory = end_mark(rb"PK\x05\x06.{18}")


def closes_page(stream: IO[bytes]) -> bool:
    head, tail = _markup_ends(stream)
    # A fragment that opens neither element owes no closing tag.
    return not re.search(rb"<(html|body)[\s>]", head) or bool(re.search(rb"</(html|body)\s*>", tail))


def closes_root(stream: IO[bytes]) -> bool:
    head, tail = _markup_ends(stream)
    root = re.search(rb"<([a-z_][\w:.-]*)[^>]*?(/?)>", re.sub(rb"(?s)<!--.*?(-->|\Z)", b"", head))
    return not root or bool(root[2]) or bool(re.search(rb"</%b\s*>" % re.escape(root[1]), tail[-_HEAD:]))


def compressed_end(decompress: Callable[[IO[bytes]], Any]) -> Ending:
    """For a compressed stream. Any other fault than an early end is damage, which the reader will report."""
    return lambda stream: not isinstance(_first_fault(decompress(stream)), EOFError)


def _first_fault(stream: IO[bytes]) -> Exception | None:
    try:
        while stream.read(1024**2) and stream.tell() < _MOST_TO_INFLATE:
            pass
    except (EOFError, OSError, zlib.error, lzma.LZMAError) as fault:
        return fault
    return None


def _tail(stream: IO[bytes]) -> bytes:
    size = stream.seek(0, os.SEEK_END)
    stream.seek(max(0, size - _TAIL))
    return stream.read()


def _markup_ends(stream: IO[bytes]) -> tuple[bytes, bytes]:
    """In lower case. Without its NULs, the markup of UTF-16 is ASCII."""
    head, tail = stream.read(_HEAD), _tail(stream)
    return head.replace(b"\0", b"").lower(), tail.replace(b"\0", b"").lower()
