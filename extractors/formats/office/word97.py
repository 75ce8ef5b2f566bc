"""What the header and the list table of a .doc file say (MS-DOC)."""

import struct

from extractors.formats.office.ole import Storage

_HEADER_SIZE = 1024
_FLAGS, _ENCRYPTED, _SECOND_TABLE = 11, 0x01, 0x02
_LIST_TABLE_PLACE = 0x2E2
# One list, with the style that is linked to each of its nine levels.
_LIST = struct.Struct("<8x9H2x")
_HEADING_STYLES = frozenset(range(1, 10))


class WordHeader:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._header = storage.read("worddocument", most=_HEADER_SIZE).ljust(_HEADER_SIZE, b"\0")
        self.is_locked = bool(self._header[_FLAGS] & _ENCRYPTED)

    def numbers_headings(self) -> bool:
        start, size = struct.unpack_from("<II", self._header, _LIST_TABLE_PLACE)
        if not size:
            return False
        name = "1table" if self._header[_FLAGS] & _SECOND_TABLE else "0table"
        table = self._storage.read(name, most=start + size)[start:]
        count = min(int.from_bytes(table[:2], "little"), max(len(table) - 2, 0) // _LIST.size)
        return any(map(_HEADING_STYLES.intersection, _LIST.iter_unpack(table[2 : 2 + count * _LIST.size])))
