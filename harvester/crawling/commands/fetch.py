"""`scrapy fetch`, which takes a spider's settings and starts no run."""

from typing import Any, ClassVar

from scrapy.commands import fetch


class Command(fetch.Command):
    default_settings: ClassVar[dict[str, Any]] = {"RUN_ENABLED": False}
