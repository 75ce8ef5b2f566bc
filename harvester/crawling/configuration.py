"""Carries harvester.toml and the HARVESTER_* settings into Scrapy's settings."""

from contextlib import suppress
from typing import Any

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from harvester.config import PREFIX, Config
from harvester.errors import UsageError
from harvester.version import __version__

# harvester.toml outranks a spider's defaults, and yields to `-s`.
FILE_PRIORITY = (SETTINGS_PRIORITIES["spider"] + SETTINGS_PRIORITIES["cmdline"]) // 2
# The file's components join a spider's, and do not replace them.
COMPONENT_TABLES = ("ADDONS", "DOWNLOADER_MIDDLEWARES", "EXTENSIONS", "ITEM_PIPELINES", "SPIDER_MIDDLEWARES")
_NUMBERS = {
    "DOWNLOAD_DELAY": 0,
    "DOWNLOAD_DELAY_JITTER": 0,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 1,
    "RETRY_TIMES": 0,
}


def own_settings(settings: BaseSettings) -> dict[str, Any]:
    return {name: settings[name] for name in map(str, settings) if name.startswith(PREFIX)}


def apply_config(config: Config, settings: BaseSettings) -> None:
    contact = f" (+{config['HARVESTER_CONTACT']})" if config["HARVESTER_CONTACT"] else ""
    settings.set("USER_AGENT", f"Harvester/{__version__}{contact}", priority="project")
    for name, value in config.scrapy.items():
        if name in COMPONENT_TABLES:
            settings[name].update(value, FILE_PRIORITY)
        else:
            settings.set(name, value, FILE_PRIORITY)
    settings.setdict(dict(config.own), priority="cmdline")
    for name, least in _NUMBERS.items():
        with suppress(ValueError, TypeError):
            if least <= settings.getfloat(name) < float("inf"):
                continue
        raise UsageError(f"{name}={settings[name]!r}: expected a number, {least} or more.")
