"""`meta={"playwright": True}`: a page is fetched like any other, and then its scripts are run."""

from scrapy import Request
from scrapy.http import HtmlResponse, Response

from harvester.crawling.http.browser import Browser
from harvester.crawling.http.client import Client, ClientComponent


class RenderMiddleware(ClientComponent):
    def __init__(self, client: Client) -> None:
        super().__init__(client)
        self._browser = Browser(client.crawler)

    async def process_response(self, request: Request, response: Response) -> Response:
        is_page = response.status == 200 and isinstance(response, HtmlResponse)
        if not request.meta.get("playwright") or not is_page or "playwright" in response.flags:
            return response
        async with self._client.control.until_stopped():
            html = await self._browser.render(request, response)
        return response.replace(body=html, encoding="utf-8", flags=[*response.flags, "playwright"])
