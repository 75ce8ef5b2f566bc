"""RSS and Atom, through feedparser, which recovers the entries of ill-formed files."""

import io
import re
from collections.abc import Iterator
from typing import Any

import feedparser

from extractors.feeds import bodies
from extractors.feeds.links import resolve, without_redirector
from extractors.feeds.model import Attachment, Entry, Feed, FeedError, publication_time
from extractors.text.cleaning import clean_text

_END_OF_FEED = re.compile(r"</(\w+:)?(rss|feed|rdf)\s*>", re.I)
_END_OF_ENTRY = re.compile(r"</(\w+:)?(item|entry)\s*>", re.I)
_NUMBERED_CHARACTER = re.compile(r"&#(?:[xX]([0-9a-fA-F]+)|([0-9]+));")
# feedparser takes the `&sect` of `?a=1&sect=2` for a character, and mangles `&amp;` in an ill-formed feed.
# So in addresses, a non-character stands for each ampersand while it parses.
_SHIELD = "\ufdd0"
_ADDRESS = re.compile(
    r"<(?:\w+:)?(?:link|origlink|guid|id|enclosure|content)(?=[\s>])[^<>]*"
    r"(?:(?<!/)>\s*(?:<!\[CDATA\[\s*)?(?:https?:|/)[^<>\s]*)?",
    re.I,
)
_AMPERSAND = re.compile(r"&(?:(?:amp|#0*38|#x0*26);)+|&(?!(?:#\w+|lt|gt|quot|apos);)", re.I)


def parse_xml_feed(text: str, url: str) -> Feed:
    cut_off = not _END_OF_FEED.search(text)
    if cut_off:
        text = text[: max((end.end() for end in _END_OF_ENTRY.finditer(text)), default=0)]
        if not text:
            raise FeedError("the feed is cut off before its first entry ends")
    parsed = _parse(_NUMBERED_CHARACTER.sub(_if_possible, _ADDRESS.sub(_shielded, clean_text(text))))
    if not parsed.get("version") and not parsed.entries:
        raise FeedError("the answer is not RSS, Atom or JSON Feed")
    is_atom = parsed.get("version", "").startswith("atom")
    ttl = re.fullmatch(r"[0-9]{1,9}", str(parsed.feed.get("ttl", "")).strip())
    return Feed(
        title=_title(parsed.feed),
        home_page=_link(parsed.feed, url),
        entries=[_entry(item, url, is_atom=is_atom) for item in parsed.entries],
        ttl=int(ttl[0]) * 60 if ttl else None,
        cut_off=cut_off,
        older=_older(parsed.feed, url),
        is_wordpress="wordpress" in (_line(parsed.feed, "generator") or "").lower(),
    )


def _parse(text: str) -> Any:
    try:
        return feedparser.parse(
            # Given bytes that spell a path, feedparser would open that file.
            io.BytesIO(text.encode()),
            # Given the feed's address too, it would turn a guid that is a bare number into a link.
            response_headers={"content-type": "application/xml; charset=utf-8"},
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except (AssertionError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise FeedError(f"the feed is damaged beyond recovery ({error!r})") from None


def _shielded(address: re.Match[str]) -> str:
    return _AMPERSAND.sub(_SHIELD, address[0])


def _href(value: Any) -> str | None:
    return value.replace(_SHIELD, "&") if isinstance(value, str) else None


def _if_possible(reference: re.Match[str]) -> str:
    """feedparser raises on a number that is no character, which would cost every entry."""
    digits = (reference[1] or reference[2]).lstrip("0")[:8] or "0"
    number = int(digits, 16 if reference[1] else 10)
    return reference[0] if 0 < number < 0xD800 or 0xDFFF < number <= 0x10FFFF else "\ufffd"


def _entry(item: Any, url: str, *, is_atom: bool) -> Entry:
    parts = _parts(item, "content") + _parts(item, "summary_detail")
    markup = max((_markup(part) for part in parts), key=len, default="")
    # An Atom id is a name, even if it looks like an address. It is tried only if the entry has nothing else.
    id_is_link = item.get("guidislink") and not (is_atom and (markup or _parts(item, "links")))
    link = _link(item, url) or (resolve(_line(item, "id")) if id_is_link else None)
    written = _line(item, "published") or _line(item, "updated")
    names = (_line(author, "name") for author in _parts(item, "authors"))
    return Entry(
        guid=_line(item, "id"),
        link=link,
        title=_title(item),
        author=", ".join(dict.fromkeys(filter(None, names))) or _line(item, "author"),
        published=publication_time(written),
        published_as_written=written,
        html=markup,
        text=bodies.as_text(markup),
        has_content=any(_markup(part) for part in _parts(item, "content")),
        attachments=bodies.distinct(_attachments(item, parts, link, url), link),
    )


def _older(feed: Any, url: str) -> str | None:
    """RFC 5005 has archives and pages."""
    links = {link.get("rel"): _href(link.get("href")) for link in _parts(feed, "links")}
    return resolve(links.get("prev-archive") or links.get("next"), url)


def _title(item: Any) -> str | None:
    return " ".join(bodies.as_text(_markup(part)) for part in _parts(item, "title_detail")) or None


def _markup(part: Any) -> str:
    value = str(part.get("value") or "")
    return (value if "html" in part.get("type", "") else bodies.as_html(value)).replace(_SHIELD, "&amp;")


def _link(item: Any, url: str) -> str | None:
    alternates = [link for link in _parts(item, "links") if link.get("rel") == "alternate"]
    candidates = [
        _line(item, "feedburner_origlink"),
        *(
            link.get("href")
            for link in sorted(alternates, key=lambda link: "html" not in link.get("type", ""))
        ),
        *(part.get("src") for part in _parts(item, "content")),
    ]
    link = next((link for candidate in candidates if (link := resolve(_href(candidate), url))), None)
    return link and without_redirector(link)


def _attachments(item: Any, parts: list[Any], link: str | None, url: str) -> Iterator[Attachment]:
    for each in _parts(item, "links"):
        if each.get("rel") == "enclosure":
            yield from bodies.enclosed(_href(each.get("href")), each.get("type"), url)
        elif each.get("rel") in ("alternate", "related"):
            yield from bodies.document(_href(each.get("href")), each.get("type"), url)
    for media in _parts(item, "media_content"):
        yield from bodies.document(_href(media.get("url")), media.get("type"), url)
    for part in parts:
        yield from bodies.linked_documents(_markup(part), resolve(part.get("base"), url) or link or url)


def _parts(item: Any, name: str) -> list[Any]:
    """feedparser files an unknown element under its own name, so a field may hold another type than usual."""
    value = dict.get(item, name)
    return [part for part in (value if isinstance(value, list) else [value]) if isinstance(part, dict)]


def _line(item: Any, name: str) -> str | None:
    return bodies.one_line(_href(dict.get(item, name)))
