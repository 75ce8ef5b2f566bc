"""WARC, ARC and WACZ. Each holds many documents with addresses of their own, so only a crawl reads one."""

import re
import zlib
from functools import partial
from typing import NoReturn

from extractors.errors import UnsupportedError
from extractors.types import mimes
from extractors.types.registry import Format


def read(*_: object) -> NoReturn:
    raise UnsupportedError(
        "This is a web archive. `harvester crawl warc -a path=FILE` takes in its captures."
    )


def _starts_with(pattern: bytes, head: bytes) -> bool:
    """Whether packed with gzip or not."""
    if head.startswith(b"\x1f\x8b"):
        try:
            head = zlib.decompressobj(wbits=31).decompress(head, 100)
        except zlib.error:
            return False
    return bool(re.match(pattern, head))


_web_archive = partial(Format, reader=__name__, family="a web archive")

FORMATS = [
    _web_archive(
        "application/warc",
        ("warc",),
        also_fits=(mimes.GZIP, mimes.TEXT),
        recognize=partial(_starts_with, rb"WARC/[01]\.\d+\r?\n[\w-]+:"),
    ),
    _web_archive(
        "application/x-internet-archive",
        also_fits=(mimes.GZIP, mimes.TEXT),
        recognize=partial(_starts_with, rb"filedesc://"),
    ),
    _web_archive("application/wacz", ("wacz",), also_fits=(mimes.ZIP,), zip_member="pages/pages.jsonl"),
]
