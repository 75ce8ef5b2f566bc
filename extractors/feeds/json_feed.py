"""JSON Feed 1 and 1.1."""

import json
from typing import Any

from extractors.feeds import bodies
from extractors.feeds.links import resolve
from extractors.feeds.model import Entry, Feed, FeedError, publication_time
from extractors.text.cleaning import clean_text


def parse_json_feed(text: str, url: str) -> Feed:
    try:
        feed = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        raise FeedError("the answer is JSON that is damaged or cut off") from None
    if "jsonfeed.org" not in _string(feed, "version") or not isinstance(feed.get("items"), list):
        raise FeedError("the answer is JSON, but no JSON Feed")
    return Feed(
        title=bodies.one_line(_string(feed, "title")),
        home_page=resolve(_string(feed, "home_page_url"), url),
        entries=[_entry(item, _author(feed), url) for item in _objects(feed, "items")],
        older=resolve(_string(feed, "next_url"), url),
    )


def _entry(item: dict[str, Any], feed_author: str | None, url: str) -> Entry:
    link = resolve(_string(item, "url", "external_url"), url)
    markup = _string(item, "content_html") or bodies.as_html(_string(item, "content_text", "summary"))
    written = bodies.one_line(_string(item, "date_published", "date_modified"))
    enclosed = [
        attachment
        for each in _objects(item, "attachments")
        for attachment in bodies.enclosed(_string(each, "url"), _string(each, "mime_type"), url)
    ]
    return Entry(
        guid=bodies.one_line(_string(item, "id")),
        link=link,
        title=bodies.one_line(_string(item, "title")),
        author=_author(item) or feed_author,
        published=publication_time(written),
        published_as_written=written,
        html=markup,
        text=bodies.as_text(markup),
        has_content=bool(_string(item, "content_html", "content_text")),
        attachments=bodies.distinct([*enclosed, *bodies.linked_documents(markup, link or url)], link),
    )


def _author(item: dict[str, Any]) -> str | None:
    names = (_string(person, "name") for person in _objects(item, "authors") or _objects(item, "author"))
    return bodies.one_line(", ".join(filter(None, names)))


def _string(item: dict[str, Any], *names: str) -> str:
    """The first of these fields that holds text or a number."""
    values = (item.get(name) for name in names)
    return next((clean_text(str(value)) for value in values if value and isinstance(value, str | int)), "")


def _objects(item: dict[str, Any], name: str) -> list[dict[str, Any]]:
    value = item.get(name)
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]
