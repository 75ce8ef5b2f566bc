"""Writes a file so that it is never seen half written, and tells which names may be one file's."""

import glob
import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# A name may be as long as the file system allows, so a draft's has only its end.
_KEPT_OF_NAME = 50


@contextmanager
def replacing(path: Path, *, durable: bool = False, shared: bool = False) -> Iterator[Path]:
    """A draft that takes the place of `path` only once it is whole.

    A `durable` file is on the disk by then. A `shared` one may have several writers at once, so each gets
    a draft of its own; otherwise the next run replaces a draft that a killed one left.
    """
    writer = f".{os.urandom(6).hex()}" if shared else ""
    draft = path.with_name(f".{path.name[-_KEPT_OF_NAME:]}{writer}.part")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft.unlink(missing_ok=True)
    try:
        yield draft
        if durable:
            with draft.open("rb") as stream:
                os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def shared_drafts(path: Path) -> Iterator[Path]:
    """Those that are being written, and those that killed writers have left."""
    return path.parent.glob(f".*{glob.escape(path.name[-_KEPT_OF_NAME:])}.*.part")


def folded_name(name: str | os.PathLike[str]) -> str:
    """Some file systems take names that differ only in case or in the form of an accent for one."""
    return unicodedata.normalize("NFC", os.fspath(name).casefold())
