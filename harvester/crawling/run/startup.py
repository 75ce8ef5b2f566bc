"""Checks all that can be checked before the first request, and opens what a run needs."""

import logging
import os
import sys
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from scrapy import signals
from scrapy.spiderloader import get_spider_loader

from extractors.errors import InputError
from extractors.text.cleaning import clean_line
from harvester.archive import Archive, exists
from harvester.archive.db import locations
from harvester.archive.ledger import runs
from harvester.config import DEFAULT_FILE, Config, load_config, refuse_unknown
from harvester.crawling.arguments import parse_arguments
from harvester.crawling.configuration import apply_config, own_settings
from harvester.crawling.http.addresses import without_credentials
from harvester.crawling.registry import Sources
from harvester.crawling.run.lifecycle import Run
from harvester.crawling.run.spider import BaseSpider
from harvester.errors import HarvesterError, UsageError, as_harvester_error
from harvester.version import __version__

logger = logging.getLogger(__name__)

_WHERE = ("HARVESTER_ARCHIVE", "HARVESTER_CONFIG", "HARVESTER_DATABASE_URL", "HARVESTER_STORE_URL")


def start_run(spider: BaseSpider, given: Mapping[str, Any]) -> Run:
    arguments = {name: value for name, value in given.items() if name not in ("_job", "_version")}
    job: str | None = given.get("_job")
    overrides = own_settings(spider.settings)
    if job:
        # Scrapyd's dashboards read the stats from a job's log.
        spider.settings.setdict({"STATS_DUMP": True, "LOGSTATS_INTERVAL": 60}, priority="project")
    try:
        config = _configure(spider, arguments, overrides, under_scrapyd=job is not None)
        with ExitStack() as resources:
            pool = resources.enter_context(config.open_pool())
            archive = _open_archive(config, resources, is_dry=spider.options["dry_run"])
            run = Run(spider, archive, pool, resources.pop_all())
    except (HarvesterError, InputError) as error:
        if job:
            _record_refusal(spider.name, arguments, overrides, job, as_harvester_error(error))
        raise
    run.begin(_recordable({**config.arguments, **arguments}), job, code_version())
    spider.crawler.signals.connect(_announce, signals.spider_opened)
    return run


def _announce(spider: BaseSpider) -> None:
    """Only by now does the log obey the configuration file."""
    folder = Path(spider.settings["HARVESTER_ARCHIVE"]).absolute()
    logger.info("Harvester %s runs %s, with the archive %s.", code_version(), spider.name, folder)
    if not spider.settings["HARVESTER_CONTACT"] and spider.source.delay:
        logger.warning(
            "Set HARVESTER_CONTACT to your e-mail address, so that a site's keepers can reach you."
        )


def code_version() -> str:
    """Under Scrapyd, with the version of the deployed egg."""
    egg = next((folder.stem for folder in Path(__file__).parents if folder.suffix == ".egg"), None)
    return f"{__version__}+egg.{egg}" if egg else __version__


def _configure(
    spider: BaseSpider, arguments: Mapping[str, Any], overrides: Mapping[str, Any], *, under_scrapyd: bool
) -> Config:
    _check_packages(under_scrapyd)
    if hasattr(spider, "start_requests"):
        raise HarvesterError(
            "Scrapy never calls a spider's `start_requests`. Write `async def start` instead."
        )
    config = load_config(spider.name, overrides)
    known = [*get_spider_loader(spider.settings).list(), spider.name]
    refuse_unknown("spider in the configuration file,", config.sections, set(known))
    preset = spider.preset_arguments(config, {**config.arguments, **arguments})
    spider.options = parse_arguments(spider.all_arguments(), {**config.arguments, **preset, **arguments})
    if under_scrapyd:
        _refuse_relative_paths(config, spider.options)
    apply_config(config, spider.settings)
    spider.sources = Sources(spider.settings, spider.name, spider.source, config)
    spider.prepare(config)
    return config


def _check_packages(under_scrapyd: bool) -> None:
    """`pipelines` and `extractors` are common names, and Scrapy puts the project last on the search path."""
    root = Path(__file__).parents[3]
    for package in ("extractors", "pipelines"):
        spec = find_spec(package)
        if spec is None or spec.origin is None or Path(spec.origin).parent.parent.resolve() != root.resolve():
            raise HarvesterError(
                f"The package '{package}' comes from {spec and spec.origin}, not from {root}. "
                "Remove or rename the other one, or give Harvester a virtual environment of its own."
            )
    if under_scrapyd and root.suffix != ".egg" and (egg := _deployed_egg()):
        raise HarvesterError(
            f"The copy of Harvester in {root} hides the deployed {egg}. Give Scrapyd an environment that has "
            "only requirements.txt installed, and start it outside the checkout."
        )


def _deployed_egg() -> str | None:
    project = os.environ.get("SCRAPY_PROJECT")
    return next((path for path in sys.path if path.endswith(".egg") and project and project in path), None)


def _refuse_relative_paths(config: Config, options: Mapping[str, Any]) -> None:
    paths = {**config.own, **options}
    if paths["HARVESTER_CONFIG"] == Path(DEFAULT_FILE):
        del paths["HARVESTER_CONFIG"]
    if (store := config["HARVESTER_STORE_URL"]) and "://" not in store:
        paths["HARVESTER_STORE_URL"] = Path(store).expanduser()
    for name, value in paths.items():
        for path in value if isinstance(value, list | tuple) else [value]:
            if isinstance(path, Path) and not path.is_absolute():
                raise UsageError(
                    f"{name} is the relative path '{path}', which Scrapyd would look for in its own folder. "
                    "Give an absolute path."
                )


def _open_archive(config: Config, resources: ExitStack, *, is_dry: bool) -> Archive:
    if is_dry and not exists(config):
        folder = resources.enter_context(tempfile.TemporaryDirectory(prefix="harvester-"))
        config = replace(config, own={**config.own, **dict.fromkeys(_WHERE), "HARVESTER_ARCHIVE": folder})
    archive = resources.enter_context(Archive(config=config, create=True))
    if not is_dry:
        locations.refuse_other_store(config, archive.catalog, archive.store)
        locations.note(config)
    return archive


def _record_refusal(
    spider: str, arguments: Mapping[str, Any], overrides: Mapping[str, Any], job: str, error: HarvesterError
) -> None:
    """Scrapyd lists a refused job as finished, so only the archive can tell."""
    with suppress(HarvesterError, OSError):
        config = load_config(spider, {name: overrides.get(name) for name in _WHERE})
        if config.archive.is_absolute():
            with Archive(config=config, create=True) as archive, archive.catalog.write() as db:
                run_pk = runs.begin(
                    db, spider, runs.refused_scope(spider), _recordable(arguments), job, code_version()
                )
                runs.report(db, run_pk, {}, [str(error)])
                runs.end(db, run_pk, "failed", error.exit_status)


def _recordable(arguments: Mapping[str, Any]) -> dict[str, str]:
    return {
        clean_line(name): without_credentials(clean_line(str(value))) for name, value in arguments.items()
    }
