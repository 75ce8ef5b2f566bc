"""The U.S. Reports, from the Supreme Court's site."""

import re
from collections.abc import AsyncIterator, Iterator
from typing import Any, ClassVar
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Response, TextResponse

from harvester import values
from harvester.crawling.arguments import Argument
from harvester.crawling.source import Source
from harvester.crawling.spider import HarvestSpider, require
from harvester.items import ListedDocument
from harvester.sources.court.volumes import LISTING, OLD_LISTING, SITE, volume_at

_HOSTS = re.compile(r"(?:www\.)?supremecourt(?:us)?\.gov")
# The 500 volumes before it are scans, of tens of megabytes each.
_FIRST_TYPESET = 502


class ScotusSpider(HarvestSpider):
    """Bound volumes and preliminary prints of the U.S. Reports, split into cases."""

    name = "scotus"
    source = Source()
    arguments: ClassVar = {
        "volumes": Argument(values.numbers, "Such as `502-510,530`. By default, 502 onward."),
        "base_url": Argument(values.web_address, "The site, or a mirror of it.", SITE),
    }

    async def start(self) -> AsyncIterator[Any]:
        meta = {"handle_httpstatus_list": [404, 410]}
        yield Request(self._on_site(LISTING), self._parse_or_fall_back, meta=meta)

    def _parse_or_fall_back(self, response: Response) -> Iterator[Request | ListedDocument]:
        if response.status in (404, 410):
            yield Request(self._on_site(OLD_LISTING), self._parse_listing)
        else:
            yield from self._parse_listing(response)

    def _parse_listing(self, response: Response) -> Iterator[ListedDocument]:
        links = response.css("a::attr(href)").getall() if isinstance(response, TextResponse) else []
        listed = (volume_at(self._follow(response, link)) for link in links if ".pdf" in link.lower())
        by_key = require({each.key: each for each in listed if each}, "links to volumes")
        on_site = {each.metadata["volume"] for each in by_key.values()}
        wanted = set(self.options["volumes"] or (number for number in on_site if number >= _FIRST_TYPESET))
        if not wanted & on_site:
            self.alarm(
                f"{response.url} lists volumes {min(on_site)} to {max(on_site)}, but none that was asked "
                "for. Choose among them with -a volumes=."
            )
        elif absent := sorted(wanted - on_site):
            self.logger.warning("Volumes that the site does not list: %d, from %d.", len(absent), absent[0])
        yield from (each for each in by_key.values() if each.metadata["volume"] in wanted)

    def _follow(self, response: Response, link: str) -> str:
        """A mirror's copy of the listing may still link to the Court, whose files the mirror stands for."""
        try:
            parts = urlsplit(response.urljoin(link.strip()))._replace(fragment="")
        except ValueError:
            return ""
        if self.options["base_url"] != SITE and _HOSTS.fullmatch(parts.hostname or ""):
            return self._on_site(parts._replace(scheme="", netloc="").geturl())
        return parts.geturl()

    def _on_site(self, path: str) -> str:
        return f"{self.options['base_url'].rstrip('/')}{path}"
