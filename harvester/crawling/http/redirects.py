"""What may not follow a redirect, and which redirects are not followed."""

from contextlib import suppress
from typing import Self
from urllib.parse import urljoin, urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from harvester.crawling.http.failures import ErrorPage
from harvester.crawling.http.headers import header_texts
from harvester.crawling.run.lifecycle import Run
from harvester.items import Failed

# Scrapy drops Authorization and Cookie, but passes on a key under any other name.
_HARMLESS = (b"accept", b"content-", b"if-", b"proxy-", b"referer", b"user-agent")


class CrossHostMiddleware:
    """Keeps what belongs to one host from following a redirect to another.

    A request with `meta["only_host"]` follows no redirect away from that host.
    """

    def process_request(self, request: Request) -> None:
        if request.meta.get("only_host") not in (None, urlsplit(request.url).hostname):
            raise Failed("The server redirects to another host, which is not to be asked.")
        # Or a redirect to another host would be paced as one more request to the first.
        request.meta.pop("download_slot", None)
        earlier = request.meta.get("redirect_urls")
        if earlier and urlsplit(earlier[-1])[:2] != urlsplit(request.url)[:2]:
            for name in [name for name in request.headers if not name.lower().startswith(_HARMLESS)]:
                del request.headers[name]


class ErrorPageMiddleware:
    """A redirect to a source's error page is a failure, and that page is not worth a request."""

    def __init__(self, run: Run) -> None:
        self._run = run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(Run.of(crawler))

    def process_response(self, request: Request, response: Response) -> Response:
        if 300 <= response.status < 400 and (location := header_texts(response.headers).get("location")):
            source = self._run.source(request.meta.get("source") or self._run.spider.name)
            with suppress(ValueError):
                if source.is_error_page(urljoin(request.url, location)):
                    raise ErrorPage
        return response
