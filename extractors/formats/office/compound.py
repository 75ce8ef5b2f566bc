"""Reads Microsoft's compound files (MS-CFB), which hold doc, xls, ppt and msg.

Only the sectors asked for are touched. A general library spends longer opening a short .doc than the
parser spends on all of its text.
"""

import mmap
import struct
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import islice

from extractors.errors import ExtractionError

SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

# A folder's streams and folders, by name.
Tree = Mapping[str, "bytes | Tree"]

_ENTRY = struct.Struct("<64sHBxIII36xII4x")
_NUMBER = struct.Struct("<I")
_LAST_SECTOR = 0xFFFFFFFA
MINI_SECTOR, MINI_CUTOFF = 64, 4096
STORAGE, STREAM = 1, 2


class Storage:
    """A folder in a compound file. Names are asked for in lower case."""

    def __init__(self, file: "_File", index: int) -> None:
        self._file = file
        self._entries: dict[str, tuple[int, int, int, int, str]] = {}
        waiting, seen = [file.entry(index)[5]], {index}
        while waiting:
            if (index := waiting.pop()) < file.entry_count and index not in seen:
                seen.add(index)
                raw, length, kind, left, right, _, start, size = file.entry(index)
                name = raw[: max(length - 2, 0)].decode("utf-16-le", "replace")
                self._entries[name.lower()] = (kind, index, start, size, name)
                waiting += (left, right)

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def read(self, name: str, most: int | None = None) -> bytes:
        """Empty if there is no such stream."""
        kind, _, start, size, _ = self._entries.get(name, (0, 0, 0, 0, ""))
        return self._file.stream(start, size, most or size) if kind == STREAM else b""

    def folders(self, prefix: str = "") -> Iterator["Storage"]:
        for name, (kind, index, *_) in sorted(self._entries.items()):
            if kind == STORAGE and name.startswith(prefix):
                yield Storage(self._file, index)

    def tree(self, seen: set[int] | None = None) -> Tree:
        """All that is in the folder. In a damaged file, a folder may claim to hold itself."""
        seen = set() if seen is None else seen
        tree: dict[str, bytes | Tree] = {}
        for key, (kind, index, _, _, name) in self._entries.items():
            if index not in seen:
                seen.add(index)
                tree[name] = Storage(self._file, index).tree(seen) if kind == STORAGE else self.read(key)
        return tree


def open_compound(data: bytes | mmap.mmap) -> Storage:
    """The root folder. What lies past the end of a damaged file reads as missing."""
    if len(data) >= 512 and data[:8] == SIGNATURE and data[30] in (9, 12):
        file = _File(data)
        if file.entry_count:
            return Storage(file, 0)
    raise ExtractionError("The file is damaged or cut off: its directory cannot be read.")


class _File:
    def __init__(self, data: bytes | mmap.mmap) -> None:
        self._data = data
        self._size = 1 << data[30]
        directory, self._mini_table_start, index_start = struct.unpack_from("<I8xI4xI", data, 48)
        # Where each sector of the allocation table lies: 109 places in the header, then a chain of more.
        self._index = data[76:512] + b"".join(
            self._sector(number)[:-4]
            for number in _chain(
                index_start, lambda number: _number(self._sector(number), self._size // 4 - 1)
            )
        )
        self._directory = self._join(directory)
        self.entry_count = len(self._directory) // _ENTRY.size

    def entry(self, index: int) -> tuple[bytes, int, int, int, int, int, int, int]:
        return _ENTRY.unpack_from(self._directory, index * _ENTRY.size)

    def stream(self, start: int, size: int, most: int) -> bytes:
        most = min(size, most)
        if size >= MINI_CUTOFF:
            return self._join(start, most)[:most]
        table, store = self._mini
        numbers = _chain(start, lambda number: _number(table, number))
        return b"".join(store[n * MINI_SECTOR : (n + 1) * MINI_SECTOR] for n in numbers)[:most]

    @cached_property
    def _mini(self) -> tuple[bytes, bytes]:
        return self._join(self._mini_table_start), self._join(self.entry(0)[6])

    def _join(self, start: int, most: int | None = None) -> bytes:
        count = (len(self._data) if most is None else most) // self._size + 1
        return b"".join(map(self._sector, islice(_chain(start, self._next), count)))

    def _next(self, number: int) -> int:
        page, place = divmod(number, self._size // 4)
        return _number(self._data, (_number(self._index, page) + 1) * (self._size // 4) + place)

    def _sector(self, number: int) -> bytes:
        return self._data[(number + 1) * self._size : (number + 2) * self._size]


def _chain(number: int, following: Callable[[int], int]) -> Iterator[int]:
    seen = set()
    while number <= _LAST_SECTOR and number not in seen:
        yield number
        seen.add(number)
        number = following(number)


def _number(table: bytes | mmap.mmap, place: int) -> int:
    try:
        number: int = _NUMBER.unpack_from(table, place * 4)[0]
    except struct.error:
        return _LAST_SECTOR + 1
    return number
