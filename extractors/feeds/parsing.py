"""Reads a feed of any format. The content decides which it is: names and headers often lie."""

import re

from extractors.feeds.json_feed import parse_json_feed
from extractors.feeds.model import Feed, FeedError
from extractors.feeds.xml_feed import parse_xml_feed
from extractors.text.markup import decode_markup

_COMMENT_OR_ROOT = re.compile(r"<!--.*?(?:-->|\Z)|<(?:\w+:)?(rss|feed|rdf|html|head|body)[\s>]", re.I | re.S)


class WebPageError(FeedError):
    """A web page came where a feed should be."""


def parse_feed(body: bytes, url: str, charset: str | None = None) -> Feed:
    """Raises FeedError rather than give no entries for what is no feed."""
    text = decode_markup(body, charset).strip()
    if not text:
        raise FeedError("the answer is empty")
    if text.startswith("{"):
        return parse_json_feed(text, url)
    root = next((match for match in _COMMENT_OR_ROOT.finditer(text) if match[1]), None)
    if root and root[1].lower() in ("rss", "feed", "rdf"):
        # Starting at the root drops stray output and any DOCTYPE, so that no entity is ever expanded.
        return parse_xml_feed(text[root.start() :], url)
    if root or re.search(r"<(!doctype html|title|div|script|link|meta)\b", text, re.I):
        raise WebPageError("the answer is a web page, not a feed")
    raise FeedError("the answer is not RSS, Atom or JSON Feed")
