"""A folder with one CSV file for each table of the documents."""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from extractors.files import folded_name, replacing
from extractors.model import Page
from extractors.sheets import write_table
from extractors.text.blocks import Table
from extractors.text.markup import parse_html
from harvester.exports.folders.pages import stem_of
from harvester.records import Record


class TableFolder:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._copies: dict[str, Iterator[int]] = {}
        self.written = 0

    def write(self, record: Record) -> str | None:
        """Gives the stem of the record's files, if an earlier record has taken its own."""
        tables = {
            f"page{page.number}-table{number}": rows
            for page in record.pages
            for number, rows in enumerate(_tables_on(page), 1)
        }
        if not tables:
            return None
        stem = wanted = stem_of(record.name or record.id)
        while folded_name(stem) in self._copies:
            stem = f"{wanted}-{next(self._copies[folded_name(wanted)])}"
        self._copies[folded_name(stem)] = count(2)
        for name, rows in tables.items():
            with replacing(self._folder / f"{stem}-{name}.csv") as draft:
                write_table(draft, rows)
        self.written += len(tables)
        return stem if stem != wanted else None


def _tables_on(page: Page) -> Iterator[Sequence[Sequence[str]]]:
    if page.html and "<table>" in page.html:
        for table in parse_html(page.html.replace("<del>", "~~").replace("</del>", "~~")).iter("table"):
            yield Table.from_markup(table, lambda cell: cell.text or "").rows
