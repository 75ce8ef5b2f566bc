"""How a whole file of each format ends. A download of unknown length has no other proof that it is whole."""

import bz2
import gzip
import lzma
import os
import re
import zlib
from collections.abc import Callable
from typing import IO, Any

from extractors.types import mimes

DECOMPRESSORS: dict[str, Callable[..., Any]] = {
    mimes.GZIP: gzip.open,
    mimes.BZIP2: bz2.open,
    mimes.XZ: lzma.open,
}

# Room for a ZIP's longest comment.
_TAIL = 66_000
_ZIPPED = (mimes.ZIP, mimes.DOCX, mimes.XLSX, mimes.PPTX, mimes.ODT, mimes.ODS, mimes.ODP, mimes.EPUB)
_END_MARKS = {
    **dict.fromkeys(_ZIPPED, rb"PK\x05\x06.{18}"),
    mimes.PDF: rb"%%EOF(?!.*\d \d+ obj)",
    mimes.RTF: rb"\}[\s\0]*\Z",
    mimes.JSON: rb"[\]}][\s\0]*\Z",
    mimes.TAR: rb"\0{512}\Z",
    "image/png": rb"IEND.{4}",
    "image/jpeg": rb"\xff\xd9(?!.*\xff\xda)",
    "image/gif": rb"\0;\0*\Z",
}
_MARKUP = (mimes.XML, mimes.RSS, mimes.ATOM, mimes.SVG, mimes.XHTML, mimes.HTML)
# Enough to catch any ordinary cut, and no invitation to a bomb.
_MOST_TO_INFLATE = 1024**3


def has_ending(stream: IO[bytes], mime: str) -> bool:
    """True also where the format has no end mark to look for."""
    if mime in DECOMPRESSORS:
        return _inflates(DECOMPRESSORS[mime](stream))
    head = stream.read(4096)
    size = stream.seek(0, os.SEEK_END)
    stream.seek(max(0, size - _TAIL))
    tail = stream.read()
    if mime in _MARKUP:
        # Without its NULs, the markup of UTF-16 is ASCII.
        head, tail = head.replace(b"\0", b""), tail.replace(b"\0", b"")
        return _is_closed(head.lower(), tail.lower(), mime)
    return mime not in _END_MARKS or bool(re.search(_END_MARKS[mime], tail, re.S))


def _is_closed(head: bytes, tail: bytes, mime: str) -> bool:
    if mime == mimes.HTML:
        # A fragment that opens neither element owes no closing tag.
        return not re.search(rb"<(html|body)[\s>]", head) or bool(re.search(rb"</(html|body)\s*>", tail))
    root = re.search(rb"<([a-z_][\w:.-]*)[^>]*?(/?)>", re.sub(rb"(?s)<!--.*?(-->|\Z)", b"", head))
    return not root or bool(root[2]) or bool(re.search(rb"</%b\s*>" % re.escape(root[1]), tail[-4096:]))


def _inflates(stream: IO[bytes]) -> bool:
    try:
        while stream.read(1024**2) and stream.tell() < _MOST_TO_INFLATE:
            pass
    except EOFError:
        return False
    except (OSError, zlib.error, lzma.LZMAError):
        pass  # Damaged, not short: the reader will say so.
    return True
