"""Stems and snippets for PostgreSQL, made by an FTS5 table in memory so that both databases give the same."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import groupby
from operator import itemgetter

from harvester.archive.search.fts5 import SNIPPET, fts5_query
from harvester.archive.search.query import Query

# As in the migration that makes SQLite's index.
_CREATE = (
    "CREATE VIRTUAL TABLE search USING fts5(body, extra, tokenize = 'porter unicode61 remove_diacritics 2')"
)


def stems_of(texts: Sequence[str]) -> list[str]:
    """For each text, the stems of its words, in order and parted by spaces."""
    stems = [""] * len(texts)
    with _indexed((number, text, None) for number, text in enumerate(texts)) as memory:
        memory.execute("CREATE VIRTUAL TABLE words USING fts5vocab(search, instance)")
        words = memory.execute("SELECT doc, term FROM words ORDER BY doc, offset")
        for number, its_words in groupby(words, itemgetter(0)):
            stems[number] = " ".join(map(itemgetter(1), its_words))
    return stems


def snippet_of(query: Query, body: str, extra: str | None) -> str:
    with _indexed([(1, body, extra)]) as memory:
        statement = "SELECT snippet(search, ?, ?, ?, ?, ?) FROM search WHERE search MATCH ?"
        found = memory.execute(statement, (*SNIPPET, fts5_query(query))).fetchone()
    return found[0] if found else ""


@contextmanager
def _indexed(rows: Iterable[tuple[int, str, str | None]]) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(":memory:")) as memory:
        # The stemmer works on bytes, and may cut a character in two.
        memory.text_factory = lambda raw: raw.decode(errors="replace")
        memory.execute(_CREATE)
        memory.executemany("INSERT INTO search (rowid, body, extra) VALUES (?, ?, ?)", rows)
        yield memory
