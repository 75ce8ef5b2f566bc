"""Pictures of pages, drawn in worker processes."""

import shutil
import tempfile
import weakref
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from extractors import tasks
from extractors.workers.pool import LocalPool
from harvester.archive import Archive
from harvester.archive.originals.store import Store

# The width in pixels, and whether blank margins are cut off.
SIZES = {"small": (300, True), "reading": (1600, True), "whole": (2000, False)}

_WORKERS = 2
_MOST_SECONDS = 30
_OPEN_BOOKS = 4


class Painter:
    def __init__(self, archive: Archive) -> None:
        limits = archive.config.limits
        self._limits = replace(limits, max_parse_seconds=min(limits.max_parse_seconds, _MOST_SECONDS))
        self.pool = LocalPool(_WORKERS, self._limits)
        # A remote store must not be asked for a whole volume whenever a page is turned.
        self._original = lru_cache(_OPEN_BOOKS)(partial(_Original, archive.store))

    def draw(self, sha256: str, mime: str, page: int, size: str) -> bytes:
        """As PNG. Raises FileNotFoundError for a missing original."""
        original, (width, trim) = self._original(sha256), SIZES[size]
        return self.pool.submit(
            tasks.render_page, original.file, mime, page, width, self._limits, trim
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
