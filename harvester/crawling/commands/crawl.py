"""`scrapy crawl`, with a summary, and an exit status that says how the run went."""

import argparse
import asyncio
import gc
import logging
import sys

from scrapy import exceptions
from scrapy.addons import AddonManager
from scrapy.commands import crawl
from scrapy.spiderloader import get_spider_loader

from extractors.errors import InputError
from harvester.config import load_config, refuse_unknown
from harvester.crawling.configuration import own_settings
from harvester.crawling.run.lifecycle import Run
from harvester.errors import Exit, HarvesterError, UsageError, as_harvester_error

logger = logging.getLogger(__name__)

# At the level INFO these list components and versions, which tells an operator nothing.
_CHATTY = ("addons", "core.engine", "crawler", "middleware", "utils.log", "spidermiddlewares.httperror")


class Command(crawl.Command):
    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--archive", metavar="FOLDER", help="the archive's folder")

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        assert self.settings is not None
        if opts.archive:
            self.settings.set("HARVESTER_ARCHIVE", opts.archive, priority="cmdline")
        AddonManager.load_pre_crawler_settings(self.settings)
        try:
            get_spider_loader(self.settings)
        except ModuleNotFoundError as error:
            raise exceptions.UsageError(
                f"SPIDER_MODULES cannot be loaded: {error}. Put the module beside harvester.toml, "
                "or its folder into PYTHONPATH."
            ) from None
        if self.settings["LOG_LEVEL"] != "DEBUG":
            for name in (
                *(f"scrapy.{name}" for name in _CHATTY),
                "alembic.runtime.migration",
                "alembic.runtime.plugins",
            ):
                # A filter, because Scrapy resets the levels of its loggers.
                logging.getLogger(name).addFilter(lambda record: record.levelno >= logging.WARNING)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        try:
            self.exitcode = self._crawl(args, opts)
        except (HarvesterError, InputError, OSError) as raised:
            error = as_harvester_error(raised)
            self._tell(f"Error: {error}")
            self.exitcode = error.exit_status

    def _crawl(self, args: list[str], opts: argparse.Namespace) -> Exit:
        process = self.crawler_process
        assert process is not None
        spiders = sorted(process.spider_loader.list())
        if flag := next((word for word in args if word.startswith("-")), None):
            raise UsageError(f"Unknown option {flag}. Give a spider's arguments as -a NAME=VALUE.")
        if len(args) != 1:
            raise UsageError(
                f"Name one spider ({', '.join(spiders)}), and give its arguments as -a NAME=VALUE."
            )
        if args[0] not in spiders:
            # A fault in the file would have hidden its SPIDER_MODULES.
            config = load_config(overrides=own_settings(process.settings))
            if args[0] in config.sites:
                raise UsageError(f"{args[0]} is a site, and no spider. Run: crawl site -a site={args[0]}")
        refuse_unknown("spider", args, spiders)
        crawler = self._create_crawler(args[0])
        crawling = process.crawl(crawler, **opts.spargs)
        assert isinstance(crawling, asyncio.Task), "Harvester needs Scrapy's asyncio reactor"
        # Each document makes many short-lived objects, and the modules' own will never be garbage.
        gc.freeze()
        gc.set_threshold(20_000)
        process.start()
        error = crawling.exception() if crawling.done() and not crawling.cancelled() else None
        run = Run.find(crawler)
        if run is None:
            if error:
                raise error
            return Exit.OK if crawler.spider else Exit.COULD_NOT_RUN
        if isinstance(error, Exception):
            run.control.abort(error)
        status: Exit = run.finish("shutdown")
        self._tell(run.progress.summary)
        if run.control.error:
            raise run.control.error
        if status == Exit.COULD_NOT_RUN:
            self._tell("The run was stopped. The same command goes on where it left off.")
        return status

    def _tell(self, message: str) -> None:
        print(message, file=sys.stderr)
        if self.settings and self.settings["LOG_FILE"]:
            logger.log(logging.ERROR if message.startswith("Error") else logging.INFO, message)
