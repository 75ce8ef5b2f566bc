"""CSV and TSV, as one table."""

import csv
import io
import sys
from pathlib import Path

from extractors.formats.contents import make_content
from extractors.formats.textual.text import read_text
from extractors.model import Content, Page
from extractors.options import ReadOptions
from extractors.text.blocks import Table, make_page
from extractors.types.sniffing import find_separator

_SAMPLE = 16_384


def read(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    text = read_text(file, options)
    csv.field_size_limit(sys.maxsize)
    separator = find_separator(text[:_SAMPLE], whole=len(text) <= _SAMPLE)
    # Excel's hint is no row.
    text = text.removeprefix(f"sep={separator}\n")
    page = make_page([Table(_rows(text, separator))], options.layout) if separator else Page(1, text)
    return make_content([page], options)


def _rows(text: str, separator: str) -> list[list[str]]:
    try:
        return list(csv.reader(io.StringIO(text), delimiter=separator, strict=True))
    except csv.Error:
        # A stray quote would swallow the rest of the file, so each line is taken alone.
        return [next(csv.reader([line], delimiter=separator), []) for line in text.split("\n")]
