"""Any site's listings and sitemaps."""

from collections.abc import AsyncIterator, Mapping
from typing import Any, ClassVar

from scrapy.spiderloader import get_spider_loader

from extractors.listings.model import Selectors
from harvester import values
from harvester.config import Config
from harvester.crawling.arguments import TEXT, Argument
from harvester.crawling.configuration import FILE_PRIORITY
from harvester.crawling.source import Source
from harvester.crawling.spider import HarvestSpider
from harvester.errors import UsageError
from harvester.sources.site.arguments import Section, addresses, delay_of, patterns, read_section, rendering
from harvester.sources.site.source import SOURCE, SiteSource
from harvester.sources.site.walking import Walk


class SiteSpider(HarvestSpider):
    """The documents that any site lists, each with the title, date and docket of its row."""

    name = SOURCE
    source = SiteSource()
    refreshes_unlisted = True
    arguments: ClassVar = {
        "url": Argument(addresses, "Addresses of listings or sitemaps."),
        "depth": Argument(values.count, "How many links deep to follow the site's own pages.", "0"),
        "follow": Argument(patterns, "Follow only addresses that match one of these patterns."),
        "documents": Argument(patterns, "Take as documents just the addresses that match one of these."),
        "pages": Argument(values.flag, "Keep the web pages too.", "0"),
        "text": TEXT,
        "render": Argument(
            rendering,
            "Run scripts: `1`, `0`, or `auto` where a page gives no documents.",
            "auto",
            selects=False,
        ),
        "site": Argument(
            values.text, "Take arguments and selectors from `[sites.NAME]` in `harvester.toml`."
        ),
    }
    _section = Section({}, Selectors(), None)

    @classmethod
    def configured_sources(cls, config: Config) -> Mapping[str, Source]:
        return {name: SiteSource(delay_of(section)) for name, section in config.sites.items()}

    def preset_arguments(self, config: Config, given: Mapping[str, Any]) -> Mapping[str, Any]:
        if name := str(given.get("site") or "").strip():
            self._section = read_section(config, name, self.all_arguments())
        return self._section.arguments

    def prepare(self, config: Config) -> None:
        name = self.options["site"]
        if not self.options["url"]:
            where = f'url = "ADDRESS" to [sites.{name}]' if name else "-a url=ADDRESS, or -a site=NAME"
            raise UsageError(f"The argument url is missing: add {where}.")
        if name in get_spider_loader(self.settings).list():
            raise UsageError(f"[sites.{name}] has the name of a spider, so their ids would mix. Rename it.")
        if self._section.delay is not None:
            self.settings.set("DOWNLOAD_DELAY", self._section.delay, FILE_PRIORITY)

    async def start(self) -> AsyncIterator[Any]:
        await Walk(self.run, self.options["site"] or SOURCE, self._section.selectors).go()
        async for request in super().start():
            yield request
