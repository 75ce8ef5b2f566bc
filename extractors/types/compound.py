"""Opens Microsoft's compound files with olefile. One that is detected and then read is opened only once."""

import io
from functools import lru_cache
from typing import IO, Any

import olefile

from extractors.options import MIB

# Opening costs a small file more than its text does. A large one is not kept in memory for so little.
_LARGEST_KEPT = MIB


def ole_file(stream: IO[bytes]) -> Any:
    """olefile meets damage with errors of many kinds."""
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    return olefile.OleFileIO(stream) if size > _LARGEST_KEPT else _small_ole_file(stream.read())


@lru_cache(maxsize=1)
def _small_ole_file(data: bytes) -> Any:
    return olefile.OleFileIO(io.BytesIO(data))
