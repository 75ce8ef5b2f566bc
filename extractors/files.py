"""Writes a file so that it is never seen half written."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path, *, durable: bool = False, shared: bool = False) -> Iterator[Path]:
    """A draft that takes the place of `path` only once it is whole.

    A `durable` file is on the disk by then. A `shared` one may have several writers at once, so each gets
    a draft of its own; otherwise the next run replaces a draft that a killed one left.
    """
    writer = f".{os.urandom(6).hex()}" if shared else ""
    # The name of `path` may be as long as the file system allows.
    draft = path.with_name(f".{path.name[-50:]}{writer}.part")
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
