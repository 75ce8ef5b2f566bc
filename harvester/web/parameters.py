"""Reads what a request asks for, and writes addresses that ask for something a little different."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from urllib.parse import quote, urlencode

from flask import abort, request, url_for
from werkzeug.routing import PathConverter

from harvester.archive import decisions
from harvester.archive.db.catalog import Db

T = TypeVar("T")

# Deeper offsets are slow, and nobody reads that far.
_LAST_START = 5000
# The `last_start` of a list that is cheap to go through.
WHOLE_LIST = 10**6


class IdConverter(PathConverter):
    """A record's id, whatever it holds."""

    regex = "(?s:.+)"
    part_isolating = False

    def to_url(self, value: str) -> str:
        # A browser or a proxy would tidy such parts away, unless the slashes are hidden from it.
        is_fragile = {"", ".", ".."} & set(value.split("/"))
        return quote(value, safe="!" if is_fragile else "!/")


@dataclass(frozen=True, slots=True)
class Batch(Generic[T]):
    """One screenful of a long list, with the addresses of those around it."""

    items: Sequence[T]
    start: int
    earlier: str | None
    later: str | None


def batch(fetch: Callable[[int, int], Sequence[T]], size: int, last_start: int = _LAST_START) -> Batch[T]:
    """`fetch` takes a limit and an offset."""
    start = min(number("start", 0), last_start)
    items = fetch(size + 1, start)
    if start and not items:
        # The list has shrunk, as when the last of its screenful was settled.
        start = start - size if start > size and fetch(1, start - size) else 0
        items = fetch(size + 1, start)
    has_more = len(items) > size and start + size <= last_start
    earlier = this_page(start=max(start - size, 0) or None) if start else None
    return Batch(items[:size], start, earlier, this_page(start=start + size) if has_more else None)


def number(name: str, default: int) -> int:
    given = request.values.get(name, "").strip()
    if given and not re.fullmatch(r"[0-9]{1,9}", given):
        abort(400, f"The {name} must be a whole number.")
    return int(given) if given else default


def last_seen_decision(db: Db) -> int:
    """The number of the latest decision when the form was opened. One that does not say has missed none."""
    return number("seen", decisions.last_number(db))


def here(**changes: Any) -> str:
    """This request's own address, encoded as the router would."""
    if request.endpoint is None:
        return "/"
    return url_for(request.endpoint, **(request.view_args or {}) | changes) + this_page().rstrip("?")


def this_page(**changes: object) -> str:
    """Its address, with some arguments changed. None takes one away."""
    wanted = {**request.args.to_dict(), **changes}
    return "?" + urlencode({name: value for name, value in wanted.items() if value not in (None, "")})


def local_address(given: str | None) -> str:
    """Somewhere to go next, but never another site."""
    return given if given and re.fullmatch(r"/(?![/\\])[^\x00-\x1f\x7f]*", given) else "/"
