"""An RTF file's text, properties and embedded files."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from extractors.formats.containers.unpacking import Unpacker
from extractors.formats.contents import Facts, make_content
from extractors.formats.office.embedded import unpack_old_object
from extractors.formats.office.numbered import NumberedReading
from extractors.formats.office.rtf.groups import find_groups, first_content, opening_of
from extractors.formats.office.rtf.rewriting import rewritten
from extractors.model import Content
from extractors.options import ReadOptions
from extractors.text.blocks import Block, flatten, make_page

_TIME = re.compile(rb"\\yr(\d{4})\s*\\mo(\d\d?)\s*\\dy(\d\d?)\s*(?:\\hr(\d\d?))?\s*(?:\\min(\d\d?))?")
_NOT_DIGITS = re.compile(rb"\\[a-z]+-?\d*|[^0-9a-fA-F]")
_FACTS = {"title": b"title", "author": b"author", "subject": b"subject", "keywords": b"keywords"}


def read(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    data = file.read_bytes()
    data = data[max(data.find(b"{\\rtf"), 0) :]
    opening = opening_of(data)
    data = rewritten(data, opening)
    body = NumberedReading(data)
    # anydoc passes over margins, comments and properties, so each is handed to it as a document of its own.
    headers, footers = (_texts(opening, data, word) for word in (b"header[lrf]?", b"footer[lrf]?"))
    page = make_page([*headers, *body.blocks, *_comments(opening, data), *footers], options.layout)
    unpacker = Unpacker(scratch, options.limits)
    for number, group in enumerate(find_groups(data, rb"\*\s*\\objdata"), 1):
        unpack_old_object(f"object-{number}", _binary(group.content), unpacker)
    if not page.text and not unpacker.members:
        body.unpack_pictures(unpacker)
    facts = _describe(opening, first_content(data, b"info"))
    return make_content([page], options, facts, body.links, unpacker.members)


def body_of(data: bytes) -> list[Block]:
    return NumberedReading(rewritten(data, opening_of(data))).blocks


def _comments(opening: bytes, data: bytes) -> Iterator[str]:
    for group in find_groups(data, rb"\*\s*\\(?:atnauthor|annotation)"):
        text = flatten(_reading(opening, group.content).blocks).strip()
        yield f"Comment by {text}:" if text and group.word.endswith(b"atnauthor") else text


def _binary(group: bytes) -> bytes:
    digits = _NOT_DIGITS.sub(b"", group)
    return bytes.fromhex(digits[: len(digits) // 2 * 2].decode())


def _describe(opening: bytes, info: bytes) -> Facts:
    # A property that the code page cannot hold comes twice: with question marks, and then in Unicode.
    facts = {key: " ".join(_texts(opening, info, word)[-1:]) for key, word in _FACTS.items()}
    for key, word in (("created", b"creatim"), ("modified", b"revtim")):
        if time := _TIME.search(first_content(info, word)):
            year, month, day, hour, minute = (int(part or 0) for part in time.groups())
            with suppress(ValueError):
                facts[key] = datetime(year, month, day, hour, minute).isoformat()
    return facts


def _texts(opening: bytes, data: bytes, word: bytes) -> list[str]:
    contents = dict.fromkeys(group.content for group in find_groups(data, word))
    readings = (_reading(opening, content) for content in contents)
    return list(dict.fromkeys(flatten([block]) for reading in readings for block in reading.blocks))


def _reading(opening: bytes, group: bytes) -> NumberedReading:
    return NumberedReading(opening + b"{" + group + b"}}")
