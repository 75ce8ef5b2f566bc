"""Finds the feeds behind home pages for `harvester feeds add`, under a crawl's rules of politeness."""

import asyncio
from collections.abc import Sequence

from scrapy.exceptions import IgnoreRequest

from extractors.errors import ExtractionError
from extractors.feeds.model import Subscription
from harvester.config import load_config
from harvester.crawling.http.client import Client
from harvester.crawling.services.workers import Workers
from harvester.crawling.standalone import with_client
from harvester.items import Verdict
from harvester.sources.feeds.entries import SOURCE
from harvester.sources.feeds.polling import poll


def find_feeds(urls: Sequence[str]) -> dict[str, Subscription | Exception]:
    """For each address its feed, or why none was found."""
    config = load_config(SOURCE, {"HARVESTER_WORKERS": 1})
    with config.open_pool() as pool:
        workers = Workers(pool, config.limits)
        found = with_client(
            lambda client: asyncio.gather(*(_find(client, workers, url) for url in urls)), SOURCE
        )
    return dict(zip(urls, found, strict=True))


async def _find(client: Client, workers: Workers, url: str) -> Subscription | Exception:
    try:
        found = await poll(client, workers, url, discover=True)
    except (Verdict, IgnoreRequest, ExtractionError) as error:
        return error
    assert found.feed is not None
    return Subscription(found.url, found.feed.title, found.feed.home_page, url if url != found.url else None)
