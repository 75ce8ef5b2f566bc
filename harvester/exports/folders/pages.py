"""A folder with one text file for each page, and the sheet pages.csv that describes them all.

A hidden journal notes which stem each document has, and which documents are finished. So a run can stop at
any moment and go on later, and a document keeps its file names whatever else is added to the folder.
"""

import fcntl
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Any, Self

from extractors.files import folded_name, replacing
from extractors.sheets import SheetWriter
from harvester.errors import HarvesterError
from harvester.records import Record

COLUMNS = ("file", "original", "page", "date", "method", "quality", "words")
_JOURNAL = ".pages.journal"
_LONGEST_STEM = 200
_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*]')


class PageFolder:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._journal = (folder / _JOURNAL).open("a+b")
        try:
            fcntl.flock(self._journal, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self._journal.close()
            raise HarvesterError(f"Another run is writing pages to {folder}. Let it finish first.") from None
        self._stems: dict[str, str] = {}
        self._taken: set[str] = set()
        self._copies: dict[str, int] = {}
        # Where in the journal each document's latest entry is, so that its rows need not stay in memory.
        self._places: dict[str, int] = {}
        self._replay()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._journal:
            self._write_sheet()

    def __len__(self) -> int:
        """The number of documents, from this run and earlier ones."""
        return len(self._places)

    def holds(self, key: str, stamp: str) -> bool:
        """Whether this very state of the document was written in full, and its files are still there."""
        if key not in self._places or (entry := self._entry(key))["stamp"] != stamp:
            return False
        return all((self._folder / row[0]).exists() for row in entry["rows"])

    def write(self, key: str, stamp: str | None, records: Sequence[Record]) -> None:
        """The pages of a document and its members, in place of those written under `key` before.

        `stamp` names the document's state. Without one, it is never taken for finished.
        """
        rows = [row for record in records for row in self._rows(key, records[0], record)]
        earlier = self._entry(key)["files"] if key in self._places else []
        files = [row[0] for row in rows]
        # The files are noted before they are written, so that no stop can leave one unaccounted for.
        self._note({"key": key, "stamp": None, "rows": [], "files": list(dict.fromkeys(earlier + files))})
        for name, page in zip(files, (page for record in records for page in record.pages), strict=True):
            (self._folder / name).write_bytes(page.text.encode())
        for name in set(earlier).difference(files):
            (self._folder / name).unlink(missing_ok=True)
        self._note({"key": key, "stamp": stamp, "rows": rows, "files": files})

    def _rows(self, key: str, top: Record, record: Record) -> Iterator[list[Any]]:
        for page in record.pages:
            stem = self._stem(key + record.id.removeprefix(top.id), record.name or record.id)
            name, words = f"{stem}-page{page.number}.txt", len(page.text.split())
            yield [name, record.id, page.number, record.date, page.method, page.quality, words]

    def _stem(self, owner: str, name: str) -> str:
        if owner not in self._stems:
            stem = wanted = stem_of(name)
            while folded_name(stem) in self._taken:
                self._copies[wanted] = self._copies.get(wanted, 1) + 1
                stem = f"{wanted}-{self._copies[wanted]}"
            self._note({"owner": owner, "stem": stem})
        return self._stems[owner]

    def _note(self, entry: dict[str, Any]) -> None:
        place = self._journal.seek(0, 2)
        self._journal.write(json.dumps(entry).encode() + b"\n")
        self._journal.flush()
        self._remember(entry, place)

    def _remember(self, entry: dict[str, Any], place: int) -> None:
        if "stem" in entry:
            self._stems[entry["owner"]] = entry["stem"]
            self._taken.add(folded_name(entry["stem"]))
        else:
            self._places[entry["key"]] = place

    def _replay(self) -> None:
        """A line that a crash left unfinished is cut off."""
        place = self._journal.seek(0)
        for line in self._journal:
            try:
                self._remember(json.loads(line[:-1]), place)
            except (ValueError, KeyError, TypeError):
                break
            place += len(line)
        self._journal.truncate(place)

    def _entry(self, key: str) -> dict[str, Any]:
        self._journal.seek(self._places[key])
        entry: dict[str, Any] = json.loads(self._journal.readline())
        return entry

    def _write_sheet(self) -> None:
        with replacing(self._folder / "pages.csv") as draft, SheetWriter(draft, COLUMNS) as sheet:
            for key in self._places:
                for row in self._entry(key)["rows"]:
                    sheet.write(dict(zip(COLUMNS, row, strict=True)))


def stem_of(name: str) -> str:
    """Safe on any file system, not hidden, and not taken for a flag or a formula."""
    stem = _UNSAFE.sub("_", PurePosixPath(name).stem).lstrip(". -=+@'")
    return stem.encode()[:_LONGEST_STEM].decode(errors="ignore") or "document"
