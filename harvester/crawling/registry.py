"""The sources that this process knows: each spider's, and those that the configuration names."""

from functools import cached_property

from scrapy.settings import BaseSettings
from scrapy.spiderloader import get_spider_loader
from scrapy.utils.misc import load_object

from harvester.config import Config
from harvester.crawling.source import Source
from harvester.errors import UsageError


class Sources:
    def __init__(
        self, settings: BaseSettings, own_name: str, own: Source | None = None, config: Config | None = None
    ) -> None:
        """`own_name` is the source of a request that names none."""
        self._settings = settings
        self._own_name = own_name
        self._config = config
        self._at_hand = {name: _load(path) for name, path in settings.getdict("HARVESTER_SOURCES").items()}
        if own:
            self._at_hand[own_name] = own

    @cached_property
    def by_name(self) -> dict[str, Source]:
        loader = get_spider_loader(self._settings)
        spiders = {name: loader.load(name) for name in loader.list()}
        declared: dict[str, object] = {}
        for spider in spiders.values():
            if self._config and hasattr(spider, "configured_sources"):
                declared |= spider.configured_sources(self._config)
        declared |= {name: getattr(spider, "source", None) for name, spider in spiders.items()}
        return {name: each for name, each in declared.items() if isinstance(each, Source)} | self._at_hand

    def get(self, name: str | None) -> Source:
        """An unknown source has the usual rules."""
        name = name or self._own_name
        return self._at_hand.get(name) or self.by_name.get(name) or Source()


def _load(path: str) -> Source:
    try:
        found = load_object(path)
    except (ImportError, NameError, ValueError) as error:
        raise UsageError(f"HARVESTER_SOURCES names {path}, which cannot be loaded: {error}.") from None
    source = found() if isinstance(found, type) and issubclass(found, Source) else found
    if not isinstance(source, Source):
        raise UsageError(f"HARVESTER_SOURCES names {path}, which is no subclass of Source.")
    return source
