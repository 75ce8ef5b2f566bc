"""The table that a dry run shows, a row at a time, as a long walk takes a while."""

import sys
from collections.abc import Iterable

from scrapy.settings import BaseSettings

from extractors.text.cleaning import clean_line
from harvester.items import ListedDocument


class Preview:
    def __init__(self, settings: BaseSettings, limit: int | None) -> None:
        # With `-O -:jsonl`, standard output belongs to the records.
        is_taken = any(str(place).startswith("stdout:") for place in settings.getdict("FEEDS"))
        self._stream = sys.stderr if is_taken else sys.stdout
        self._shown: set[str] = set()
        self._limit = limit

    @property
    def is_full(self) -> bool:
        return bool(self._limit and len(self._shown) >= self._limit)

    def show(self, documents: Iterable[ListedDocument]) -> None:
        for each in documents:
            if not self._shown:
                self._print("date", "docket", "title", "address")
            if each.key not in self._shown and not self.is_full:
                self._shown.add(each.key)
                self._print(each.date, each.metadata.get("docket"), each.title, each.url)

    def _print(self, *cells: str | None) -> None:
        date, docket, title, url = (clean_line(cell or "") for cell in cells)
        print(f"{date:10}  {docket:16}  {title:50}  {url}", file=self._stream, flush=True)
