"""Originals, each kept once under its SHA-256."""

import errno
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, Protocol

from extractors.files import replacing, shared_drafts


class UnreadableOriginalError(OSError):
    """The store has this original, and does not give it out. Others may still be read."""


class Store(Protocol):
    def put(self, file: Path, sha256: str) -> None:
        """Store the file whole and durably, over any older copy. The file itself may be gone afterwards."""

    def has(self, sha256: str) -> bool: ...

    def delete(self, sha256: str) -> None:
        """Remove every copy of it. One that is missing is no error."""

    def open(self, sha256: str) -> BinaryIO:
        """Raises FileNotFoundError for an original that is missing, or UnreadableOriginalError."""

    def local_file(self, sha256: str, scratch: Path) -> Path:
        """A file with these bytes, to be read only. A remote store puts a copy in `scratch`."""

    def names(self) -> Iterator[str]:
        """The name of everything in the store: a SHA-256, unless it is a stray."""


class FolderStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def put(self, file: Path, sha256: str) -> None:
        target = self._path(sha256)
        if not target.parent.is_dir():
            target.parent.mkdir(parents=True, exist_ok=True)
            _flush(self._folder)
            _flush(self._folder.parent)
        try:
            _move(file, target)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            _copy(file, target)

    def has(self, sha256: str) -> bool:
        return self._path(sha256).is_file()

    def delete(self, sha256: str) -> None:
        target = self._path(sha256)
        if target.parent.is_dir():
            for file in (target, *shared_drafts(target)):
                file.unlink(missing_ok=True)
            _flush(target.parent)

    def open(self, sha256: str) -> BinaryIO:
        return self._path(sha256).open("rb")

    def local_file(self, sha256: str, scratch: Path) -> Path:
        return self._path(sha256).resolve(strict=True)

    def names(self) -> Iterator[str]:
        for folder, _, files in os.walk(self._folder):
            for file in (Path(folder, name) for name in files):
                yield file.name if file == self._path(file.name) else str(file.relative_to(self._folder))

    def _path(self, sha256: str) -> Path:
        return self._folder.joinpath(sha256[:2], sha256)


def _move(file: Path, target: Path) -> None:
    file.chmod(0o444)
    _flush(file)
    file.replace(target)
    _flush(target.parent)


def _copy(file: Path, target: Path) -> None:
    """To another file system, by way of a temporary name, so that the final one is never half a file."""
    try:
        with replacing(target, durable=True, shared=True) as draft:
            shutil.copyfile(file, draft)
            draft.chmod(0o444)
    except FileNotFoundError:
        # Another process has just stored the same bytes, and has swept up as below.
        if not (file.exists() and target.exists()):
            raise
    _flush(target.parent)
    for left_by_a_kill in shared_drafts(target):
        left_by_a_kill.unlink(missing_ok=True)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
