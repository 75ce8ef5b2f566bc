"""Parsers for the arguments `feeds` and `rewrite`."""

import re
from pathlib import Path
from typing import Any

from extractors.feeds.links import Rewrite
from extractors.feeds.lists import typed_address
from harvester import values

_SCHEME = re.compile(r"\s*[a-z]+:(//|http)", re.I)
_RULE_FORM = "expected [[spiders.feeds.rewrite]] tables in harvester.toml, with pattern, to and perhaps feed"


def address(value: Any) -> str:
    if found := typed_address(values.text(value)):
        return found
    values.web_address(value)
    raise ValueError("expected an address of at most 2,000 printable characters")


def addresses_or_files(value: Any) -> list[str | Path]:
    pieces = values.words(value if isinstance(value, list) else _split(str(value)))
    return [address(piece) if _SCHEME.match(piece) else _file(piece) for piece in pieces]


def rewrites(value: Any) -> list[Rewrite]:
    return [_rule(table) for table in (value if isinstance(value, list) else [value])]


def _split(written: str) -> list[str]:
    """A comma within an address is part of it, unless an address or a file's name follows."""
    pieces: list[str] = []
    for piece in written.split(","):
        goes_on = pieces and _SCHEME.match(pieces[-1]) and piece[:1].strip() and not _SCHEME.match(piece)
        if goes_on and not values.path(piece).is_file():
            pieces[-1] += f",{piece}"
        else:
            pieces.append(piece)
    return pieces


def _file(name: str) -> Path:
    if not (file := values.path(name)).is_file():
        raise ValueError(f"{name} is no file, and no address that starts with http:// or https://")
    return file


def _rule(table: Any) -> Rewrite:
    if not isinstance(table, dict) or set(table) - {"feed"} != {"pattern", "to"}:
        raise ValueError(_RULE_FORM)
    if not all(isinstance(value, str) for value in table.values()):
        raise ValueError(_RULE_FORM)
    try:
        pattern = re.compile(table["pattern"])
        # This refuses a group that the pattern lacks.
        pattern.sub(table["to"], "")
        return Rewrite(pattern, table["to"], re.compile(table["feed"]) if "feed" in table else None)
    except (re.error, IndexError) as error:
        raise ValueError(
            f"the rule for {table['pattern']!r} is no valid regular expression: {error}"
        ) from None
