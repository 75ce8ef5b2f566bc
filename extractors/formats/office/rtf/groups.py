"""Finds the groups of an RTF file by the control word that opens them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_BRACE = re.compile(rb"\\.|[{}]", re.S)
_CODE_PAGE = re.compile(rb"\\(?:ansicpg\d+|mac\b)")


class Group(NamedTuple):
    word: bytes
    content: bytes
    # With its braces.
    start: int
    end: int


def find_groups(data: bytes, word: bytes) -> Iterator[Group]:
    """`word` is a pattern."""
    opening = re.compile(rb"\{\\(%b)(?![a-z]) ?" % word)
    place = 0
    while start := opening.search(data, place):
        depth = 1
        for brace in _BRACE.finditer(data, start.end()):
            depth += {b"{": 1, b"}": -1}.get(brace[0], 0)
            if not depth:
                yield Group(start[1], data[start.end() : brace.start()], start.start(), brace.end())
                place = brace.end()
                break
        else:
            return


def first_content(data: bytes, word: bytes) -> bytes:
    return next((group.content for group in find_groups(data, word)), b"")


def opening_of(data: bytes) -> bytes:
    """The code page and fonts, after which any group of the file can be read as a document of its own."""
    code_page = b"".join(_CODE_PAGE.findall(data, 0, 200))
    return b"{\\rtf1\\ansi%b{\\fonttbl%b}" % (code_page, first_content(data, b"fonttbl"))
