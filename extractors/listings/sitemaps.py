"""Sitemaps and their indexes, as sitemaps.org defines them."""

import re
import zlib
from collections.abc import Iterator
from urllib.parse import urlsplit

from extractors.errors import ExtractionError
from extractors.listings.addresses import kind_by_ending, resolve
from extractors.listings.model import Link, Links, WebPage
from extractors.text.markup import XML_DECLARATION, decode_markup, local_name, parse_xml, text_of

# The protocol's own limit.
LARGEST = 50 * 1024**2

_FIRST_TAG = re.compile(r"<!--.*?-->|<(?:\w+:)?(\w+)", re.S)
_ADDRESS = re.compile(r"https?://[^\s<>]+", re.I)
_NAMED_BY_ROBOTS = re.compile(r"^[ \t]*sitemap[ \t]*:[ \t]*(\S+)", re.I | re.M)
_HEAD = 4096


def is_sitemap(page: WebPage, *, may_be_text: bool) -> bool:
    """As text, it has an address on each line. A robots.txt is an index of the sitemaps that it names."""
    try:
        start = _unzipped(page.body, _HEAD)[:_HEAD]
    except zlib.error:
        return False
    # Tags and addresses are ASCII, in UTF-16 too but for its zeros.
    head = start.replace(b"\0", b"").decode("ascii", "ignore")
    if next(filter(None, _FIRST_TAG.findall(head)), None) in ("urlset", "sitemapindex"):
        return True
    words = head.split()[: -1 if len(start) == _HEAD else None]
    return may_be_text and (_is_robots(page) or (bool(words) and all(map(_ADDRESS.fullmatch, words))))


def read_sitemap(page: WebPage) -> Links:
    """An index's sitemaps are links that continue it."""
    try:
        body = _unzipped(page.body, LARGEST + 1)
    except zlib.error as error:
        raise ExtractionError(f"The sitemap cannot be unpacked: {error}.") from None
    if len(body) > LARGEST:
        raise ExtractionError(f"A sitemap may have at most {LARGEST:,} bytes.")
    links = []
    for address, is_index, lastmod in _entries(page, decode_markup(body, page.charset)):
        if address and (url := resolve(page.url, address)):
            kind = "page" if is_index else kind_by_ending(url)
            links.append(Link(url, kind, continues=is_index, lastmod=lastmod or None))
    return Links(links)


def _entries(page: WebPage, text: str) -> Iterator[tuple[str | None, bool, str | None]]:
    """Each address, whether it is a sitemap's, and its `lastmod`."""
    if _is_robots(page):
        yield from ((address, True, None) for address in _NAMED_BY_ROBOTS.findall(text))
    elif not text.lstrip().startswith("<"):
        yield from ((line, False, None) for line in text.splitlines() if _ADDRESS.match(line.strip()))
    else:
        for entry in parse_xml(XML_DECLARATION.sub("", text).encode()):
            said = {local_name(each): text_of(each) for each in entry}
            yield said.get("loc"), local_name(entry) == "sitemap", said.get("lastmod")


def _is_robots(page: WebPage) -> bool:
    return urlsplit(page.url).path == "/robots.txt"


def _unzipped(body: bytes, most: int) -> bytes:
    return zlib.decompressobj(wbits=31).decompress(body, most) if body.startswith(b"\x1f\x8b") else body
