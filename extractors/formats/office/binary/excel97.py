"""What neither parser reads of an xls file: headers, footers, text boxes, and formatted runs (MS-XLS)."""

import re
import struct
from collections import defaultdict
from contextlib import suppress
from itertools import pairwise

from extractors.formats.office.ole import Storage
from extractors.text.looks import PLAIN, Look, Shift
from extractors.text.symbol_fonts import is_symbol_font

_HEADER, _FOOTER, _FONT, _CONTINUE, _SHEET, _STRINGS, _TEXT_BOX = 0x14, 0x15, 0x31, 0x3C, 0x85, 0xFC, 0x1B6
_RECORD = struct.Struct("<HH")
_WIDE, _PHONETIC, _FORMATTED = 0x1, 0x4, 0x8
_STRUCK = 0x8
_SHIFTS: dict[int, Shift] = {1: "raised", 2: "lowered"}
# Fonts, colours and sizes; and stand-ins for the page number, the date and the like.
_MARGIN_CODE = re.compile(r'&(?:"[^"]*"|K[0-9A-F+-]{6}|\d+|[A-Z&])')
# A record's content, and that of each record that continues it.
_Parts = list[bytes]


class OldWorkbook:
    def __init__(self, storage: Storage) -> None:
        # By the name of the sheet.
        self.extras: dict[str, list[str]] = defaultdict(list)
        # For a cell's text, what it shows where its runs change that.
        self.shown: dict[str, str] = {}
        # Whether such a file can be read at all is for the parsers to say.
        with suppress(struct.error, IndexError):
            self._read(storage.read("workbook"))

    def _read(self, stream: bytes) -> None:
        looks: list[Look] = []
        sheets: dict[int, str] = {}
        for place, kind, parts in _records(stream):
            sheet = sheets.get(max((start for start in sheets if start <= place), default=-1), "")
            if kind == _SHEET:
                sheets[int.from_bytes(parts[0][:4], "little")] = _Reader([parts[0][6:]]).string(1)
            elif kind == _FONT:
                looks.append(_look(parts[0]))
            elif kind == _STRINGS and any(look != PLAIN for look in looks):
                # No font has the number 4.
                self._read_strings(_Reader(parts), [*looks[:4], PLAIN, *looks[4:]])
            elif kind in (_HEADER, _FOOTER) and parts[0]:
                self.extras[sheet] += _margin_texts(_Reader(parts).string(2))
            elif kind == _TEXT_BOX and (length := int.from_bytes(parts[0][10:12], "little")):
                reader = _Reader(parts[1:])
                self.extras[sheet].append(reader.characters(length, reader.number(1)))

    def _read_strings(self, reader: "_Reader", looks: list[Look]) -> None:
        forms: dict[str, set[str]] = defaultdict(set)
        _, count = reader.number(4), reader.number(4)
        for _ in range(count):
            length, flags = reader.number(2), reader.number(1)
            run_count = reader.number(2) if flags & _FORMATTED else 0
            phonetic_size = reader.number(4) if flags & _PHONETIC else 0
            text = reader.characters(length, flags)
            runs = [(0, PLAIN), *((reader.number(2), looks[reader.number(2)]) for _ in range(run_count))]
            reader.take(phonetic_size)
            stretches = pairwise([*runs, (length, PLAIN)])
            forms[text].add("".join(look.mark(text[start:end]) for (start, look), (end, _) in stretches))
        # Cells are found by their text, so one that occurs in two forms cannot be told.
        self.shown = {
            text: min(shown) for text, shown in forms.items() if len(shown) == 1 and text not in shown
        }


class _Reader:
    def __init__(self, parts: _Parts) -> None:
        self._parts = parts
        self._part = self._place = 0

    def take(self, size: int) -> bytes:
        data = b""
        while len(data) < size:
            if not self._left():
                self._part, self._place = self._part + 1, 0
            piece = self._parts[self._part][self._place : self._place + size - len(data)]
            self._place += len(piece)
            data += piece
        return data

    def number(self, size: int) -> int:
        return int.from_bytes(self.take(size), "little")

    def string(self, size_of_length: int) -> str:
        return self.characters(self.number(size_of_length), self.number(1))

    def characters(self, count: int, flags: int) -> str:
        """Where they go on in the next record, that one says anew how wide they are."""
        units = b""
        while count:
            if not self._left():
                flags = self.number(1)
            width = 2 if flags & _WIDE else 1
            here = min(count, max(self._left() // width, 1))
            data = self.take(here * width)
            units += data if width == 2 else data.decode("latin-1").encode("utf-16-le")
            count -= here
        return units.decode("utf-16-le", "replace")

    def _left(self) -> int:
        return len(self._parts[self._part]) - self._place


def _records(stream: bytes) -> list[tuple[int, int, _Parts]]:
    """The place, kind and parts of each record of interest."""
    found: list[tuple[int, int, _Parts]] = []
    place, is_wanted = 0, False
    while place + _RECORD.size <= len(stream):
        kind, size = _RECORD.unpack_from(stream, place)
        if kind != _CONTINUE:
            is_wanted = kind in (_HEADER, _FOOTER, _FONT, _SHEET, _STRINGS, _TEXT_BOX)
            if is_wanted:
                found.append((place, kind, []))
        place += _RECORD.size + size
        if is_wanted:
            found[-1][2].append(stream[place - size : place])
    return found


def _look(font: bytes) -> Look:
    name = _Reader([font[14:]]).string(1)
    return Look(bool(font[2] & _STRUCK), _SHIFTS.get(font[8]), name if is_symbol_font(name) else "")


def _margin_texts(source: str) -> list[str]:
    """Its left, middle and right parts. "Page", with nothing after it, is all that is left of the default."""
    replacements = {"&&": "&", "&L": "\0", "&C": "\0", "&R": "\0"}
    parts = _MARGIN_CODE.sub(lambda code: replacements.get(code[0], ""), source).split("\0")
    return [text for text in map(str.strip, parts) if text not in ("", "Page")]
