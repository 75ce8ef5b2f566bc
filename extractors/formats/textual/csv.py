"""CSV and TSV, as one table."""

import csv
import re
import sys
from pathlib import Path

from extractors.formats.contents import make_content
from extractors.formats.textual.text import read_text
from extractors.model import Content, Page
from extractors.options import ReadOptions
from extractors.text.blocks import make_table_page
from extractors.types.sniffing import find_separator

_SAMPLE = 16_384
_LINE = re.compile(r".*\n|.+")


def read(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    text = read_text(file, options)
    csv.field_size_limit(sys.maxsize)
    separator = find_separator(text[:_SAMPLE], whole=len(text) <= _SAMPLE)
    # Excel's hint is no row.
    text = text.removeprefix(f"sep={separator}\n")
    page = _table(text, separator, options.layout) if separator else Page(1, text)
    return make_content([page], options)


def _table(text: str, separator: str, layout: bool) -> Page:
    try:
        lines = (line[0] for line in _LINE.finditer(text))
        return make_table_page(csv.reader(lines, delimiter=separator, strict=True), layout)
    except csv.Error:
        # A stray quote would swallow the rest of the file, so each line is taken alone.
        rows = (next(csv.reader([line], delimiter=separator), []) for line in text.split("\n"))
        return make_table_page(rows, layout)
