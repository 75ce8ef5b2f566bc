"""Lists each local file under the id that it was first given, wherever it is now."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from harvester.crawling.frontier.tidying import tidy_key
from harvester.local.inputs import Input, stamp_of
from harvester.sources.files.moves import find_moved
from harvester.sources.files.store.places import Place


@dataclass(frozen=True, slots=True)
class LocalFile:
    found: Input
    key: str
    url: str
    stamp: str | None
    # Its record's last place, if it has left that.
    moved_from: Place | None


def identify(inputs: Sequence[Input], known: Sequence[Place]) -> Iterator[LocalFile]:
    urls = {found: Path(found.path).as_uri() for found in inputs}
    by_url = {place.url: place for place in known}
    moved = find_moved([found for found in inputs if urls[found] not in by_url], known)
    taken = {place.key for place in known}
    for found in inputs:
        place = by_url.get(urls[found]) or moved.get(found)
        key = place.key if place else _free_key(found.id.lstrip("/"), taken)
        taken.add(key)
        yield LocalFile(found, key, urls[found], _stamp(found), moved.get(found))


def _free_key(path: str, taken: set[str]) -> str:
    """A file that has moved away keeps this path as its key."""
    keys = (tidy_key(path if number == 1 else f"{path}~{number}") for number in count(1))
    return next(key for key in keys if key not in taken)


def _stamp(found: Input) -> str | None:
    path = Path(found.path)
    try:
        return None if found.problem else stamp_of([path / name for name in found.pages] or [path])
    except OSError:
        # Fetching it will say what is wrong.
        return None
