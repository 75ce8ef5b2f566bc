"""Whether this machine has what Harvester needs. Nothing is created or changed."""

import os
import platform
import shutil
import sqlite3
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from importlib import import_module, metadata
from pathlib import Path

from harvester.archive import Archive, exists
from harvester.archive.db import locations, read_only
from harvester.config import Config
from harvester.crawling.http.chromium import REMEDY, find_chromium
from harvester.demo.pdf import build_pdf
from harvester.errors import as_harvester_error
from harvester.sources.findings import Finding, Result
from harvester.version import __version__

_LEAST_ROOM = 1000**3

Outcome = tuple[Result, str]


def check_machine(config: Config) -> Iterator[Finding]:
    checks: dict[str, Callable[[Config], Outcome]] = {
        "versions": _versions,
        "libmagic": _libmagic,
        "OCR data": _ocr,
        "Chromium": _chromium,
        "archive": _archive,
        "disk": _disk,
        "contact": _contact,
    }
    if config.dask_address:
        checks["Dask"] = _dask
    for name, check in checks.items():
        try:
            yield Finding("machine", name, *check(config))
        except Exception as error:
            yield Finding("machine", name, "failed", str(as_harvester_error(error)))


def _versions(config: Config) -> Outcome:
    return "ok", (
        f"Harvester {__version__}, Scrapy {metadata.version('scrapy')}, "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {platform.platform()}"
    )


def _libmagic(config: Config) -> Outcome:
    try:
        import magic
    except ImportError:
        return "failed", "It is missing. Install it (Debian: apt-get install libmagic1)."
    if (found := magic.from_buffer(build_pdf(["A test."]), mime=True)) != "application/pdf":
        return "failed", f"It takes a PDF for {found}. Install it again, and unset the variable MAGIC."
    return "ok", f"Version {magic.version() / 100:.2f}."


def _ocr(config: Config) -> Outcome:
    from extractors.ocr.languages import installed_languages, package_of
    from extractors.options import AUTO_LANGUAGE

    if config["HARVESTER_OCR"] == "never":
        return "note", "OCR is switched off (HARVESTER_OCR)."
    installed = installed_languages()
    chosen = config["HARVESTER_OCR_LANGUAGES"]
    needed = (installed or ["eng"]) if chosen == AUTO_LANGUAGE else chosen
    if missing := [code for code in needed if code not in installed]:
        packages = " ".join(map(package_of, missing))
        return "failed", (
            f"Tesseract has no data for {', '.join(missing)}, so scans get no text. "
            f"Install it (Debian: apt-get install {packages})."
        )
    import_module("tesserocr")
    return "ok", f"Tesseract has {', '.join(installed)}."


def _chromium(config: Config) -> Outcome:
    program = find_chromium(config["HARVESTER_CHROMIUM"])
    if not program:
        return "failed", f"It was not found, so no page can be rendered in a browser; {REMEDY}."
    done = subprocess.run(
        [program, "--version"], capture_output=True, text=True, errors="replace", timeout=60
    )
    if done.returncode:
        return "failed", f"{program} does not start; {REMEDY}. {done.stderr.strip()[-200:]}"
    return "ok", done.stdout.strip()


def _archive(config: Config) -> Outcome:
    folder = config.archive.absolute()
    nearest = _nearest_existing(folder)
    if read_only.is_read_only(folder):
        with Archive(config=config):
            return "note", f"The archive in {folder} is read-only. It opens, but no crawl can add to it."
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        return "failed", f"{nearest} is no folder that you can write to. Name another with HARVESTER_ARCHIVE."
    with closing(sqlite3.connect(":memory:")) as trial:
        if ("ENABLE_FTS5",) not in trial.execute("PRAGMA compile_options").fetchall():
            return "failed", "This Python's SQLite has no full-text search (FTS5). Use your system's Python."
    if not exists(config):
        return "note", f"There is none in {folder} yet. The first crawl makes it."
    with Archive(config=config) as archive:
        archive.search("doctor", limit=1)
        locations.refuse_other_store(config, archive.catalog, archive.store)
    return "ok", f"The archive in {folder} opens and can be searched. `harvester audit` checks its contents."


def _dask(config: Config) -> Outcome:
    with config.open_pool() as pool:
        return "ok", f"Its workers have this version of Harvester, and read {pool.workers} at a time."


def _disk(config: Config) -> Outcome:
    places = {
        "the archive": _nearest_existing(config.archive.absolute()),
        "temporary files": Path(tempfile.gettempdir()),
    }
    free = {purpose: shutil.disk_usage(place).free for purpose, place in places.items()}
    room = " and ".join(f"{size / 1000**3:,.1f} GB for {purpose}" for purpose, size in free.items())
    return (
        ("ok", f"Free: {room}.")
        if min(free.values()) >= _LEAST_ROOM
        else ("failed", f"Only {room}. Make room.")
    )


def _contact(config: Config) -> Outcome:
    if config["HARVESTER_CONTACT"]:
        return "ok", "HARVESTER_CONTACT is set."
    return "note", "Set HARVESTER_CONTACT to your e-mail address, so that a site's keepers can reach you."


def _nearest_existing(path: Path) -> Path:
    return next(place for place in (path, *path.parents) if place.exists())
