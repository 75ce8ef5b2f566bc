"""`harvester crawl`."""

import os
from typing import Any

import click


class _Crawl(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from scrapy.settings import Settings
        from scrapy.spiderloader import SpiderLoader

        from harvester.crawling.arguments import COMMON

        loader = SpiderLoader(Settings({"SPIDER_MODULES": ["harvester.spiders"]}))
        spiders: dict[str, Any] = {name: loader.load(name) for name in sorted(loader.list())}
        sections = [(name, spider.__doc__, spider.arguments) for name, spider in spiders.items()]
        for name, about, arguments in [*sections, ("Every spider", "", COMMON)]:
            with formatter.section(name):
                if about:
                    formatter.write_text(about.partition("\n")[0].replace("`", ""))
                if arguments:
                    formatter.write_dl(
                        [(f"-a {key}=", each.help.replace("`", "")) for key, each in arguments.items()]
                    )


# With -h, click would find that flag in `-abase_url=http://...`.
@click.command(cls=_Crawl, context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument(
    "arguments", nargs=-1, type=click.UNPROCESSED, metavar="SPIDER [-a NAME=VALUE] [-s NAME=VALUE]"
)
def command(arguments: tuple[str, ...]) -> None:
    """Run a spider.

    This is `scrapy crawl` for use outside the checkout, and takes all its options: -a for a spider's
    argument, -s for a setting, -O FILE for the records. --archive FOLDER names the archive.
    """
    if "-h" in arguments:
        click.echo(click.get_current_context().get_help())
        return
    from scrapy.cmdline import execute

    os.environ.setdefault("SCRAPY_SETTINGS_MODULE", "harvester.settings")
    execute(["harvester", "crawl", *arguments])
