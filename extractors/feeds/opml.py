"""OPML, in which feed readers exchange their lists."""

import re
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from xml.sax.saxutils import quoteattr

from extractors.feeds.bodies import one_line
from extractors.feeds.model import Subscription
from extractors.text.markup import xml_safe

_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")


def read_opml(text: str) -> list[tuple[int, Subscription]]:
    """The feeds at any depth, each with its line number, and with its address as written."""
    outlines = _Outlines()
    # Left bare, the `&copy` of an address that ends in `&copy=1` would be taken for a character.
    outlines.feed(_BARE_AMPERSAND.sub("&amp;", text))
    outlines.close()
    return outlines.found


def write_opml(subscriptions: Iterable[Subscription]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<opml version="2.0">\n'
    yield "  <head><title>Harvester feeds</title></head>\n  <body>\n"
    for feed in subscriptions:
        values = {"text": feed.title or feed.url, "xmlUrl": feed.url, "htmlUrl": feed.home_page}
        attributes = " ".join(f"{name}={quoteattr(value)}" for name, value in values.items() if value)
        yield xml_safe(f'    <outline type="rss" {attributes}/>\n')
    yield "  </body>\n</opml>\n"


class _Outlines(HTMLParser):
    """Many OPML files are ill-formed. An XML parser that recovers would drop parts of their addresses."""

    # In OPML, no element holds raw text.
    CDATA_CONTENT_ELEMENTS = RCDATA_CONTENT_ELEMENTS = ()  # type: ignore[misc]

    def __init__(self) -> None:
        super().__init__()
        self.found: list[tuple[int, Subscription]] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: one_line(value) for name, value in attrs}
        if tag == "outline" and (url := values.get("xmlurl")):
            title = values.get("title") or values.get("text")
            feed = Subscription(url, title if title != url else None, values.get("htmlurl"))
            self.found.append((self.getpos()[0], feed))
