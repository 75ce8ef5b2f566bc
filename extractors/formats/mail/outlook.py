"""Outlook's msg files (MS-OXMSG), which are rebuilt as ordinary messages and read as such."""

import struct
from datetime import datetime
from email.header import Header
from email.message import Message
from email.mime.application import MIMEApplication
from email.mime.message import MIMEMessage
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.utils import format_datetime
from pathlib import Path

from extractors.formats.mail.mime import read_message
from extractors.formats.office.compound_writer import write_compound
from extractors.formats.office.ole import Storage, open_compound
from extractors.formats.office.properties import charset_of, windows_time
from extractors.formats.office.rtf.reader import body_of
from extractors.model import Content
from extractors.options import ReadOptions
from extractors.text.blocks import Block, make_page
from extractors.text.charsets import decode
from extractors.text.markup import decode_markup

_PROPERTIES = "__properties_version1.0"
_SUBJECT, _SENDER, _SENT_FOR, _MESSAGE_ID = 0x0037, 0x0C1A, 0x0042, 0x1035
_SENDER_ADDRESSES = (0x5D01, 0x0C1F, 0x0065)
_TIMES = (0x0039, 0x0E06, 0x3007)
_BODY, _RTF_BODY, _HTML_BODY = 0x1000, 0x1009, 0x1013
_MESSAGE_CODE_PAGE, _INTERNET_CODE_PAGE = 0x3FFD, 0x3FDE
_RECIPIENT_KIND, _DISPLAY_NAME, _ADDRESSES = 0x0C15, 0x3001, (0x39FE, 0x3003)
_ATTACHED_DATA, _FILE_NAMES = 0x3701, (0x3707, 0x3704, _DISPLAY_NAME)
# How many bytes precede the numeric properties of a file's message, an attached message, and anything else.
_TOP_HEADER, _NESTED_HEADER, _PLAIN_HEADER = 32, 24, 8
# Compressed RTF starts with this in its window (MS-OXRTFCP).
_RTF_DICTIONARY = (
    rb"{\rtf1\ansi\mac\deff0\deftab720{\fonttbl;}{\f0\fnil \froman \fswiss \fmodern \fscript \fdecor MS Sans "
    rb"SerifSymbolArialTimes New RomanCourier{\colortbl\red0\green0\blue0"
    b"\r\n"
    rb"\par \pard\plain\f0\fs20\b\i\u\tab\tx"
)
_WINDOW = 4096


def read(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    item = _Item(open_compound(file.read_bytes()), _TOP_HEADER, None)
    return read_message(_message(item), options, scratch)


class _Item:
    """The properties of a message, a recipient or an attachment."""

    def __init__(self, storage: Storage, header: int, charset: str | None) -> None:
        self.storage = storage
        table = storage.read(_PROPERTIES)[header:]
        self._numbers = {
            key: value if kind == 0x40 else value & 0xFFFFFFFF
            for kind, key, value in struct.iter_unpack("<HH4xQ", table[: len(table) // 16 * 16])
        }
        code_page = self.number(_MESSAGE_CODE_PAGE, _INTERNET_CODE_PAGE)
        self.charset = charset_of(code_page) if code_page else charset

    def number(self, *keys: int) -> int:
        return next(filter(None, map(self._numbers.get, keys)), 0)

    def data(self, key: int, kind: str = "0102") -> bytes:
        return self.storage.read(f"__substg1.0_{key:04x}{kind}")

    def text(self, *keys: int) -> str:
        for key in keys:
            wide = self.data(key, "001f").decode("utf-16-le", "replace")
            if text := wide.rstrip("\0") or decode(self.data(key, "001e").rstrip(b"\0"), self.charset):
                return text
        return ""

    def parts(self, prefix: str, header: int = _PLAIN_HEADER) -> list["_Item"]:
        return [_Item(folder, header, self.charset) for folder in self.storage.folders(prefix)]


def _message(item: _Item) -> Message:
    message = MIMEMultipart()
    for name, value in _headers(item).items():
        if value := " ".join(value.split()):
            message[name] = value if value.isascii() else Header(value, "utf-8").encode()
    message.attach(_body(item))
    for attachment in item.parts("__attach"):
        name = " ".join(attachment.text(*_FILE_NAMES).split())
        nested = attachment.parts("__substg1.0_3701", _NESTED_HEADER)
        if data := attachment.data(_ATTACHED_DATA):
            part: Message = MIMEApplication(data)
        elif nested and _PROPERTIES in nested[0].storage:
            part, name = MIMEMessage(_message(nested[0])), f"{name.removesuffix('.msg') or 'message'}.eml"
        elif nested:
            part = MIMEApplication(write_compound(nested[0].storage.tree()))
        else:
            continue
        part.add_header("Content-Disposition", "attachment", filename=name)
        message.attach(part)
    return message


def _headers(item: _Item) -> dict[str, str]:
    recipients = item.parts("__recip")

    def addressed(kind: int) -> str:
        chosen = (each for each in recipients if each.number(_RECIPIENT_KIND) & 3 == kind)
        return ", ".join(_mailbox(each.text(_DISPLAY_NAME), each.text(*_ADDRESSES)) for each in chosen)

    sent = item.number(*_TIMES) and windows_time(item.number(*_TIMES))
    return {
        "From": _mailbox(item.text(_SENDER, _SENT_FOR), item.text(*_SENDER_ADDRESSES)),
        "To": addressed(1),
        "Cc": addressed(2),
        "Date": format_datetime(datetime.fromisoformat(sent)) if sent else "",
        "Subject": item.text(_SUBJECT),
        "Message-ID": item.text(_MESSAGE_ID),
    }


def _mailbox(name: str, address: str) -> str:
    """Exchange's internal addresses mean nothing to a reader."""
    return f"{name} <{address}>" if "@" in address and name not in ("", address) else name or address


def _body(item: _Item) -> Message:
    charset = charset_of(item.number(_INTERNET_CODE_PAGE))
    if html := item.text(_HTML_BODY) or decode_markup(item.data(_HTML_BODY), charset):
        return MIMEText(html, "html", "utf-8")
    text = item.text(_BODY)
    if not text and (rtf := item.data(_RTF_BODY)):
        text = make_page(rtf_blocks(rtf), layout=False).text
    return MIMEText(text, "plain", "utf-8")


def rtf_blocks(packed: bytes) -> list[Block]:
    return body_of(expand_rtf(packed))


def expand_rtf(packed: bytes) -> bytes:
    if packed[8:12] != b"LZFu":
        return packed[16:]
    output = bytearray(_RTF_DICTIONARY)
    source = iter(packed[16:])
    for flags in source:
        for bit, first in zip(range(8), source, strict=False):
            if not flags >> bit & 1:
                output.append(first)
                continue
            offset, length = divmod(first << 8 | next(source, 0), 16)
            distance = (len(output) - offset) % _WINDOW
            if not 0 < distance <= len(output):
                return bytes(output[len(_RTF_DICTIONARY) :])
            for _ in range(length + 2):
                output.append(output[-distance])
    return bytes(output[len(_RTF_DICTIONARY) :])
