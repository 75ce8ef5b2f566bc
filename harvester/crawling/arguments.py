"""Spider arguments: declared with a parser each, so that a wrong one is refused before the first request."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harvester import values
from harvester.config import refuse_unknown
from harvester.errors import UsageError


@dataclass(frozen=True, slots=True)
class Argument:
    # Takes a string, or any value of harvester.toml, and raises ValueError.
    parse: Callable[[Any], Any]
    help: str
    # As an operator would type it.
    default: str | None = None
    required: bool = False
    # False for an argument that changes how a run goes, and not which documents it is about.
    selects: bool = True


COMMON = {
    "tag": Argument(values.words, "Your name for this material.", selects=False),
    "limit": Argument(values.positive, "Fetch at most this many documents.", selects=False),
    "refresh": Argument(values.flag, "Check held documents for changes.", "0", selects=False),
    "list_only": Argument(values.flag, "Queue the documents for `worker`.", "0", selects=False),
    "dry_run": Argument(values.flag, "Fetch no document, and store nothing.", "0", selects=False),
}
WATCH = Argument(values.flag, "Go on until stopped.", "0", selects=False)
TEXT = Argument(
    values.choice("page", "article"),
    "Read the whole `page`, or only its `article`. Without it, held pages stay as they are, "
    "and new ones are read whole.",
    selects=False,
)


def parse_arguments(declared: Mapping[str, Argument], given: Mapping[str, Any]) -> dict[str, Any]:
    """Every declared argument, parsed; None where it is absent and has no default."""
    if setting := next((name for name in given if name.isupper() and name.lower() not in declared), None):
        raise UsageError(
            f"{setting} looks like a setting, and is no argument. Give it with -s, "
            "or under [spiders.NAME.settings] in harvester.toml."
        )
    refuse_unknown("argument", given, declared)
    parsed = {}
    for name, argument in declared.items():
        value = given.get(name, argument.default)
        if value is None and argument.required:
            raise UsageError(f"The argument {name} is missing: add -a {name}=... ({argument.help})")
        try:
            parsed[name] = None if value is None else argument.parse(value)
        except ValueError as error:
            raise UsageError(f"{name}={value!r}: {error}.") from None
    return parsed


def scope_of(spider: str, declared: Mapping[str, Argument], parsed: Mapping[str, Any]) -> str:
    """Equal for two runs that are about the same documents, so that one finishes what the other left."""
    selection = {
        name: value for name, value in parsed.items() if declared[name].selects and value is not None
    }
    canonical = json.dumps(selection, sort_keys=True, default=_as_json)
    return f"{spider} {hashlib.sha256(canonical.encode()).hexdigest()[:16]}"


def _as_json(value: object) -> object:
    if isinstance(value, set | frozenset):
        return sorted(map(str, value))
    return str(value.absolute() if isinstance(value, Path) else value)
