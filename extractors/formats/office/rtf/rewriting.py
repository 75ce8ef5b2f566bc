"""Rewrites what anydoc would misread in RTF: symbols, fields, raised and deleted text, a late \\*."""

import re
from dataclasses import replace

from extractors.formats.office.fields import drawn_by
from extractors.formats.office.numbered import NumberedReading
from extractors.formats.office.rtf.groups import find_groups, first_content
from extractors.text.blocks import flatten
from extractors.text.looks import LOWERED, PLAIN, RAISED, Look, Shift
from extractors.text.symbol_fonts import as_drawn, is_symbol_font

_FONT = re.compile(rb"\\f(\d+)((?:[^;{}]|\{[^{}]*\})*);")
_NOT_THE_NAME = re.compile(rb"\{[^{}]*\}|\\[a-z]+-?\d* ?")
# Only at the start of a group does the star mean that the group may be passed over. Word also puts
# one before a numbered word of formatting, such as a style.
_STAR = re.compile(rb"\\\\|\\\*(?=\s*\\[a-z]+\d)")
_DRAWING_FIELD = re.compile(rb"(?:EQ|eq|SYMBOL|symbol)[ }]")
_LOOK = re.compile(rb"\\(?:(?:super|sub|deleted)(?![a-z])|(?:up|dn)[1-9])")
_FALLBACK_LENGTH = re.compile(rb"\\uc(\d)")
_SHIFTS: dict[bytes, Shift | None] = {
    b"super": "raised",
    b"up": "raised",
    b"sub": "lowered",
    b"dn": "lowered",
    b"nosupersub": None,
}
_TOKEN = re.compile(
    rb"\\(?P<word>[a-z]+)(?P<number>-?\d{1,10})? ?|\\'(?P<hex>[0-9a-fA-F]{2})|\\(?P<escaped>[\\{}])|\\.|[{}]"
    rb"|(?P<text>[^\\{}\r\n]+)|[\r\n]+",
    re.S,
)
# What these groups hold is not the document's text.
_NO_TEXT = {b"fonttbl", b"stylesheet", b"colortbl", b"info", b"pict", b"objdata", b"fldinst", b"listtable"}
_NO_TEXT |= {b"listoverridetable", b"sp", b"bkmkstart", b"bkmkend", b"datafield", b"pn"}


def rewritten(data: bytes, opening: bytes) -> bytes:
    """`opening` is the file's `opening_of`."""
    data = _STAR.sub(_unless_late, data)
    if b"fldinst" in data and _DRAWING_FIELD.search(data):
        data = _with_fields_drawn(data, opening)
    names = ((int(font[1]), _NOT_THE_NAME.sub(b"", font[2])) for font in _FONT.finditer(opening))
    fonts = {number: name for number, raw in names if is_symbol_font(name := raw.decode("latin-1"))}
    start = _end_of_tables(data)
    uses = (rb"\\f%d(?!\d)" % number for number in fonts)
    if any(re.compile(sign).search(data, start) for sign in (_LOOK.pattern, *uses)):
        stated = _FALLBACK_LENGTH.search(data, 0, min(start, 200))
        return data[:start] + _Rewriter(fonts, int(stated[1]) if stated else 1).rewrite(data[start:])
    return data


def _unless_late(star: re.Match[bytes]) -> bytes:
    opens_group = star.string[max(star.start() - 8, 0) : star.start()].rstrip().endswith(b"{")
    return b"" if star[0] == b"\\*" and not opens_group else star[0]


def _end_of_tables(data: bytes) -> int:
    """Word's tables of fonts and styles are most of a short file, and nearly always name Symbol."""
    properties = data.find(b"{\\info")
    if properties > 0 and not re.search(rb"\\par(?![a-z])", data[:properties]):
        return properties
    return next((group.end for group in find_groups(data, b"fonttbl")), 0)


def _with_fields_drawn(data: bytes, opening: bytes) -> bytes:
    parts, place = [], 0
    for field in find_groups(data, b"field"):
        instruction = first_content(field.content, rb"\*\s*\\fldinst")
        if _DRAWING_FIELD.search(instruction):
            text = flatten(NumberedReading(b"%b{%b}}" % (opening, instruction)).blocks)
            if shown := drawn_by(text):
                # In no font, or it would be translated again.
                parts += [data[place : field.start], b"{\\f-1%b}" % _spelt(shown)]
                place = field.end
    return b"".join([*parts, data[place:]])


class _Rewriter:
    def __init__(self, symbol_fonts: dict[int, str], fallback_length: int) -> None:
        self._fonts = symbol_fonts
        # What held outside each open group.
        self._groups: list[tuple[Look | None, int, bool]] = []
        # None in a group that holds no text.
        self._look: Look | None = PLAIN
        # How many characters follow a \u, for readers that know no Unicode.
        self._fallback_length = fallback_length
        self._is_deleted = False
        # How many characters of such a fallback are still to come.
        self._fallback = 0
        self._drops_fallback = False

    def rewrite(self, data: bytes) -> bytes:
        parts, place = [], 0
        while token := _TOKEN.match(data, place):
            place = token.end()
            if token["word"] == b"bin":
                place += max(int(token["number"] or 0), 0)
                parts.append(data[token.start() : place])
            else:
                parts.append(self._rewrite(token))
        return b"".join(parts)

    def _rewrite(self, token: re.Match[bytes]) -> bytes:
        if token["word"]:
            return self._control(token["word"], int(token["number"] or 1), token[0])
        if token[0] == b"{":
            self._groups.append((self._look, self._fallback_length, self._is_deleted))
            self._fallback = 0
        elif token[0] == b"}" and self._groups:
            self._look, self._fallback_length, self._is_deleted = self._groups.pop()
            self._fallback = 0
        elif text := token["text"] or token["escaped"]:
            return self._text(text, token[0])
        elif token["hex"]:
            return self._text(bytes.fromhex(token["hex"].decode()), token[0])
        return token[0]

    def _control(self, word: bytes, number: int, source: bytes) -> bytes:
        if word == b"uc":
            self._fallback_length = number
        elif self._look is None or word in _NO_TEXT:
            self._look = None
        elif word == b"f":
            self._look = replace(self._look, font=self._fonts.get(number, ""))
        elif word in _SHIFTS:
            self._look = replace(self._look, shift=_SHIFTS[word] if number else None)
        elif word == b"deleted":
            self._is_deleted = number != 0
        elif word == b"plain":
            self._look, self._is_deleted = PLAIN, False
        elif word == b"u" and self._is_deleted:
            return b""
        elif word == b"u":
            self._fallback, self._drops_fallback = self._fallback_length, self._look != PLAIN
            if self._drops_fallback:
                return self._marked(_spelt(as_drawn(chr(number % 0x10000), self._look.font)))
        return source

    def _text(self, text: bytes, source: bytes) -> bytes:
        if self._is_deleted and self._look is not None:
            return b""
        skipped = min(self._fallback, len(text))
        self._fallback -= skipped
        if skipped and self._drops_fallback:
            text, source = text[skipped:], b"" if skipped == len(text) else source[skipped:]
        if not text or self._look is None or self._look == PLAIN:
            return source
        if self._look.font:
            return self._marked(_spelt(as_drawn(text.decode("latin-1"), self._look.font)))
        # Marks would part the bytes of one character, and only digits and signs need them.
        return self._marked(source) if source == text and text.isascii() and text.strip() else source

    def _marked(self, source: bytes) -> bytes:
        if self._look is None or self._look.shift is None:
            return source
        marks = RAISED if self._look.shift == "raised" else LOWERED
        return _spelt(marks[0]) + source + _spelt(marks[1])


def _spelt(text: str) -> bytes:
    """As RTF that means the same in every font and code page."""
    units = memoryview(text.encode("utf-16", "surrogatepass")[2:]).cast("h")
    return b"{\\uc0%b}" % b"".join(b"\\u%d " % unit for unit in units)
