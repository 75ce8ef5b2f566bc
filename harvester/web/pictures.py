"""Pictures of pages, drawn in worker processes."""

import shutil
import tempfile
import weakref
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from extractors import tasks
from extractors.model import Hit
from extractors.workers.pool import LocalPool
from harvester.archive import Archive
from harvester.archive.originals.store import Store

# The width in pixels, and whether blank margins are cut off.
SIZES = {"small": (300, True), "reading": (1600, True), "whole": (2000, False)}

MOST_PHRASES = 30

_LONGEST_PHRASE = 200
_WORKERS = 2
_MOST_SECONDS = 30
_OPEN_BOOKS = 4


def phrases_to_mark(text: str, marks: Iterable[tuple[int, int]]) -> list[str]:
    """Few and short enough for the address of a picture."""
    phrases = dict.fromkeys(" ".join(text[start:end].casefold().split()) for start, end in marks)
    return [phrase for phrase in phrases if len(phrase) <= _LONGEST_PHRASE][:MOST_PHRASES]


class Painter:
    def __init__(self, archive: Archive) -> None:
        limits = archive.config.limits
        self._limits = replace(limits, max_parse_seconds=min(limits.max_parse_seconds, _MOST_SECONDS))
        self.pool = LocalPool(_WORKERS, self._limits)
        # A remote store must not be asked for a whole volume whenever a page is turned.
        self._original = lru_cache(_OPEN_BOOKS)(partial(_Original, archive.store))

    def get_ready(self) -> None:
        """Start a worker, without waiting for it."""
        self.pool.submit(tasks.get_ready_to_draw)

    def draw(self, sha256: str, mime: str, page: int, size: str, hit: Hit | None = None) -> bytes:
        """As PNG. Raises FileNotFoundError for a missing original."""
        original, (width, trim) = self._original(sha256), SIZES[size]
        return self.pool.submit(
            tasks.render_page, original.file, mime, page, width, self._limits, trim, hit
        ).result()

    def close(self) -> None:
        self.pool.close()
        self._original.cache_clear()


class _Original:
    """A file on this machine, for as long as anything refers to it."""

    def __init__(self, store: Store, sha256: str) -> None:
        scratch = tempfile.mkdtemp(prefix="harvester-")
        weakref.finalize(self, shutil.rmtree, scratch, ignore_errors=True)
        self.file = store.local_file(sha256, Path(scratch))
