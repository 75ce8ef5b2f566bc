"""Writes a compound file (MS-CFB), which olefile cannot. An embedded document is a folder, and needs one."""

import struct
from collections.abc import Mapping

from extractors.errors import LimitError
from extractors.formats.office.ole import SIGNATURE, Tree

# With the larger of the two sector sizes, the header's 109 places reach past 400 MB.
_SHIFT, _SECTOR, _HEADER_PLACES = 12, 4096, 109
_TABLE, _END, _NONE = 0xFFFFFFFD, 0xFFFFFFFE, 0xFFFFFFFF
MINI_SECTOR, MINI_CUTOFF = 64, 4096
STORAGE, STREAM, _ROOT, _BLACK = 1, 2, 5, 1
_ENTRY = struct.Struct("<64sHBBIII36xIQ")
_HEADER = struct.Struct("<8s16x5H6x9I")


def write_compound(tree: Tree) -> bytes:
    sectors, mini = _Sectors(_SECTOR), _Sectors(MINI_SECTOR)
    entries = [b""]

    def add_folder(folder: Tree) -> int:
        """Each entry names the next in order as its right-hand sibling. Returns the first."""
        following = _NONE
        for name in sorted(folder, key=lambda name: (len(name), name.upper()), reverse=True):
            if isinstance(value := folder[name], Mapping):
                entries.append(_entry(name, STORAGE, following, add_folder(value), 0, 0))
            else:
                start = (mini if len(value) < MINI_CUTOFF else sectors).add(value)
                entries.append(_entry(name, STREAM, following, _NONE, start, len(value)))
            following = len(entries) - 1
        return following

    entries[0] = _entry("Root Entry", _ROOT, _NONE, add_folder(tree), sectors.add(mini.data), len(mini.data))
    directory, mini_table = b"".join(entries), _pack(mini.table)
    directory_start, mini_start = sectors.add(directory), sectors.add(mini_table)
    # The allocation table has places for its own sectors too.
    first = len(sectors.table)
    count = first // (_SECTOR // 4 - 1) + 1
    if count > _HEADER_PLACES:
        raise LimitError("An embedded document is larger than 400 MB, the most that can be read.")
    header = _HEADER.pack(
        *(SIGNATURE, 0x3E, 4, 0xFFFE, _SHIFT, 6, -(-len(directory) // _SECTOR), count, directory_start),
        *(0, MINI_CUTOFF, mini_start, len(mini_table) // _SECTOR, _END, 0),
    )
    header += _pack(list(range(first, first + count)))[: _HEADER_PLACES * 4]
    return header.ljust(_SECTOR, b"\0") + sectors.data + _pack(sectors.table + [_TABLE] * count)


class _Sectors:
    def __init__(self, size: int) -> None:
        self.data = bytearray()
        # For each sector, the next of its stream.
        self.table: list[int] = []
        self._size = size

    def add(self, stream: bytes | bytearray) -> int:
        if not stream:
            return _END
        start = len(self.table)
        self.data += stream + bytes(-len(stream) % self._size)
        self.table += [*range(start + 1, len(self.data) // self._size), _END]
        return start


def _entry(name: str, kind: int, right: int, child: int, start: int, size: int) -> bytes:
    raw = name.encode("utf-16-le")[:62]
    return _ENTRY.pack(raw, len(raw) + 2, kind, _BLACK, _NONE, right, child, start, size)


def _pack(numbers: list[int]) -> bytes:
    """Filled up to whole sectors with free places."""
    return struct.pack(f"<{len(numbers)}I", *numbers) + b"\xff" * (-4 * len(numbers) % _SECTOR)
