"""One poll: asks for a feed, follows it where it has moved, and finds it behind a home page."""

from contextlib import suppress
from dataclasses import dataclass

from scrapy.http import Response

from extractors.feeds.discovery import discover_feeds
from extractors.feeds.model import Feed, FeedError
from extractors.feeds.parsing import WebPageError, parse_feed
from extractors.text.cleaning import clean_line
from harvester.crawling.http.addresses import without_credentials
from harvester.crawling.http.client import Client
from harvester.crawling.http.failures import UnwantedStatus
from harvester.crawling.http.headers import charset_of, header_texts
from harvester.crawling.services.workers import Workers
from harvester.items import Failed, Skipped

_ACCEPT = "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.5"
_PERMANENT = {301, 308}
_OFFERS_TRIED = 3


class Gone(Failed):
    """The publisher has closed the feed."""


class NoFeed(Failed):
    """A web page came, and led to no feed."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Poll:
    # Where the feed is from now on.
    url: str
    # None if the server says that nothing has changed.
    feed: Feed | None
    etag: str | None
    last_modified: str | None
    # A public host answered, so its links may not lead to private addresses.
    public_only: bool


async def poll(
    client: Client,
    workers: Workers,
    url: str,
    etag: str | None = None,
    last_modified: str | None = None,
    *,
    discover: bool = False,
) -> Poll:
    """With `discover`, a web page may lead on to its feed. A failure is raised as a Verdict."""
    conditions = {"If-None-Match": etag, "If-Modified-Since": last_modified}
    response = await _get(client, url, {name: value for name, value in conditions.items() if value})
    if response.status == 304 and (etag or last_modified):
        if _new_address(url, response) == url:
            return _as_poll(url, response, None, etag, last_modified)
        # Only the content can show that a feed is at the new address.
        response = await _get(client, url, {})
    if response.status == 410 and _is_permanent(response):
        raise Gone("The server answered 410 Gone.")
    try:
        return await _read(workers, url, response)
    except WebPageError:
        offers = await workers.call(discover_feeds, response.body, response.url, _charset(response))
    if not offers:
        raise NoFeed("The answer is a web page, not a feed, and it offers none.")
    to_try = offers[:_OFFERS_TRIED] if discover else []
    for offer in to_try:
        with suppress(Failed, Skipped, WebPageError):
            return await _read(
                workers, offer, await _get(client, offer, {}, public_only=_is_public(response))
            )
    tried = ", which could not be read" if discover else ""
    raise Failed(f"The answer is a web page, not a feed. It offers {without_credentials(offers[0])}{tried}.")


async def read_older_page(client: Client, workers: Workers, url: str, newer: Poll, *, is_guess: bool) -> Poll:
    response = await _get(client, url, {}, public_only=newer.public_only, is_guess=is_guess)
    try:
        return await _read(workers, url, response)
    except WebPageError:
        raise NoFeed("The answer is a web page, not a feed.") from None


async def _get(client: Client, url: str, conditions: dict[str, str], **meta: bool) -> Response:
    return await client.get(url, {"Accept": _ACCEPT, **conditions}, dont_cache=True, **meta)


async def _read(workers: Workers, url: str, response: Response) -> Poll:
    if response.status != 200:
        raise UnwantedStatus(response)
    try:
        feed = await workers.call(parse_feed, response.body, response.url, _charset(response))
    except WebPageError:
        raise
    except FeedError as error:
        raise Failed(f"{str(error)[:1].upper()}{str(error)[1:]}.") from None
    return _as_poll(_new_address(url, response), response, feed)


def _as_poll(
    url: str, response: Response, feed: Feed | None, etag: str | None = None, last_modified: str | None = None
) -> Poll:
    # With a cut-off feed's validators, a 304 would hide its missing entries.
    said = {} if feed and feed.cut_off else header_texts(response.headers)
    return Poll(
        url=without_credentials(url),
        feed=feed,
        etag=clean_line(said.get("etag", "")) or etag,
        last_modified=clean_line(said.get("last-modified", "")) or last_modified,
        public_only=_is_public(response),
    )


def _new_address(url: str, response: Response) -> str:
    return response.url if response.meta.get("redirect_reasons") and _is_permanent(response) else url


def _is_permanent(response: Response) -> bool:
    return _PERMANENT.issuperset(response.meta.get("redirect_reasons", ()))


def _is_public(response: Response) -> bool:
    return bool(response.meta.get("public_only"))


def _charset(response: Response) -> str | None:
    return charset_of(header_texts(response.headers).get("content-type"))
