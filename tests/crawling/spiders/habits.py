"""Spiders and components as people write them who know Scrapy."""

import json
from functools import partial
from pathlib import Path
from typing import ClassVar

from scrapy import Request, Spider
from scrapy.exceptions import DropItem
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule, SitemapSpider

from harvester.items import ListedDocument
from tests.crawling.spiders.shelf import ShelfSpider


def note(name, value):
    with Path(name).open("a") as file:
        print(json.dumps(value), file=file)


class Before:
    def process_item(self, item):
        note("before.jsonl", type(item).__name__)
        if "draft" in item.url:
            raise DropItem("Only a draft.")
        return item


class After:
    def process_item(self, item):
        note("after.jsonl", item["id"])
        return item


class Stamp:
    def process_request(self, request):
        request.headers["X-Stamp"] = "yes"


class Count:
    async def process_spider_output(self, response, result):
        note("pages.jsonl", response.url)
        async for each in result:
            yield each


class CustomSpider(ShelfSpider):
    name = "custom"
    custom_settings: ClassVar = {
        "ADDONS": {},
        "ITEM_PIPELINES": {Before: 300},
        "SPIDER_MIDDLEWARES": {Count: 543},
        "DOWNLOADER_MIDDLEWARES": {Stamp: 543},
    }

    async def start(self):
        yield Request(f"{self.options['base_url']}/shelf")
        yield Request(f"{self.options['base_url']}/lost")
        yield Request(f"{self.options['base_url']}/private", errback=self.instead)

    def instead(self, failure):
        yield {"key": "spare", "url": f"{self.options['base_url']}/spare"}


class WalkSpider(ShelfSpider):
    name = "walk"

    async def start(self):
        url = self.options["base_url"]
        yield Request(f"{url}/0")
        for number in (1, 2, 2):
            yield Request(f"{url}/kwargs", self.ignore, cb_kwargs={"number": number})
            yield Request(f"{url}/meta", self.ignore, meta={"number": number})
            yield Request(f"{url}/partial", partial(self.ignore, number=number))
            yield Request(f"{url}/lambda", lambda response, number=number: None)
            yield Request(f"{url}/unfiltered", self.ignore, dont_filter=True)
        yield Request(f"{url}/callback", self.ignore)
        yield Request(f"{url}/callback")

    def parse(self, response):
        yield from response.follow_all(css="a", meta={"depth": response.meta["depth"]})

    def ignore(self, response, number=None):
        pass


class PagesAsDocuments:
    def keep(self, response):
        yield ListedDocument(key=response.url.rpartition("/")[2], url=response.url, body=response.body)


class RulesSpider(PagesAsDocuments, CrawlSpider, ShelfSpider):
    name = "rules"
    rules = (Rule(LinkExtractor(), callback="keep", follow=True),)
    start = CrawlSpider.start

    def prepare(self, config):
        self.start_urls = [f"{self.options['base_url']}/"]


class MapSpider(PagesAsDocuments, ShelfSpider, SitemapSpider):
    name = "map"
    sitemap_rules = (("", "keep"),)
    start = SitemapSpider.start

    def prepare(self, config):
        self.sitemap_urls = [f"{self.options['base_url']}/sitemap.xml"]


class RenderedSpider(ShelfSpider):
    name = "rendered"

    async def start(self):
        yield Request(f"{self.options['base_url']}/shelf", meta={"playwright": True})


class DetailsSpider(ShelfSpider):
    name = "details"

    async def start(self):
        yield Request(f"{self.options['base_url']}/shelf?page=2&api_key=hunter2")

    def parse(self, response):
        proxy = response.text.replace("//", "//me:hunter2@")
        named = {
            "plain": {"headers": {"Accept-Language": "cy"}, "date": "Jul 16, 2024"},
            "keyed": {"headers": {"X-Door": "hunter2"}, "date": "forthcoming"},
            "proxied": {"meta": {"proxy": proxy}, "date": "2024-07-16T10:00:00Z"},
            "brought": {"body": b"Words that were never served.", "captured_at": "2001-02-03T04:05:06Z"},
        }
        for key, fields in named.items():
            yield ListedDocument(key=key, url=response.urljoin(f"/{key}"), **fields)


class StockSpider(Spider):
    name = "stock"

    async def start(self):
        for path in ("/open", "/private"):
            yield Request(self.base_url + path)

    def parse(self, response):
        yield {"text": response.text}
