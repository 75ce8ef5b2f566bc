"""Rewrites the tables of spiders and settings from the code: python -m docs.reference"""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from scrapy.settings import Settings
from scrapy.spiderloader import SpiderLoader

from harvester.archive.records.filters import HELP
from harvester.config import SETTINGS
from harvester.crawling.arguments import COMMON, Argument

_BLOCK = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def refreshed(page: str) -> str:
    return _BLOCK.sub(lambda found: "\n".join([found[1], *_TABLES[found[2]](), "", found[3]]), page)


def _spiders() -> Iterator[str]:
    loader = SpiderLoader(Settings({"SPIDER_MODULES": ["harvester.spiders"]}))
    yield from ["## Every spider", "", *_arguments(COMMON)]
    for name in sorted(loader.list()):
        spider: Any = loader.load(name)
        about = spider.__doc__.partition("\n")[0]
        if "source" in vars(spider) and spider.source.delay:
            about += f" Delay: {spider.source.delay:g} s."
        yield from ["", f"## {name}", "", about]
        if spider.arguments:
            yield from ["", *_arguments(spider.arguments)]


def _arguments(arguments: Mapping[str, Argument]) -> Iterator[str]:
    yield from ["| Argument | Default | |", "|---|---|---|"]
    for name, each in arguments.items():
        yield _row(name, "required" if each.required else _shown(each.default), each.help)


def _settings() -> Iterator[str]:
    yield from ["| Setting | Default | |", "|---|---|---|"]
    yield from (_row(name, _shown(each.default), each.help) for name, each in SETTINGS.items())


def _filters() -> Iterator[str]:
    yield from ["| Filter | |", "|---|---|"]
    yield from (_row(f"--{name.replace('_', '-')}", about) for name, about in HELP.items())


def _row(name: str, *cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in (f"`{name}`", *cells)) + " |"


def _shown(default: object) -> str:
    if isinstance(default, tuple):
        default = ",".join(default)
    if isinstance(default, int) and default and not default % 1024**3:
        default = f"{default // 1024**3}GiB"
    return "" if default is None else f"`{default}`"


_TABLES = {"spiders": _spiders, "settings": _settings, "filters": _filters}

if __name__ == "__main__":
    for file in Path(__file__).parent.glob("*.md"):
        file.write_text(refreshed(file.read_text("utf-8")), "utf-8")
