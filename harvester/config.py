"""Harvester's own settings: what they are, and how harvester.toml, the environment and flags combine."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from extractors.options import AUTO_LANGUAGE, Limits, ReadOptions
from harvester import values
from harvester.errors import UsageError, missing_extra

if TYPE_CHECKING:
    from extractors.workers.pool import LocalPool, Pool

PREFIX = "HARVESTER_"
DEFAULT_FILE = "harvester.toml"


@dataclass(frozen=True, slots=True)
class Setting:
    parse: Callable[[Any], Any]
    default: Any
    help: str


def _languages(value: Any) -> tuple[str, ...]:
    codes = tuple(code for word in values.words(value) for code in word.split("+"))
    if "auto" in codes and codes != AUTO_LANGUAGE:
        raise ValueError("expected either auto or language codes, and not both")
    return codes


def _contact(value: Any) -> str:
    contact = values.text(value)
    if not re.fullmatch(r"[ -~]+", contact):
        raise ValueError("expected an e-mail or web address in plain ASCII, as it goes into a header")
    return contact


def _sources(value: Any) -> dict[str, str]:
    pairs = value.items() if isinstance(value, Mapping) else [word.split("=") for word in values.words(value)]
    if not all(len(pair) == 2 and isinstance(pair[1], str) for pair in pairs):
        raise ValueError("expected a class for each name, such as minutes=my_spiders.MinutesSource")
    return {name: path for name, path in pairs}  # noqa: C416


def _limit(name: str, parse: Callable[[Any], int], help: str) -> tuple[str, Setting]:
    return PREFIX + name.upper(), Setting(parse, getattr(Limits(), name), help)


SETTINGS: dict[str, Setting] = {
    "HARVESTER_ARCHIVE": Setting(values.path, Path("archive"), "The archive's folder."),
    "HARVESTER_CONFIG": Setting(values.path, Path(DEFAULT_FILE), "The configuration file."),
    "HARVESTER_CONTACT": Setting(_contact, None, "Your e-mail or web address, sent in the User-Agent."),
    "HARVESTER_WORKERS": Setting(
        values.positive, None, "Processes that read files. Default: the usable cores."
    ),
    "HARVESTER_OCR": Setting(
        values.choice("auto", "never", "always"), "auto", "`auto`, `never` or `always`."
    ),
    "HARVESTER_OCR_LANGUAGES": Setting(
        _languages,
        AUTO_LANGUAGE,
        "Tesseract's language codes, such as `eng,fra`. With `auto`, each page is read in its own.",
    ),
    "HARVESTER_CHROMIUM": Setting(values.text, None, "Chromium's program, if it is not on the search path."),
    "HARVESTER_DATABASE_URL": Setting(
        values.text, None, "Keep the catalog in PostgreSQL: `postgresql://...`."
    ),
    "HARVESTER_STORE_URL": Setting(
        values.text, None, "Keep originals in `s3://BUCKET/PREFIX`, or in a folder."
    ),
    "HARVESTER_DASK_ADDRESS": Setting(
        values.text, None, "Read files on the Dask cluster with this scheduler."
    ),
    "HARVESTER_PASSWORD": Setting(values.text, None, "The password that `harvester serve` asks for."),
    "HARVESTER_SOURCES": Setting(_sources, None, "Sources without a spider here, as `NAME=MODULE.CLASS`."),
    "HARVESTER_MAX_ATTEMPTS": Setting(
        values.positive, 4, "Runs that may try a document before it is given up."
    ),
    "HARVESTER_MAX_PAUSE": Setting(values.positive, 600, "Seconds for which Retry-After may pause a host."),
} | dict(
    [
        _limit("max_file_size", values.size, "Size of one document."),
        _limit("max_pages", values.positive, "Pages in one document."),
        _limit("max_pixels", values.positive, "Pixels in one image."),
        _limit("max_members", values.positive, "Members and attachments in one document, at all depths."),
        _limit("max_nesting", values.positive, "Depth of containers within containers."),
        _limit("max_expanded_size", values.size, "Size of all members of one document, unpacked."),
        _limit("max_parse_seconds", values.positive, "Time for one file, or one run of its pages."),
        _limit("max_parse_memory", values.size, "Memory of one worker process."),
    ]
)


@dataclass(frozen=True, slots=True)
class Config:
    # Every HARVESTER_* setting, parsed.
    own: Mapping[str, Any]
    # Scrapy's settings and the spider's arguments, as far as the file gives them.
    scrapy: Mapping[str, Any]
    arguments: Mapping[str, Any]
    # Each spider's section of the file, by the spider's name.
    sections: Mapping[str, Mapping[str, Any]]
    # Each section `[sites.NAME]`, by its name.
    sites: Mapping[str, Mapping[str, Any]]

    def __getitem__(self, name: str) -> Any:
        return self.own[name]

    @property
    def archive(self) -> Path:
        return Path(self["HARVESTER_ARCHIVE"])

    @property
    def workers(self) -> int:
        return int(self["HARVESTER_WORKERS"] or _usable_cores())

    @property
    def dask_address(self) -> str | None:
        address: str | None = self["HARVESTER_DASK_ADDRESS"]
        return address

    @property
    def limits(self) -> Limits:
        return Limits(**{limit.name: self[PREFIX + limit.name.upper()] for limit in fields(Limits)})

    @property
    def read_options(self) -> ReadOptions:
        if self["HARVESTER_OCR"] != "never" and not self.dask_address:
            _check_languages(self["HARVESTER_OCR_LANGUAGES"])
        return ReadOptions(
            ocr=self["HARVESTER_OCR"], ocr_languages=self["HARVESTER_OCR_LANGUAGES"], limits=self.limits
        )

    def open_local_pool(self) -> "LocalPool":
        """For work that stays on this machine even if there is a cluster, as when workers write files."""
        from extractors.workers.pool import LocalPool

        return LocalPool(self.workers, self.limits)

    def open_pool(self) -> "Pool":
        if self.dask_address is None:
            return self.open_local_pool()
        try:
            from harvester.dask.pool import DaskPool
        except ImportError as error:
            raise missing_extra("HARVESTER_DASK_ADDRESS", error) from None
        return DaskPool(self.dask_address, self.limits)


def load_config(spider: str | None = None, overrides: Mapping[str, Any] | None = None) -> Config:
    """Strongest first: `overrides`, the environment, the spider's section, the file's top section."""
    environment = {name: value for name, value in os.environ.items() if name.startswith(PREFIX) and value}
    given = environment | {name: value for name, value in (overrides or {}).items() if value is not None}
    document = _read_file(given.get("HARVESTER_CONFIG"))
    arguments = dict(document.get("spiders", {}).get(spider, {}))
    merged = document.get("settings", {}) | arguments.pop("settings", {}) | given
    refuse_unknown("setting", (name for name in merged if name.startswith(PREFIX)), SETTINGS)
    return Config(
        own={name: _parse(name, setting, merged.get(name)) for name, setting in SETTINGS.items()},
        scrapy={name: value for name, value in merged.items() if name not in SETTINGS},
        arguments=arguments,
        sections=document.get("spiders", {}),
        sites=document.get("sites", {}),
    )


def refuse_unknown(kind: str, names: Iterable[str], known: Iterable[str]) -> None:
    valid = sorted(known)
    for name in names:
        if name not in valid:
            from difflib import get_close_matches

            (nearest,) = get_close_matches(name, valid, n=1, cutoff=0)
            others = f" The choices are {', '.join(valid)}." if len(valid) <= 16 else ""
            raise UsageError(f"Unknown {kind} '{name}'. Did you mean '{nearest}'?{others}")


def _check_languages(chosen: tuple[str, ...]) -> None:
    """With English or `auto` and no data, OCR is merely missing, and the pages that need it say so."""
    if chosen in (AUTO_LANGUAGE, ("eng",)):
        return
    from extractors.ocr.languages import installed_languages, package_of

    installed = installed_languages()
    if missing := [code for code in chosen if code not in installed]:
        raise UsageError(
            f"Tesseract has no data for '{missing[0]}'. It has: {', '.join(installed) or 'none'}. "
            f"Use its codes, such as fra or deu, and install the data (Debian: {package_of(missing[0])})."
        )


def _parse(name: str, setting: Setting, value: Any) -> Any:
    if value is None or value == "":
        return setting.default
    try:
        return setting.parse(value)
    except ValueError as error:
        raise UsageError(f"{name}={value!r}: {error}.") from None


def _read_file(named: str | Path | None) -> dict[str, Any]:
    file = Path(named or DEFAULT_FILE).expanduser()
    if not file.is_file():
        if named:
            raise UsageError(f"HARVESTER_CONFIG names {file}, which is not a file.")
        return {}
    import tomllib

    from extractors.text.charsets import decode

    try:
        document = tomllib.loads("\n".join(decode(file.read_bytes()).splitlines()))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(
            f"{file} is not valid TOML: {error}. Text values need straight quotes, "
            'and single ones if they hold a \\ or a ".'
        ) from None
    _check_shape(document, file)
    return document


def _check_shape(document: dict[str, Any], file: Path) -> None:
    if misplaced := next(filter(str.isupper, document), None):
        raise UsageError(f"In {file}, put {misplaced} under a heading [settings].")
    refuse_unknown(f"section of {file},", document, ["settings", "sites", "spiders"])
    sites = document.get("sites", {})
    if not isinstance(sites, dict) or not all(isinstance(section, dict) for section in sites.values()):
        raise UsageError(f"In {file}, put each site under a heading [sites.NAME].")
    spiders = document.get("spiders", {})
    if not isinstance(spiders, dict) or not all(isinstance(section, dict) for section in spiders.values()):
        raise UsageError(f"In {file}, put each spider's arguments under a heading [spiders.NAME].")
    for section in [document, *spiders.values()]:
        settings = section.get("settings", {})
        if not isinstance(settings, dict):
            raise UsageError(f"In {file}, put settings under [settings] or [spiders.NAME.settings].")
        for name in settings:
            if name != name.upper():
                raise UsageError(f"In {file}, '{name}' is no setting. Their names are in capitals.")


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
