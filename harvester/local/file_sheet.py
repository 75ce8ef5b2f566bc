"""An operator's sheet that describes local files."""

from collections.abc import Iterator
from pathlib import Path

from extractors.files import folded_name
from extractors.sheets import Row, read_sheet
from harvester.crawling.columns import DESCRIPTIVE_COLUMNS, date_warning, described_by
from harvester.records import Record

_FILE_HEADINGS = {"file": ("name", "file name", "filename", "path")}


class FileSheet:
    def __init__(self, sheet: Path | None) -> None:
        self._sheet = sheet
        rows = read_sheet(sheet, ["file"], DESCRIPTIVE_COLUMNS, aliases=_FILE_HEADINGS) if sheet else ()
        self._rows = {_folded(row["file"]): row for row in rows}
        self._used: set[str] = set()

    def row_for(self, path: str) -> Row | None:
        """The row that names the longest ending of the path."""
        parts = _folded(path).split("/") if self._rows else []
        for start in range(len(parts)):
            if (ending := "/".join(parts[start:])) in self._rows:
                self._used.add(ending)
                return self._rows[ending]
        return None

    def describe(self, record: Record, path: str) -> None:
        """What the sheet says outranks what the file does."""
        said = described_by(self.row_for(path))
        record.title, record.date = said.get("title") or record.title, said.get("date") or record.date
        record.metadata |= said.get("metadata", {})

    def warnings(self) -> Iterator[str]:
        """Of the rows that no path has asked for, and of the first date that can be read in two ways."""
        if warning := next(filter(None, map(date_warning, self._rows.values())), None):
            yield f"{self._sheet}, {warning}"
        for key, row in self._rows.items():
            if key not in self._used:
                yield f"{self._sheet}, line {row.line}: no file is named {row['file']!r}."


def _folded(path: str) -> str:
    return folded_name(path.replace("\\", "/").removeprefix("./").rstrip("/"))
