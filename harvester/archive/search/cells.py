"""Cells of the keeper's sheet in a page's heading. Each is a passage of its own, so that the search of a
published collection can pass over those that are private."""

import zlib
from collections.abc import Iterator

from harvester.archive.db.catalog import Db

# The numbers of such passages. No text reaches so far.
_PASSAGES = range(100_000, 110_000)
# A key of a connection's `info`: the columns that its searches must not find.
HIDDEN = "hidden columns"


def cell_line(column: str, text: str) -> str:
    return f"{column}\t{' '.join(text.split())}"


def lines_of(heading: str) -> Iterator[tuple[int, str]]:
    """Each with the number of its passage."""
    for line in heading.splitlines():
        column, is_cell, text = line.partition("\t")
        yield (_passage_of(column), text) if is_cell else (0, line)


def hidden_passages(db: Db) -> list[int]:
    return [_passage_of(column) for column in db.info.get(HIDDEN, ())]


def _passage_of(column: str) -> int:
    """By its name alone, so that it stays when more keys come to be indexed."""
    return _PASSAGES[zlib.crc32(column.encode()) % len(_PASSAGES)]
