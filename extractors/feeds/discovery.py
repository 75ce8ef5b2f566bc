"""Finds the feeds that a web page offers."""

import re

from extractors.feeds.links import resolve
from extractors.text.markup import decode_markup, parse_html

_FEED_TYPE = re.compile(r"application/((rss|atom|rdf)\+xml|feed\+json)", re.I)
_FEED_NAME = re.compile(r"(/(feed|rss|atom)(/|\.xml|\.json)?|\.(rss|atom))$", re.I)
_FEED_FILE = re.compile(r"\.(xml|rdf|rss|atom|json)(\?|$)", re.I)


def is_named_like_a_feed(url: str) -> bool:
    return bool(_FEED_NAME.search(url) or _FEED_FILE.search(url))


def discover_feeds(page: bytes, url: str, charset: str | None = None) -> list[str]:
    """Those that its head announces, comment feeds last; failing that, links that look like feeds."""
    tree = parse_html(decode_markup(page, charset))
    base = next((found for tag in tree.iter("base") if (found := resolve(tag.get("href"), url))), url)
    announced = [
        link
        for link in tree.iter("link")
        if "alternate" in link.get("rel", "").lower().split()
        and _FEED_TYPE.match(link.get("type", "").strip())
    ]
    announced.sort(key=lambda link: "comments" in f"{link.get('title')} {link.get('href')}".lower())
    links = announced or [anchor for anchor in tree.iter("a") if _FEED_NAME.search(anchor.get("href", ""))]
    return list(dict.fromkeys(found for link in links if (found := resolve(link.get("href"), base))))
