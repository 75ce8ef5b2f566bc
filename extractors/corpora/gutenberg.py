"""Project Gutenberg's catalog, and its books without the licence that surrounds each."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from extractors.errors import ExtractionError
from extractors.formats.contents import addresses_in, outgoing
from extractors.model import Content, Page
from extractors.ocr.quality import detect_language, score_text
from extractors.text.charsets import decode
from extractors.text.cleaning import clean_line, clean_text

_LARGEST_CATALOG = 256 * 1024**2
_LISTS = {
    "Language": "languages",
    "Authors": "authors",
    "Subjects": "subjects",
    "LoCC": "classes",
    "Bookshelves": "bookshelves",
}

_FLAGS = re.IGNORECASE | re.MULTILINE
_MARKER = r"^[ \t]*\*{3} *%s OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
# A long title carries the marker's closing stars onto another line.
_START = re.compile(_MARKER % "START" + r"(?:[^\n]*(?:\n[^\n]+){0,2}?\*{3}[ \t]*$|[^\n]*)", _FLAGS)
_END = re.compile(_MARKER % "END", _FLAGS)
# Old files have small print instead, before the text or after it.
_SMALL_PRINT_END = re.compile(r"^[ \t]*\*END\*? ?THE SMALL PRINT[^\n]*", _FLAGS)
_SMALL_PRINT_START = re.compile(r"^[ \t]*\*+START\*+ ?THE SMALL PRINT", _FLAGS)
_FAREWELL = re.compile(r"^[ \t*]*End of (?:the |this )?Project Gutenberg", _FLAGS)
# Paragraphs that are about the file, and stand between the licence and the book.
_CREDIT = re.compile(
    r"\s*(?:(?:Produced|Transcribed|Scanned)(?: and \w+)? (?:by|from)\b"
    r"|(?:This )?e-?(?:text|book) (?:was )?(?:prepared|produced|scanned|created|transcribed) (?:by|from)\b"
    r"|Note: Project Gutenberg also has\b)[^\n]*(?:\n[ \t]*\S[^\n]*){0,11}(?=\n[ \t]*\n)",
    re.IGNORECASE,
)
_ENCODING = re.compile(rb"^Character set encoding: *(?:ISO (?=Latin))?([\w-]+)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class CatalogEntry:
    number: int
    is_text: bool = True
    title: str | None = None
    metadata: dict[str, Any] = field(default_factory=dict)

    def is_in(self, languages: Collection[str] | None) -> bool:
        return not languages or any(code in languages for code in self.metadata.get("languages", ()))


def read_catalog(data: bytes, numbers: Collection[int] | None) -> list[CatalogEntry]:
    """The entries with these numbers, or all, from `pg_catalog.csv`, which may be compressed."""
    entries = []
    firsts: dict[tuple[str, str, str], int] = {}
    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(_LARGEST_CATALOG)
        for row in csv.DictReader(io.StringIO(decode(data), newline=""), restval=""):
            number, is_text = int(row["Text#"]), row["Type"] == "Text"
            work = (row["Title"], row["Authors"], row["Language"])
            first = firsts.setdefault(work, number) if is_text else number
            if numbers is None or number in numbers:
                title = ": ".join(filter(None, map(str.strip, row["Title"].splitlines())))
                entries.append(CatalogEntry(number, is_text, title, _metadata(row, number, first)))
    except (KeyError, ValueError, OSError, EOFError, csv.Error, zlib.error):
        firsts.clear()
    if not firsts:
        raise ExtractionError("It is not Project Gutenberg's catalog, or is damaged.")
    return entries


def _metadata(row: dict[str, str], number: int, first: int) -> dict[str, Any]:
    lists = {name: row[column].split("; ") for column, name in _LISTS.items() if row.get(column)}
    return {"released": row["Issued"], **lists, **({"same_title_as": first} if first != number else {})}


def read_book(file: Path) -> Content | None:
    """None if it cannot be told where the book begins and ends."""
    data = file.read_bytes()
    declared = _ENCODING.search(data[:20_000])
    text = re.sub(r"\r+\n?", "\n", decode(data, declared[1].decode() if declared else None))
    parts = split_book(text)
    if parts is None:
        return None
    header, body = parts[0], clean_text(parts[1])
    facts = {"author": _stated("Author", header), "language": detect_language(body)}
    return Content(
        pages=[Page(1, body, quality=score_text(body))],
        page_count=1,
        title=_stated("Title", header),
        metadata={name: value for name, value in facts.items() if value},
        links=outgoing(addresses_in(body)),
    )


def split_book(text: str) -> tuple[str, str] | None:
    """The header, and the book itself."""
    start = _START.search(text) or _SMALL_PRINT_END.search(text)
    if start is None:
        return None
    ends = [end.start() for mark in (_END, _SMALL_PRINT_START) if (end := mark.search(text, start.end()))]
    body = text[start.end() : min(ends, default=None)]
    # Only the last farewell: a collection may have one after each of its parts.
    farewell = max(
        (each.start() for each in _FAREWELL.finditer(body, max(len(body) - 2000, 0))), default=None
    )
    if start.re is _START and not ends and farewell is None:
        return None
    body = body[:farewell]
    while credit := _CREDIT.match(body):
        body = body[credit.end() :]
    body = re.sub(r"\A\s*\n", "", body).rstrip()
    return (text[: start.start()], body) if body else None


def _stated(name: str, header: str) -> str | None:
    """A long value goes on in indented lines."""
    found = re.search(rf"^{name}: *(\S.*(?:\n[ \t]+\S.*)*)", header, re.MULTILINE)
    return " ".join(clean_line(found[1]).split()) if found else None
