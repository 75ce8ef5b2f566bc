"""Sitemaps and their indexes, as sitemaps.org defines them."""

import re
import zlib

from extractors.errors import ExtractionError
from extractors.listings.addresses import kind_by_ending, resolve
from extractors.listings.model import Link, Links, WebPage
from extractors.text.markup import local_name, parse_xml, text_of

# The protocol's own limit.
LARGEST = 50 * 1024**2

_FIRST_TAG = re.compile(rb"<!--.*?-->|<(?:\w+:)?(\w+)", re.S)
_HEAD = 4096


def is_sitemap(body: bytes) -> bool:
    try:
        tags = _FIRST_TAG.findall(_unzipped(body, _HEAD)[:_HEAD])
    except zlib.error:
        return False
    return next(filter(None, tags), None) in (b"urlset", b"sitemapindex")


def read_sitemap(page: WebPage) -> Links:
    """An index's sitemaps are links that continue it."""
    try:
        body = _unzipped(page.body, LARGEST + 1)
    except zlib.error as error:
        raise ExtractionError(f"The sitemap cannot be unpacked: {error}.") from None
    if len(body) > LARGEST:
        raise ExtractionError(f"A sitemap may have at most {LARGEST:,} bytes.")
    links = []
    for entry in parse_xml(body.lstrip()):
        said = {local_name(each): text_of(each) for each in entry}
        if said.get("loc") and (url := resolve(page.url, said["loc"])):
            is_index = local_name(entry) == "sitemap"
            kind = "page" if is_index else kind_by_ending(url)
            links.append(Link(url, kind, continues=is_index, lastmod=said.get("lastmod") or None))
    return Links(links)


def _unzipped(body: bytes, most: int) -> bytes:
    return zlib.decompressobj(wbits=31).decompress(body, most) if body.startswith(b"\x1f\x8b") else body
