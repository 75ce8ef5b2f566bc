"""The files that an operator names: as paths, as folders, or in a list."""

import codecs
import os
import re
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f]")
# What macOS, Windows and office programs leave beside documents.
_SYSTEM_FILE = re.compile(r"\.DS_Store|Thumbs\.db|desktop\.ini|(\._|~\$|\.~lock\.).+", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Input:
    # As it was given.
    path: str
    # Why there is no file to read.
    problem: str | None = None
    size: int = 0
    # Of a folder that is one document: the names of its pictures, in the order of their pages.
    pages: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        """The path, with escapes for what is not printable UTF-8, so that two files never share an id."""
        text = os.fsencode(self.path).decode(errors="backslashreplace")
        return _UNPRINTABLE.sub(lambda match: f"\\x{ord(match[0]):02x}", text)

    @property
    def name(self) -> str:
        return self.id.rpartition("/")[2]


def find_inputs(
    paths: Iterable[str], ignore: Iterable[Path | None] = (), *, folders_as_documents: bool = False
) -> Iterator[Input]:
    """Each file in turn, and a folder's files in the order of their names; none from those to `ignore`."""
    ignored = {_identity(folder.stat()) for folder in ignore if folder and folder.is_dir()}
    for path in paths:
        yield from _walk(path, frozenset(), ignored, folders_as_documents)


def is_system_file(name: str) -> bool:
    return _SYSTEM_FILE.fullmatch(name) is not None


def page_images_in(folder: str) -> tuple[str, ...]:
    """The names of its pictures in natural order, in which 2 comes before 10. Hidden files are no pages."""
    from extractors.formats.known.images import PICTURES

    endings = tuple(f".{extension}" for known in PICTURES for extension in known.extensions)
    with os.scandir(folder) as entries:
        named = [each for each in entries if each.name.lower().endswith(endings)]
    # A broken link keeps its place, so that a missing page is noticed.
    names = [each.name for each in named if each.is_file() or not Path(each).exists()]
    return tuple(sorted((name for name in names if not name.startswith(".")), key=_natural_place))


def stamp_of(files: Iterable[Path]) -> str:
    """It changes when one of them is added, renamed, edited or removed."""
    import hashlib

    statuses = ((file.name, file.stat()) for file in files if file.exists())
    facts = [(name, status.st_size, status.st_mtime_ns, status.st_ctime_ns) for name, status in statuses]
    return hashlib.sha256(ascii(facts).encode()).hexdigest()


def _natural_place(name: str) -> tuple[list[str | int], str]:
    # Without the ending, page 7 comes before 7a and 7-2.
    parts = re.split("([0-9]+)", name.rpartition(".")[0].casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], name


def listed_paths(data: bytes) -> Iterator[str]:
    """The paths in a list with one a line, or with a NUL after each, as from `find -print0`."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", "replace").encode()
    data = data.removeprefix(codecs.BOM_UTF8)
    for line in data.split(b"\0") if b"\0" in data else data.splitlines():
        if line.strip():
            yield _path_meant_by(line)


def _path_meant_by(line: bytes) -> str:
    """A line is taken literally if it can be; else without the padding, quotes or encoding of an editor."""
    trimmed = line.strip().removeprefix(b'"').removesuffix(b'"')
    readings = (os.fsdecode(line), os.fsdecode(trimmed), trimmed.decode("cp1252", "replace"))
    return next(filter(os.path.lexists, readings), readings[1])


def _walk(
    path: str, above: frozenset[tuple[int, int]], ignored: set[tuple[int, int]], as_documents: bool
) -> Iterator[Input]:
    try:
        status = os.stat(path)  # noqa: PTH116 - the path is kept as it was typed
        names = sorted(os.listdir(path)) if stat.S_ISDIR(status.st_mode) else None  # noqa: PTH208
    except OSError as error:
        yield Input(path, f"The file could not be read: {error.strerror}.")
        return
    if names is None:
        regular = stat.S_ISREG(status.st_mode)
        problem = None if regular else "This is a pipe or a device. Save its content as a file."
        yield Input(path, problem, status.st_size)
    # A link may lead back to a folder above.
    elif (folder := _identity(status)) not in above and not (above and folder in ignored):
        pages = page_images_in(path) if as_documents else ()
        if pages:
            yield Input(path.rstrip("/") or path, pages=pages)
        for name in filterfalse(is_system_file, sorted(set(names).difference(pages))):
            yield from _walk(os.path.join(path, name), above | {folder}, ignored, as_documents)  # noqa: PTH118


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino
