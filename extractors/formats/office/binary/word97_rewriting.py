"""Puts the right characters in the place of a .doc file's symbols, and of fields that draw text (MS-DOC)."""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from extractors.formats.office.binary.word97 import WordFile
from extractors.formats.office.compound_writer import write_compound
from extractors.formats.office.fields import drawn_by
from extractors.formats.office.ole import Storage
from extractors.text.symbol_fonts import as_drawn, is_symbol_font, sign_at

# Where the header gives the place and size of each table.
_RUN_PAGES, _FONTS, _PIECES = 0xFA, 0x112, 0x1A2
_FONT_NAME_START = 40
_ONE_BYTE_TEXT = 1 << 30
# Properties of a run.
_FONT, _SYMBOL = 0x4A4F, 0x6A09
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, None, 3)
_MAY_HAVE_FIELD = re.compile(rb"\x13[\0 ]{0,8}(?:E\0?Q|S\0?Y\0?M\0?B)", re.I)
_FIELD = re.compile("\x13([^\x13\x14\x15\r]*)(?:\x14[^\x13\x15\r]*)?\x15")
# No page shows a soft hyphen, so it fills what is left of a field.
_FILLER = "\xad"
_UNKNOWN = "\ufffd"


@dataclass(frozen=True, slots=True)
class _Piece:
    """A stretch of the stream that holds text."""

    start: int
    end: int
    width: int


def rewritten(storage: Storage, word: WordFile) -> tuple[bytes, dict[str, str]] | None:
    """The file for the parsers, and the letter that stands in for each sign. None if it needs neither.

    Nothing in the file may move, so in text of one byte a character, unused letters stand in for symbols.
    """
    # Whether such a file can be read at all is for the parsers to say.
    with suppress(struct.error, IndexError):
        fonts = dict(enumerate(_font_names(word.table(_FONTS))))
        runs = list(_symbol_runs(word, fonts))
        if runs or _MAY_HAVE_FIELD.search(word.stream):
            text = _Text(word.stream, list(_pieces(word.table(_PIECES))))
            for run in runs:
                text.draw_run(*run)
            text.draw_fields()
            tree = {name: part for name, part in storage.tree().items() if name.lower() != "worddocument"}
            return write_compound(tree | {"WordDocument": bytes(text.stream)}), text.stand_ins
    return None


class _Text:
    def __init__(self, stream: bytes, pieces: list[_Piece]) -> None:
        self.stream = bytearray(stream)
        self._pieces = pieces
        used = "".join(map(self._read, pieces))
        self._unused = [
            letter for letter in map(chr, range(0xC0, 0x100)) if letter.isalpha() and letter not in used
        ]
        self.stand_ins = {_UNKNOWN: self._unused.pop()} if self._unused else {}

    def draw_run(self, start: int, end: int, font: str, code: int | None) -> None:
        """`code` is that of an inserted symbol, for which the text has only a bracket."""
        for piece in self._pieces:
            part = _Piece(max(start, piece.start), min(end, piece.end), piece.width)
            if part.start < part.end:
                text = self._read(part)
                self._write(
                    part, as_drawn(text, font) if code is None else text.replace("(", sign_at(code, font))
                )

    def draw_fields(self) -> None:
        for piece in self._pieces:
            for field in _FIELD.finditer(self._read(piece)):
                if shown := drawn_by(field[1].translate({ord(b): a for a, b in self.stand_ins.items()})):
                    start, end = (piece.start + piece.width * place for place in field.span())
                    self._write(
                        _Piece(start, end, piece.width), shown.ljust(len(field[0]), _FILLER)[: len(field[0])]
                    )

    def _read(self, piece: _Piece) -> str:
        """One character for each unit, even for half a surrogate pair."""
        data = self.stream[piece.start : piece.end]
        if piece.width == 1:
            return data.decode("latin-1")
        return "".join(map(chr, struct.unpack_from(f"<{len(data) // 2}H", data)))

    def _write(self, piece: _Piece, text: str) -> None:
        if piece.width == 1:
            data = "".join(sign if sign <= "\xff" else self._stand_in(sign) for sign in text).encode(
                "latin-1"
            )
        else:
            narrow = "".join(sign if sign <= "\uffff" else self._stand_in(sign) for sign in text)
            data = narrow.encode("utf-16-le", "surrogatepass")
        self.stream[piece.start : piece.start + len(data)] = data

    def _stand_in(self, sign: str) -> str:
        if sign not in self.stand_ins and self._unused:
            self.stand_ins[sign] = self._unused.pop()
        return self.stand_ins.get(sign) or self.stand_ins.get(_UNKNOWN, "?")


def _font_names(table: bytes) -> Iterator[str]:
    place = 4
    while place < len(table):
        end = place + 1 + table[place]
        yield table[place + _FONT_NAME_START : end].decode("utf-16-le", "replace").partition("\0")[0]
        place = end


def _pieces(table: bytes) -> Iterator[_Piece]:
    # Lists of properties come first.
    while table[0] == 1:
        table = table[3 + int.from_bytes(table[1:3], "little") :]
    count = (int.from_bytes(table[1:5], "little") - 4) // 12
    for index, (first, last) in enumerate(pairwise(struct.unpack_from(f"<{count + 1}I", table, 5))):
        (place,) = struct.unpack_from("<I", table, 5 + 4 * (count + 1) + 8 * index + 2)
        start, width = ((place - _ONE_BYTE_TEXT) // 2, 1) if place & _ONE_BYTE_TEXT else (place, 2)
        yield _Piece(start, start + width * (last - first), width)


def _symbol_runs(word: WordFile, fonts: dict[int, str]) -> Iterator[tuple[int, int, str, int | None]]:
    """The start, end and font of each, and the code if it is an inserted symbol."""
    signs = [struct.pack("<HH", _FONT, number) for number, font in fonts.items() if is_symbol_font(font)]
    signs.append(struct.pack("<H", _SYMBOL))
    for page in word.pages(_RUN_PAGES):
        if not any(sign in page for sign in signs):
            continue
        count = page[-1]
        for index, (start, end) in enumerate(pairwise(struct.unpack_from(f"<{count + 1}I", page))):
            place = 2 * page[4 * (count + 1) + index]
            properties = dict(_properties(page[place + 1 : place + 1 + page[place]])) if place else {}
            if _SYMBOL in properties:
                code, font = divmod(properties[_SYMBOL], 1 << 16)
                yield start, end, fonts.get(font, ""), code
            elif is_symbol_font(name := fonts.get(properties.get(_FONT, -1), "")):
                yield start, end, name, None


def _properties(data: bytes) -> Iterator[tuple[int, int]]:
    while len(data) > 2:
        kind = int.from_bytes(data[:2], "little")
        end = 2 + (_OPERAND_SIZES[kind >> 13] or 1 + data[2])
        yield kind, int.from_bytes(data[2:end], "little")
        data = data[end:]
