"""What may not follow a redirect, and which redirects are not followed."""

from contextlib import suppress
from urllib.parse import urljoin, urlsplit

from scrapy import Request
from scrapy.http import Response

from harvester.crawling.http.client import ClientComponent
from harvester.crawling.http.failures import ErrorPage
from harvester.crawling.http.headers import header_texts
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


class ErrorPageMiddleware(ClientComponent):
    """A redirect to a source's error page is a failure, and that page is not worth a request."""

    def process_response(self, request: Request, response: Response) -> Response:
        if 300 <= response.status < 400 and (location := header_texts(response.headers).get("location")):
            with suppress(ValueError):
                if self._client.politeness_for(request).is_error_page(urljoin(request.url, location)):
                    raise ErrorPage
        return response
