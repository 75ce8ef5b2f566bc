"""`scrapy list`, with the spiders that harvester.toml adds. Scrapyd starts only what it lists."""

import argparse

from scrapy.addons import AddonManager
from scrapy.commands import list as scrapy_list


class Command(scrapy_list.Command):
    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.settings is not None
        AddonManager.load_pre_crawler_settings(self.settings)
        super().run(args, opts)
