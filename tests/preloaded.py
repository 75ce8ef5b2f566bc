"""What `forked` imports once, for all its runs."""

import gc
from importlib import import_module

from scrapy.utils.misc import walk_modules_iter

for package in (
    "harvester.crawling",
    "harvester.spiders",
    "pipelines",
    "scrapy.commands",
    "tests.faults.injection",
):
    list(walk_modules_iter(package))
for module in (
    "alembic.command",
    "numpy",
    "psycopg",
    "rich.progress",
    "scrapy.cmdline",
    "sqlalchemy.dialects.postgresql",
    "sqlalchemy.dialects.sqlite",
    "tests.forked",
):
    import_module(module)
gc.freeze()
