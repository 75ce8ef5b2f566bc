"""Content that is no file: standard input, or bytes. Workers need a file, so it is saved for a while."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from extractors.errors import InputError
from extractors.options import MIB
from harvester.local.inputs import Input


@dataclass(frozen=True, slots=True)
class SavedStream(Input):
    # Its id, since its path means nothing.
    title: str = ""

    @property
    def id(self) -> str:
        return self.title


@contextmanager
def saved(stream: BinaryIO, title: str, most_bytes: int | None = None) -> Iterator[Input]:
    """`most_bytes` keeps an endless stream from filling the disk."""
    with tempfile.TemporaryDirectory(prefix="harvester-") as folder:
        file = Path(folder, "content")
        with file.open("wb") as target:
            while chunk := stream.read(MIB):
                if most_bytes and target.tell() + len(chunk) > most_bytes:
                    raise InputError(
                        f"The input has more than {most_bytes:,} bytes. "
                        "Raise HARVESTER_MAX_FILE_SIZE to have it read."
                    )
                target.write(chunk)
        yield SavedStream(str(file), size=file.stat().st_size, title=title)
