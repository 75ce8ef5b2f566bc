"""Content that is no file: standard input, or bytes. Workers read files, so it is saved as one for a while."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from extractors.errors import InputError
from extractors.options import MIB, Limits
from harvester.inputs import Input


@dataclass(frozen=True, slots=True)
class SavedStream(Input):
    # Its id, since its path means nothing.
    title: str = ""

    @property
    def id(self) -> str:
        return self.title


@contextmanager
def saved(stream: BinaryIO, title: str, limits: Limits) -> Iterator[Input]:
    with tempfile.TemporaryDirectory(prefix="harvester-") as folder:
        file = Path(folder, "content")
        with file.open("wb") as target:
            while chunk := stream.read(MIB):
                if target.tell() + len(chunk) > limits.max_file_size:
                    raise InputError(
                        f"The input has more than {limits.max_file_size:,} bytes. "
                        "Raise HARVESTER_MAX_FILE_SIZE to have it read."
                    )
                target.write(chunk)
        yield SavedStream(str(file), size=file.stat().st_size, title=title)
