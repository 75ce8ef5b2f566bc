"""Parsers for the arguments of `site`, and for a section `[sites.NAME]` of harvester.toml."""

import math
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from extractors.listings import selectors as css
from extractors.listings.addresses import resolve
from extractors.listings.model import Selectors
from harvester import values
from harvester.config import Config, refuse_unknown
from harvester.errors import UsageError

_SELECTORS = ("row", "link", "title", "date", "next")
# A dot or a star alone is none, or `.pdf` would match `/pdf/` and `/2024/*` would match `/20245`.
_SIGN_OF_A_REGEX = re.compile(r"[\\^$()\[\]|+?{]|\.\*")


@dataclass(frozen=True, slots=True)
class Section:
    arguments: dict[str, Any]
    selectors: Selectors
    delay: float | None


def addresses(value: Any) -> list[str]:
    """An address may have commas of its own."""
    typed = (
        value if isinstance(value, list | tuple) else re.split(r"[,\s]+(?=https?://)", str(value).strip(", "))
    )
    found = [resolve(address, address) for address in map(values.web_address, typed)]
    if not found or None in found:
        raise ValueError("expected one or more web addresses")
    return list(dict.fromkeys(filter(None, found)))


def patterns(value: Any) -> list[str]:
    """A comma within braces or brackets belongs to its regular expression."""
    found = values.words(
        value if isinstance(value, list | tuple) else re.split(r",(?![^{[]*[]}])", str(value))
    )
    for pattern in found:
        try:
            re.compile(pattern)
        except re.error as error:
            if re.search(r"[\\^$()\[\]|]", pattern):
                raise ValueError(f"expected part of an address, or a regular expression ({error})") from None
    return found


def matches(url: str, any_of: Collection[str]) -> bool:
    """A pattern is part of an address, with `*` for anything, or a regular expression."""
    for pattern in any_of:
        readings = [".*".join(map(re.escape, pattern.strip("*").split("*")))]
        if _SIGN_OF_A_REGEX.search(pattern):
            readings.append(pattern)
        for reading in readings:
            with suppress(re.error):
                if re.search(reading, url) or re.search(reading, unquote(url)):
                    return True
    return False


def rendering(value: Any) -> str:
    if str(value).strip().lower() == "auto":
        return "auto"
    try:
        return "always" if values.flag(value) else "never"
    except ValueError:
        raise ValueError("expected auto, 1 or 0") from None


def read_section(config: Config, name: str, arguments: Collection[str]) -> Section:
    """`arguments` are the names of the spider's own."""
    if not config.sites:
        raise UsageError(f"site={name} needs a section [sites.{name}] in {config['HARVESTER_CONFIG']}.")
    refuse_unknown("site", [name], config.sites)
    if not re.fullmatch(r"[\w-]+", name):
        raise UsageError(f"[sites.{name}]: the name begins each id, so use only letters, figures, _ and -.")
    said = config.sites[name]
    refuse_unknown(f"key in [sites.{name}],", said, {*arguments, *_SELECTORS, "fields", "delay"} - {"site"})
    fields = said.get("fields", {})
    if not isinstance(fields, Mapping):
        raise UsageError(f'In [sites.{name}], give each field as fields.NAME = "SELECTOR".')
    selectors = Selectors(
        **{key: _selector(name, key, said[key]) for key in _SELECTORS if key in said},
        fields={key: _selector(name, f"fields.{key}", value) for key, value in fields.items()},
    )
    if "delay" in said and delay_of(said) is None:
        raise UsageError(f"In [sites.{name}], delay={said['delay']!r}: expected seconds, 0 or more.")
    return Section({key: said[key] for key in arguments if key in said}, selectors, delay_of(said))


def delay_of(section: Mapping[str, Any]) -> float | None:
    with suppress(ValueError):
        seconds = float(str(section.get("delay")).removesuffix("s"))
        return seconds if 0 <= seconds < math.inf else None
    return None


def _selector(name: str, key: str, value: Any) -> str:
    try:
        return css.check(values.text(value).replace("\N{NO-BREAK SPACE}", " "))
    except ValueError as error:
        raise UsageError(f"In [sites.{name}], {key}={value!r}: {error}.") from None
