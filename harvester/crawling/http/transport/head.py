"""Rewrites the head of an answer so that a strict parser takes whatever curl and browsers take."""

import re
from dataclasses import dataclass

_STATUS = re.compile(rb"\s*HTTP/(\d(?:\.\d)?)[ \t]+(\d{3})(?!\d)", re.IGNORECASE)
_FOLD = re.compile(rb"\r?\n[ \t]+")
_FIELD = re.compile(rb"^([\w!#$%&'*+.^`|~-]+)[ \t]*:(.*)", re.MULTILINE)
_CONTROLS = bytes([*range(9), *range(10, 32), 127])
_LENGTH = re.compile(rb"\+?\d{1,18}")


@dataclass(frozen=True, slots=True)
class Head:
    status: int
    text: bytes
    # Of the body, if the head states it.
    length: int | None
    is_chunked: bool


def tidy_head(sent: bytes) -> Head | None:
    """None if it is not HTTP. A line that is no header is left out."""
    start = _STATUS.match(sent)
    if start is None:
        return None
    lines = [b"HTTP/%s %s " % (b"1.0" if start[1] == b"1.0" else b"1.1", start[2])]
    lengths: list[int] = []
    codings: list[bytes] = []
    for name, written in _FIELD.findall(_FOLD.sub(b" ", sent)):
        value, lowered = written.translate(None, _CONTROLS).strip(), name.lower()
        if lowered == b"content-length":
            lengths += [int(word) for word in _words(value) if _LENGTH.fullmatch(word)]
        elif lowered == b"transfer-encoding":
            codings += _words(value.lower())
        else:
            lines.append(b"%s: %s" % (name, value))
    is_chunked = b"chunked" in codings
    # Of lengths that differ, only the greatest cannot pass a part off as the whole.
    length = None if is_chunked else max(lengths, default=None)
    if is_chunked:
        lines.append(b"Transfer-Encoding: chunked")
    elif length is not None:
        lines.append(b"Content-Length: %d" % length)
    lines += [b"Content-Encoding: " + coding for coding in codings if coding in (b"gzip", b"deflate")]
    return Head(int(start[2]), b"\r\n".join([*lines, b"", b""]), length, is_chunked)


def _words(value: bytes) -> list[bytes]:
    return [word.strip() for word in value.split(b",")]
