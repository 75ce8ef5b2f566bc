"""A large, mixed archive: the demo's, and then pages whose lines are drawn from a real volume.

The pages are recorded as a crawl records them, but have no originals.
"""

import random
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import harvester
from benchmarks.speed.measuring import HARVESTER, measure
from harvester.archive.records.parts import Part
from tests.archive.search.stocking import stock

_LINES = 40
# Each round adds this many pages.
ROUND = 2000


def build(archive: Path, volume: Path, page_count: int) -> None:
    measure(f"{HARVESTER} demo --archive {archive.name}", archive.parent, memory=False)
    (read,) = harvester.extract(volume)
    lines = read.text.splitlines()
    with harvester.Archive(archive) as opened:
        for number in range(page_count // ROUND):
            with opened.catalog.write() as db:
                for document in _Round(number, lines).documents():
                    stock(db, **document)


class _Round:
    def __init__(self, number: int, lines: list[str]) -> None:
        self._number, self._lines = number, lines
        self._draw = random.Random(number)
        self._serial = count(number * ROUND)

    def documents(self) -> Iterator[dict[str, Any]]:
        yield self._volume(1000)
        yield from (self._hearing(25) for _ in range(20))
        yield from (self._document("files", 20, slips=4) for _ in range(20))
        yield from (self._document("feeds", 1) for _ in range(100))

    def _volume(self, page_count: int) -> dict[str, Any]:
        """A writing to every five pages, and two writings to a case."""
        writings = [
            Part(
                name=f"{self._number}.{first // 10}",
                title=f"Case {first // 10}",
                first_page=first,
                last_page=min(first + 5, page_count),
                date=f"{1920 + self._number + first // 500}-03-01",
                fields={"kind": "opinion", "author": f"Justice{first % 9}"},
            )
            for first in range(1, page_count, 5)
        ]
        return self._document("scotus", page_count) | {"its_parts": writings}

    def _hearing(self, page_count: int) -> dict[str, Any]:
        """Four turns to a page. The chairman has one of them."""
        hearing = self._document("gpo", page_count)
        turns = []
        for page, text in enumerate(hearing["texts"], 1):
            speakers = ["Chairman", *(f"Member{self._draw.randrange(100)}" for _ in range(3))]
            for place, speaker in enumerate(speakers):
                span = len(text) * place // 4, len(text) * (place + 1) // 4
                where: dict[str, Any] = {"first_page": page, "last_page": page, "span": span}
                turns.append(
                    Part(name=f"{page}.{place}", title=speaker, fields={"speaker": speaker}, **where)
                )
        metadata = {"committee": f"committee{self._draw.randrange(20)}", "collection": "CHRG"}
        return hearing | {"its_parts": turns, "metadata": metadata}

    def _document(self, source: str, page_count: int, slips: int = 0) -> dict[str, Any]:
        serial = next(self._serial)
        return {
            "record_id": f"{source}/built{serial}",
            "texts": [self._page(slips) for _ in range(page_count)],
            "title": f"Number {serial}",
            "date": f"{self._draw.randrange(1920, 2025)}-06-15",
            "tags": [f"shelf{serial % 10}"],
        }

    def _page(self, slips: int) -> str:
        """Slips, such as OCR makes, give the collection its many rare words."""
        letters = list("\n".join(self._draw.choices(self._lines, k=_LINES)))
        for place in self._draw.sample(range(len(letters)), slips):
            letters[place] = self._draw.choice(ascii_lowercase)
        return "".join(letters)
