"""Knows a file again that was moved or renamed: its old path is gone, and its bytes are at a new one."""

import os
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote_to_bytes, urlsplit

from extractors.digests import digest_file
from extractors.errors import ExtractionError
from harvester.local.inputs import Input
from harvester.sources.files.store.places import Place

# The most that packing a folder adds for each picture.
_PACKING_BYTES = 1024


def path_of(url: str) -> Path:
    return Path(os.fsdecode(unquote_to_bytes(urlsplit(url).path)))


def find_moved(new: Sequence[Input], known: Sequence[Place]) -> dict[Input, Place]:
    """The earlier place of each of these new files that has one."""
    gone = {path: place for place in known if _is_gone(path := path_of(place.url))} if new else {}
    origins = _by_content(new, gone)
    origins |= _by_folder([each for each in new if each not in origins], gone, origins)
    return {found: gone[path] for found, path in origins.items()}


def _is_gone(path: Path) -> bool:
    """What may not be looked at may well be there."""
    try:
        path.stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def _by_content(new: Sequence[Input], gone: dict[Path, Place]) -> dict[Input, Path]:
    sizes = sorted(place.size for place in gone.values() if place.size is not None)
    if not sizes:
        return {}
    # Both are by SHA-256.
    old_paths, new_files = defaultdict(list), defaultdict(list)
    for path, place in gone.items():
        old_paths[place.sha256].append(path)
    for found in new:
        with suppress(OSError, ExtractionError):
            if not found.problem and _may_have_size(found, sizes):
                new_files[_sha256(found)].append(found)
    origins: dict[Input, Path] = {}
    for sha256, paths in old_paths.items():
        if sha256 and sha256 in new_files:
            origins |= _pair(new_files[sha256], paths)
    return origins


def _pair(files: list[Input], paths: list[Path]) -> dict[Input, Path]:
    """Among copies of one file, those whose paths end most alike belong together."""
    pairs: dict[Input, Path] = {}
    for length in range(max((len(path.parts) for path in paths), default=0), -1, -1):
        taken = set(pairs.values())
        free = defaultdict(list)
        for path in paths:
            if path not in taken:
                free[path.parts[::-1][:length]].append(path)
        for found in files:
            if found not in pairs and (same := free[Path(found.path).parts[::-1][:length]]):
                pairs[found] = same.pop()
    return pairs


def _by_folder(new: Sequence[Input], gone: dict[Path, Place], moved: dict[Input, Path]) -> dict[Input, Path]:
    """Files that were edited too, in a folder that others show to have moved as a whole."""
    old_folders: dict[Path, Path] = {}
    for found, old in moved.items():
        now = Path(found.path)
        while now.name == old.name and _is_gone(old.parent):
            now, old = now.parent, old.parent
            old_folders[now] = old
    free = gone.keys() - moved.values()
    origins = {}
    for found in new if old_folders else ():
        path = Path(found.path)
        guesses = (old_folders[each] / path.relative_to(each) for each in path.parents if each in old_folders)
        if origin := next((each for each in guesses if each in free), None):
            origins[found] = origin
            free.remove(origin)
    return origins


def _may_have_size(found: Input, sizes: list[int]) -> bool:
    """So that only few files are read for their hash."""
    least = most = found.size
    if found.pages:
        least = sum(Path(found.path, name).stat().st_size for name in found.pages)
        most = least + _PACKING_BYTES * (len(found.pages) + 1)
    place = bisect_left(sizes, least)
    return place < len(sizes) and sizes[place] <= most


def _sha256(found: Input) -> str:
    if not found.pages:
        return digest_file(Path(found.path)).sha256
    from extractors.formats.scans.folder import pack

    with TemporaryDirectory(prefix="harvester-") as scratch:
        pack([Path(found.path, name) for name in found.pages], package := Path(scratch, "package"))
        return digest_file(package).sha256
