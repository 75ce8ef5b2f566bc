"""Makes whatever a parser returns safe for UTF-8, JSON, XML, a database and a terminal."""

import math
import re
from collections.abc import Mapping
from typing import Any

_ASCII = bytes(range(128))
_PLAIN = bytes([*b"\t\n", *range(32, 127)])
_UNWANTED = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_LINE_END = re.compile("\r\n|[\r\x0b\x0c\x85]")
_SEPARATOR = re.compile("[\x1c-\x1f]")


def clean_text(text: str) -> str:
    """Valid UTF-8, with "\\n" for every line end, and no control character but that and the tab."""
    if _is_clean(text):
        return text
    # This joins surrogates that came as two halves, and marks those that are alone.
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return _UNWANTED.sub("", _SEPARATOR.sub(" ", _LINE_END.sub("\n", text)))


def clean_line(text: str) -> str:
    """Clean text on one line, for a title or a name."""
    return " ".join(clean_text(text).split())


def clean_value(value: Any) -> Any:
    """A JSON value in which every string is clean."""
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {clean_line(str(key)): clean_value(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [clean_value(each) for each in value]
    return clean_text(value.decode(errors="replace") if isinstance(value, bytes) else str(value))


def beyond_ascii(text: str) -> str:
    """Its other characters. To search these for a rare sign is several times as fast as to search it all."""
    if text.isascii():
        return ""
    return text.encode(errors="surrogatepass").translate(None, _ASCII).decode(errors="surrogatepass")


def _is_clean(text: str) -> bool:
    data = text.encode(errors="surrogatepass")
    # Only controls and characters beyond ASCII are left to search.
    return not _UNWANTED.search(data.translate(None, _PLAIN).decode(errors="surrogatepass"))
