"""Email: a message (eml), whose attachments are members, or a mailbox (mbox), whose messages are."""

import email
import re
from collections.abc import Iterator
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import collapse_rfc2231_value
from pathlib import Path

from extractors.formats.containers.unpacking import Unpacker
from extractors.formats.contents import make_content
from extractors.formats.html import links_in
from extractors.model import Content
from extractors.options import ReadOptions
from extractors.text.blocks import Block, make_page
from extractors.text.charsets import decode
from extractors.text.markup import decode_markup, parse_html
from extractors.text.web.visible import visible_blocks
from extractors.types import mimes
from extractors.types.registry import extension_for
from extractors.types.sniffing import MAILBOX_SEPARATOR

_SHOWN = ("From", "To", "Cc", "Date", "Subject")
_QUOTED_FROM = re.compile(rb"^>(>*From )")
_ENCODED_WORDS = re.compile(r"=\?[^?\s]+\?[bBqQ]\?[^?]*\?=(?:\s*=\?[^?\s]+\?[bBqQ]\?[^?]*\?=)*")


def read(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    if mime == mimes.EML:
        data = file.read_bytes().removeprefix(b"\xef\xbb\xbf").lstrip()
        return read_message(email.message_from_bytes(data, _Part), options, scratch)
    unpacker = Unpacker(scratch, options.limits)
    for number, message in enumerate(_split_mailbox(file), 1):
        unpacker.add_bytes(f"message-{number}.eml", message)
    return make_content([], options, members=unpacker.members)


def read_message(message: Message, options: ReadOptions, scratch: Path) -> Content:
    headers = {name: _header(message, name) for name in _SHOWN}
    body = _Body(Unpacker(scratch, options.limits))
    body.add(message)
    heading = "\n".join(f"{name}: {value}" for name, value in headers.items() if value)
    facts = {
        "title": headers["Subject"],
        "author": headers["From"],
        "created": headers["Date"],
        "to": headers["To"],
        "cc": headers["Cc"],
        "message_id": _header(message, "Message-ID"),
    }
    page = make_page([heading, *body.blocks], options.layout)
    return make_content([page], options, facts, body.links, body.unpacker.members)


class _Part(Message):
    def get_content_maintype(self) -> str:
        """The parser would take a forwarded message for plain, though some programs encode it."""
        maintype = super().get_content_maintype()
        encoding = str(self.get("Content-Transfer-Encoding", "")).strip().lower()
        is_encoded_message = maintype == "message" and encoding in ("base64", "quoted-printable")
        return "application" if is_encoded_message else maintype


class _Body:
    def __init__(self, unpacker: Unpacker) -> None:
        self.unpacker = unpacker
        self.blocks: list[Block] = []
        self.links: list[str] = []

    def add(self, part: Message, shown: bool = True) -> None:
        kind = part.get_content_type()
        children = (
            [child for child in part.get_payload() if isinstance(child, Message)]
            if part.is_multipart()
            else []
        )
        if kind == "multipart/alternative":
            # They all say the same, and the last is the richest. The others may still hold attachments.
            best = next((child for child in reversed(children) if _has_text(child)), None)
            for child in children:
                self.add(child, shown and child is best)
        elif kind in (mimes.EML, "message/global") and children:
            self._attach(part, children[0].as_bytes(policy=part.policy.clone(max_line_length=None)))
        elif kind == "message/delivery-status":
            self.blocks += [
                "\n".join(f"{name}: {value}" for name, value in child.items()) for child in children
            ]
        elif children:
            for child in children:
                self.add(child, shown)
        elif not _is_body(part):
            self._attach(part, _payload(part))
        elif shown:
            self._show(part)

    def _show(self, part: Message) -> None:
        if part.get_content_type() == mimes.HTML:
            root = parse_html(decode_markup(_payload(part), part.get_content_charset()))
            self.blocks += visible_blocks(root)
            self.links += links_in(root)
        else:
            self.blocks.append(decode(_payload(part), part.get_content_charset()).replace("\r\n", "\n"))

    def _attach(self, part: Message, data: bytes) -> None:
        unnamed = f"attachment-{len(self.unpacker.members) + 1}{extension_for(part.get_content_type())}"
        self.unpacker.add_bytes(_file_name(part) or unnamed, data)


def _is_body(part: Message) -> bool:
    # A multipart that has no parts lost its boundary, and is best shown as it is.
    readable = (
        part.get_content_type() in (mimes.TEXT, mimes.HTML) or part.get_content_maintype() == "multipart"
    )
    return readable and part.get_content_disposition() != "attachment" and not part.get_filename()


def _has_text(part: Message) -> bool:
    return any(_is_body(leaf) and _payload(leaf).strip() for leaf in part.walk() if not leaf.is_multipart())


def _payload(part: Message) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _file_name(part: Message) -> str:
    # The standard library would replace raw UTF-8 in a parameter, so it is given the decoded headers.
    plain = Message()
    for name in ("Content-Disposition", "Content-Type"):
        plain[name] = _raw_header(part, name)
    found = plain.get_param("filename", header="Content-Disposition") or plain.get_param("name") or ""
    return _decode_words(collapse_rfc2231_value(found))


def _header(message: Message, name: str) -> str:
    return _decode_words(_raw_header(message, name))


def _raw_header(message: Message, name: str) -> str:
    value = ", ".join(str(value) for key, value in message.raw_items() if key.lower() == name.lower())
    return " ".join(decode(value.encode("utf-8", "surrogateescape"), message.get_content_charset()).split())


def _decode_words(value: str) -> str:
    def decoded(words: re.Match[str]) -> str:
        try:
            parts = decode_header(words[0])
        except HeaderParseError:
            return words[0]
        return "".join(part if isinstance(part, str) else decode(part, charset) for part, charset in parts)

    return _ENCODED_WORDS.sub(decoded, value)


def _split_mailbox(file: Path) -> Iterator[bytes]:
    lines: list[bytes] = []
    with file.open("rb") as mailbox:
        for line in mailbox:
            if MAILBOX_SEPARATOR.match(line):
                if message := b"".join(lines).strip():
                    yield message + b"\n"
                lines = []
            else:
                lines.append(_QUOTED_FROM.sub(rb"\1", line) if line.startswith(b">") else line)
    if message := b"".join(lines).strip():
        yield message + b"\n"
