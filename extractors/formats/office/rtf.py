"""Rich Text Format."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from extractors.formats.containers.unpacking import Unpacker
from extractors.formats.contents import Facts, make_content
from extractors.formats.office.embedded import unpack_old_object
from extractors.formats.office.numbered import NumberedReading
from extractors.model import Content
from extractors.options import ReadOptions
from extractors.text.blocks import flatten, make_page

_BRACE = re.compile(rb"\\.|[{}]", re.S)
_CODE_PAGE = re.compile(rb"\\(?:ansicpg\d+|mac\b)")
_TIME = re.compile(rb"\\yr(\d{4})\s*\\mo(\d\d?)\s*\\dy(\d\d?)\s*(?:\\hr(\d\d?))?\s*(?:\\min(\d\d?))?")
_NOT_DIGITS = re.compile(rb"\\[a-z]+-?\d*|[^0-9a-fA-F]")
_FACTS = {"title": b"title", "author": b"author", "subject": b"subject", "keywords": b"keywords"}


def read(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    data = file.read_bytes()
    data = data[max(data.find(b"{\\rtf"), 0) :]
    body = NumberedReading(data)
    # anydoc passes over headers, footers and properties, so each is handed to it as a document of its own.
    opening = b"{\\rtf1\\ansi" + b"".join(_CODE_PAGE.findall(data, 0, 200))
    fonts = b"{\\fonttbl" + next(_groups(data, b"fonttbl"), b"") + b"}"
    headers, footers = (_texts(opening + fonts, data, word) for word in (b"header[lrf]?", b"footer[lrf]?"))
    page = make_page([*headers, *body.blocks, *footers], options.layout)
    unpacker = Unpacker(scratch, options.limits)
    for number, group in enumerate(_groups(data, rb"\*\s*\\objdata"), 1):
        unpack_old_object(f"object-{number}", _binary(group), unpacker)
    if not page.text and not unpacker.members:
        body.unpack_pictures(unpacker)
    facts = _describe(opening, next(_groups(data, b"info"), b""))
    return make_content([page], options, facts, body.links, unpacker.members)


def _binary(group: bytes) -> bytes:
    digits = _NOT_DIGITS.sub(b"", group)
    return bytes.fromhex(digits[: len(digits) // 2 * 2].decode())


def _describe(opening: bytes, info: bytes) -> Facts:
    # A property that the code page cannot hold comes twice: with question marks, and then in Unicode.
    facts = {key: " ".join(_texts(opening, info, word)[-1:]) for key, word in _FACTS.items()}
    for key, word in (("created", b"creatim"), ("modified", b"revtim")):
        if time := _TIME.search(next(_groups(info, word), b"")):
            year, month, day, hour, minute = (int(part or 0) for part in time.groups())
            with suppress(ValueError):
                facts[key] = datetime(year, month, day, hour, minute).isoformat()
    return facts


def _texts(opening: bytes, data: bytes, word: bytes) -> list[str]:
    readings = (
        NumberedReading(opening + b"{" + group + b"}}") for group in dict.fromkeys(_groups(data, word))
    )
    return list(dict.fromkeys(flatten([block]) for reading in readings for block in reading.blocks))


def _groups(data: bytes, word: bytes) -> Iterator[bytes]:
    """What is inside each group that opens with this control word."""
    opening = re.compile(rb"\{\\%b(?![a-z]) ?" % word)
    place = 0
    while start := opening.search(data, place):
        depth = 1
        for brace in _BRACE.finditer(data, start.end()):
            depth += {b"{": 1, b"}": -1}.get(brace[0], 0)
            if not depth:
                yield data[start.end() : brace.start()]
                place = brace.end()
                break
        else:
            return
