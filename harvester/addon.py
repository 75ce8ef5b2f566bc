"""Installs Harvester's components, and applies harvester.toml.

The components join Scrapy's own, in the `*_BASE` tables. So what an operator names is added to them.
"""

import logging
import sys
from contextlib import suppress
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings
from scrapy.utils.spider import DefaultSpider

from harvester.config import load_config
from harvester.crawling.configuration import COMPONENT_TABLES, FILE_PRIORITY, apply_config, own_settings
from harvester.crawling.run.lifecycle import Run
from harvester.crawling.spider import HarvestSpider
from harvester.errors import HarvesterError

logger = logging.getLogger(__name__)

_HANDLERS = dict.fromkeys(["http", "https"], "harvester.crawling.http.handler.StreamingHandler")
_COMPONENTS: dict[str, dict[str, Any]] = {
    "ITEM_PIPELINES": {
        "pipelines.admit.Admit": 100,
        "pipelines.repair.Repair": 150,
        "pipelines.download.Download": 200,
        "pipelines.verify.Verify": 300,
        "pipelines.extract.Extract": 400,
        "pipelines.describe.Describe": 500,
        "pipelines.derive.Derive": 550,
        "pipelines.record.Record": 600,
    },
    "SPIDER_MIDDLEWARES": {
        "harvester.crawling.run.listings.ListingMiddleware": 10,
        "harvester.crawling.frontier.repeats.RepeatMiddleware": 20,
    },
    "DOWNLOADER_MIDDLEWARES": {
        "harvester.crawling.http.middlewares.redirects.CrossHostMiddleware": 90,
        "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
        "harvester.crawling.http.middlewares.robots.RobotsMiddleware": 100,
        "scrapy.downloadermiddlewares.retry.RetryMiddleware": None,
        "harvester.crawling.http.middlewares.retry.RetryMiddleware": 550,
        "harvester.crawling.http.middlewares.rendering.RenderMiddleware": 585,
        "harvester.crawling.http.middlewares.redirects.ErrorPageMiddleware": 650,
        "harvester.crawling.http.middlewares.blocks.BlockMiddleware": 660,
        "scrapy.downloadermiddlewares.cookies.CookiesMiddleware": None,
        "harvester.crawling.http.middlewares.cookies.CookiesMiddleware": 700,
        "harvester.crawling.http.middlewares.refresh.RefreshMiddleware": 720,
    },
    "EXTENSIONS": {"harvester.crawling.standalone.ClientExtension": 0},
    # Remote content may lead to http(s) and nowhere else.
    "DOWNLOAD_HANDLERS": {**dict.fromkeys(["data", "file", "ftp", "s3"]), **_HANDLERS},
}


class Harvester:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @classmethod
    def update_pre_crawler_settings(cls, settings: BaseSettings) -> None:
        """Before the spiders are loaded."""
        _install(settings)
        modules = ["harvester.spiders", *settings.getlist("SPIDER_MODULES")]
        # A fault in the file is reported when the spider starts, where a command can show it well.
        with suppress(HarvesterError, OSError):
            config = load_config(overrides={"HARVESTER_CONFIG": settings["HARVESTER_CONFIG"]})
            early = {name: value for name, value in config.scrapy.items() if name not in COMPONENT_TABLES}
            settings.setdict(early, FILE_PRIORITY)
            for section in [config.scrapy, *(each.get("settings", {}) for each in config.sections.values())]:
                modules += BaseSettings(dict(section)).getlist("SPIDER_MODULES")
            if (file := config["HARVESTER_CONFIG"]).is_file():
                # The modules that the file names may lie beside it.
                sys.path.append(str(file.absolute().parent))
        settings.set("SPIDER_MODULES", list(dict.fromkeys(map(str.strip, modules))), "cmdline")

    def update_settings(self, settings: BaseSettings) -> None:
        _install(settings)
        if Run.find(self._crawler):
            _keep_our_handlers(settings)
            return
        name = (self._crawler.spider or self._crawler.spidercls).name
        apply_config(load_config(name, own_settings(settings)), settings)
        if not issubclass(self._crawler.spidercls, HarvestSpider | DefaultSpider):
            logger.warning("%s is no HarvestSpider, so nothing that it finds is archived.", name)
            if settings.getpriority("DOWNLOAD_DELAY") == SETTINGS_PRIORITIES["spider"]:
                # It has no source, so its own delay takes the place of the usual one.
                settings.set("DOWNLOAD_DELAY", settings["DOWNLOAD_DELAY"], FILE_PRIORITY)


def _install(settings: BaseSettings) -> None:
    for table, components in _COMPONENTS.items():
        # At a lower priority, a crawler without a reactor would put Scrapy's handlers back.
        settings[f"{table}_BASE"].update(components, "cmdline")
    settings.set("ITEM_PROCESSOR", "pipelines.manager.PipelineManager", "addon")


def _keep_our_handlers(settings: BaseSettings) -> None:
    """No other streams a document to disk, or waits at the gate."""
    for scheme, ours in _HANDLERS.items():
        named = settings["DOWNLOAD_HANDLERS"].pop(scheme, ours)
        if named != ours and "playwright" not in str(named):
            logger.warning("The handler %s is not used: Harvester makes %s requests itself.", named, scheme)
