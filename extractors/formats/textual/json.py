"""JSON and JSON Lines, as one `key: value` line for each value."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from extractors.formats.contents import make_content
from extractors.formats.textual.text import read_text
from extractors.model import Content, Page
from extractors.options import ReadOptions


def read(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    source = read_text(file, options)
    try:
        text = "\n\n".join("\n".join(_lines(value, "")) for value in _values(source))
    except (ValueError, RecursionError):
        text = ""
    # What is not JSON after all is still text.
    text = text.strip() or source
    return make_content([Page(1, text)], options)


def _values(source: str) -> list[Any]:
    # Numbers stay as they were written, and a repeated key loses nothing.
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, object_pairs_hook=tuple, strict=False)
    try:
        return [decoder.decode(source)]
    except ValueError:
        return [decoder.decode(line) for line in source.split("\n") if line.strip()]


def _lines(value: Any, prefix: str) -> Iterator[str]:
    if isinstance(value, tuple):
        for key, each in value:
            yield from _lines(each, f"{key}: ")
    elif isinstance(value, list):
        for each in value:
            yield from _lines(each, prefix)
    elif value is not None:
        yield prefix + (value if isinstance(value, str) else json.dumps(value))
