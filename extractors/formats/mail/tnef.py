"""Outlook's winmail.dat (MS-OXTNEF): a message's formatted text and its attachments."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from extractors.errors import ExtractionError
from extractors.formats.containers.unpacking import Unpacker
from extractors.formats.contents import make_content
from extractors.formats.mail.outlook import rtf_blocks
from extractors.formats.office.properties import charset_of
from extractors.model import Content
from extractors.options import ReadOptions
from extractors.text.blocks import Block, make_page
from extractors.text.charsets import decode
from extractors.text.markup import decode_markup, parse_html
from extractors.text.web.visible import visible_blocks

# Attributes of the file.
_NEW_ATTACHMENT, _CODE_PAGE, _PROPERTY_LISTS = 0x9002, 0x9007, (0x9003, 0x9005)
# Each value is a MAPI property, or else an attribute.
_SUBJECT, _TEXT, _RTF, _HTML = (0x0037, 0x8004), (0x1000, 0x800C), 0x1009, 0x1013
_NAME, _DATA = (0x3707, 0x3704, 0x8010, 0x3001), (0x3701, 0x800F)
# Kinds of property.
_OBJECT, _WIDE_STRING, _MANY = 0x000D, 0x001F, 0x1000
_SIZED = (_OBJECT, 0x001E, _WIDE_STRING, 0x0102)
_SIZES = {0x0005: 8, 0x0006: 8, 0x0007: 8, 0x0014: 8, 0x0040: 8, 0x0048: 16}
_FIRST_NAMED, _GUID_SIZE = 0x8000, 16


@dataclass
class _Item:
    """The message, or an attachment."""

    values: dict[int, bytes | str] = field(default_factory=dict)

    def data(self, *keys: int) -> bytes:
        value = next(filter(None, map(self.values.get, keys)), b"")
        return value.encode() if isinstance(value, str) else value

    def text(self, keys: tuple[int, ...], charset: str | None) -> str:
        value = next(filter(None, map(self.values.get, keys)), "")
        return value.rstrip("\0") if isinstance(value, str) else decode(value.rstrip(b"\0"), charset)


class _Stream(io.BytesIO):
    def take(self, size: int) -> bytes:
        data = self.read(size)
        if len(data) < size:
            raise ExtractionError("The file is damaged or cut off.")
        return data

    def number(self, size: int = 4) -> int:
        return int.from_bytes(self.take(size), "little")

    def padded(self, size: int) -> bytes:
        data = self.take(size)
        self.read(-size % 4)
        return data


def read(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    message, *attachments = _items(file.read_bytes())
    code_page = int.from_bytes(message.data(_CODE_PAGE)[:4], "little")
    charset = charset_of(code_page) if code_page else None
    unpacker = Unpacker(scratch, options.limits)
    for number, attachment in enumerate(attachments, 1):
        unpacker.add_bytes(attachment.text(_NAME, charset) or f"attachment-{number}", attachment.data(*_DATA))
    page = make_page(_body(message, charset), options.layout)
    facts = {"title": message.text(_SUBJECT, charset)}
    return make_content([page] if page.text else [], options, facts, members=unpacker.members)


def _body(message: _Item, charset: str | None) -> list[Block]:
    if html := message.data(_HTML):
        return visible_blocks(parse_html(decode_markup(html, charset)))
    if rtf := message.data(_RTF):
        return rtf_blocks(rtf)
    return [message.text(_TEXT, charset)]


def _items(data: bytes) -> list[_Item]:
    stream, items = _Stream(data), [_Item()]
    stream.take(6)
    # Mail gateways may add a line end.
    while len(data) - stream.tell() > len(b"\r\n"):
        level, key, _ = stream.number(1), stream.number(2), stream.number(2)
        value = stream.take(stream.number())
        stream.take(2)
        if key == _NEW_ATTACHMENT:
            items.append(_Item())
        item = items[0] if level == 1 else items[-1]
        item.values.update(_properties(_Stream(value)) if key in _PROPERTY_LISTS else [(key, value)])
    return items


def _properties(stream: _Stream) -> Iterator[tuple[int, bytes | str]]:
    for _ in range(stream.number()):
        kind, key = stream.number(2), stream.number(2)
        if key >= _FIRST_NAMED:
            stream.take(_GUID_SIZE)
            is_named_by_text = stream.number()
            stream.padded(stream.number() if is_named_by_text else 4)
        single = kind & ~_MANY
        count = stream.number() if kind & _MANY or single in _SIZED else 1
        for _ in range(count):
            value = stream.padded(stream.number() if single in _SIZED else _SIZES.get(single, 4))
            if key < _FIRST_NAMED and single == _WIDE_STRING:
                yield key, value.decode("utf-16-le", "replace")
            elif key < _FIRST_NAMED:
                # An object begins with the id of its interface.
                yield key, value[_GUID_SIZE:] if single == _OBJECT else value
