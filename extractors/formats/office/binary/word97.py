"""What the header and the tables of a .doc file say (MS-DOC)."""

import struct
from collections.abc import Iterator

from extractors.formats.office.ole import Storage

_HEADER_SIZE = 1024
_FLAGS, _ENCRYPTED, _SECOND_TABLE = 11, 0x01, 0x02
PAGE_SIZE = 512
_PARAGRAPH_PAGES = 0x102
_PARAGRAPH_ENTRY_SIZE = 13
_LISTS = 0x2E2
# One list, with the style that is linked to each of its nine levels.
_LIST = struct.Struct("<8x9H2x")
_HEADING_STYLES = frozenset(range(1, 10))


class WordFile:
    def __init__(self, storage: Storage) -> None:
        self.stream = storage.read("worddocument")
        self._header = self.stream[:_HEADER_SIZE].ljust(_HEADER_SIZE, b"\0")
        self.is_locked = bool(self._header[_FLAGS] & _ENCRYPTED)
        self._tables = storage.read("1table" if self._header[_FLAGS] & _SECOND_TABLE else "0table")

    def table(self, place: int) -> bytes:
        """The one whose start and size stand at that place in the header."""
        start, size = struct.unpack_from("<II", self._header, place)
        return self._tables[start : start + size]

    def pages(self, place: int) -> Iterator[bytes]:
        """The pages of formatting that such a table lists, after the places of their text."""
        table = self.table(place)
        for start in range((len(table) // 8 + 1) * 4, len(table), 4):
            number = int.from_bytes(table[start : start + 4], "little")
            if len(page := self.stream[number * PAGE_SIZE : (number + 1) * PAGE_SIZE]) == PAGE_SIZE:
                yield page

    def numbers_headings(self) -> bool:
        table = self.table(_LISTS)
        count = min(int.from_bytes(table[:2], "little"), max(len(table) - 2, 0) // _LIST.size)
        return any(map(_HEADING_STYLES.intersection, _LIST.iter_unpack(table[2 : 2 + count * _LIST.size])))

    def has_headings(self) -> bool:
        for page in self.pages(_PARAGRAPH_PAGES):
            count = page[-1]
            for half in filter(None, page[4 * (count + 1) :: _PARAGRAPH_ENTRY_SIZE][:count]):
                # The style follows the length of the paragraph's properties, which takes one byte or two.
                start = 2 * half + (1 if page[2 * half] else 2)
                if int.from_bytes(page[start : start + 2], "little") in _HEADING_STYLES:
                    return True
        return False
