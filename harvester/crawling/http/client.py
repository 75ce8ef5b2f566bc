"""Makes requests under all the rules of politeness. It needs no archive."""

from collections.abc import Callable, Mapping
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from harvester.crawling.http.gate import Gate
from harvester.crawling.http.politeness import Politeness
from harvester.crawling.http.transport.flow import Flow
from harvester.crawling.services.catalog import CatalogAccess
from harvester.crawling.services.control import Control


class Client:
    """Each crawler has one. With a catalog, it shares each host's pace with other processes."""

    def __init__(
        self,
        crawler: Crawler,
        control: Control,
        source_named: Callable[[str | None], Politeness],
        catalog: CatalogAccess | None = None,
    ) -> None:
        self.crawler = crawler
        self.control = control
        self._source_named = source_named
        self.catalog = catalog
        self.flow = Flow(crawler.settings.getfloat("DOWNLOAD_TIMEOUT"))
        self.gate = Gate(crawler.settings, control, self.politeness_for, catalog)

    @staticmethod
    def of(crawler: Crawler) -> "Client":
        client = crawler.get_extension(Client)
        assert client, "The add-on harvester.addon.Harvester is not enabled."
        return client

    def politeness_for(self, request: Request) -> Politeness:
        return self._source_named(request.meta.get("source"))

    async def get(self, url: str, headers: Mapping[str, str] | None = None, **meta: Any) -> Response:
        """The answer after redirects and retries, whatever its status. Having none raises a Verdict."""
        self.control.refuse_if_stopping()
        request = Request(url, NO_CALLBACK, headers=headers, meta=meta, dont_filter=True)
        return await self.crawler.engine.download_async(request)


def step_aside(request: Request) -> None:
    """If the request is a document's, that has long to wait, and its host's other documents may pass it."""
    if let_others_pass := request.meta.get("step_aside"):
        let_others_pass()


class ClientComponent:
    """The base of the downloader's middlewares."""

    def __init__(self, client: Client) -> None:
        self._client = client

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(Client.of(crawler))
