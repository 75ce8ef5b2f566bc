"""The index on SQLite: an FTS5 table that is handed words ready made, and keeps no text."""

import json
import math
from collections.abc import Iterator
from itertools import product

from sqlalchemy.exc import DatabaseError

from harvester.archive.db.catalog import Db, batches
from harvester.archive.db.sqlite import is_corruption
from harvester.archive.search.passages import LEVELS, PAGE_BITS, Passage, weight_term
from harvester.archive.search.query import Near, Phrase, Term, Word, words_in
from harvester.archive.search.textindex import TextIndex
from harvester.archive.search.vocabulary import Meanings

_KEYS = "SELECT group_concat(rowid) FROM search WHERE search MATCH {}"
_ADD_WORDS = "INSERT OR IGNORE INTO search_words SELECT key, value, length(key) FROM json_each(?)"
# FTS5 has no choice within a phrase, so each way of spelling one is a phrase of its own.
_MOST_SPELLINGS = 1000
# Ctrl-C is noticed between two statements.
_SPELLINGS_AT_A_TIME = 16


class Fts5Index(TextIndex):
    def can_tell(self, term: Term, meanings: Meanings) -> bool:
        counts = [len(_choices(word, meanings)) for word in words_in(term)]
        return len(counts) == 1 or math.prod(counts) <= _MOST_SPELLINGS

    def holding(self, db: Db, term: Term, meanings: Meanings) -> Iterator[str]:
        if isinstance(term, Near):
            pairs = product(_spellings(term.left, meanings), _spellings(term.right, meanings))
            ways = [f"words : NEAR({left} {right}, {term.distance - 1})" for left, right in pairs]
        else:
            ways = _spellings(term, meanings)
        for some in batches(ways, _SPELLINGS_AT_A_TIME):
            yield db.exec_driver_sql(_KEYS.format("?"), (" OR ".join(some),)).scalar() or ""

    def weighted(self, db: Db, stem: str) -> Iterator[tuple[int, str]]:
        quoted = json.dumps([f'"{weight_term(stem, level)}"' for level in LEVELS])
        found = db.exec_driver_sql(f"SELECT key, ({_KEYS.format('value')}) FROM json_each(?)", (quoted,))
        return ((level, keys) for level, keys in found if keys)

    def purge(self, db: Db) -> None:
        # Until its segments are merged, FTS5 keeps both a deleted row's words and the note that it is gone.
        db.exec_driver_sql("INSERT INTO search (search) VALUES ('optimize')")
        db.exec_driver_sql("CREATE VIRTUAL TABLE temp.search_terms USING fts5vocab(main, search, row)")
        db.exec_driver_sql("DELETE FROM search_words WHERE word NOT IN (SELECT term FROM search_terms)")
        db.exec_driver_sql("DROP TABLE temp.search_terms")

    def _insert(self, db: Db, passages: list[Passage]) -> None:
        db.exec_driver_sql("INSERT INTO search (rowid, words, extra) VALUES (?, ?, ?)", _rows(passages))

    def _delete(self, db: Db, passages: list[Passage]) -> None:
        statement = "INSERT INTO search (search, rowid, words, extra) VALUES ('delete', ?, ?, ?)"
        db.exec_driver_sql(statement, _rows(passages))

    def _add_words(self, db: Db, stems: dict[str, str]) -> None:
        db.exec_driver_sql(_ADD_WORDS, (json.dumps(stems, ensure_ascii=False),))

    def _empty(self, db: Db) -> None:
        db.exec_driver_sql("INSERT INTO search (search) VALUES ('delete-all')")

    def _indexed_pages(self, db: Db) -> set[int] | None:
        try:
            db.exec_driver_sql("INSERT INTO search (search) VALUES ('integrity-check')")
        except DatabaseError as error:
            if not is_corruption(error):
                raise
            return None
        return set(db.exec_driver_sql(f"SELECT rowid FROM search WHERE rowid < {1 << PAGE_BITS}").scalars())


def _rows(passages: list[Passage]) -> list[tuple[int, str, str]]:
    return [(each.key, " ".join(each.words), " ".join(each.extra + each.weights)) for each in passages]


def _spellings(phrase: Phrase, meanings: Meanings) -> list[str]:
    return [" + ".join(words) for words in product(*(_choices(word, meanings) for word in phrase.words))]


def _choices(word: Word, meanings: Meanings) -> list[str]:
    # Words hold only letters and digits, so quoting them leaves no room for FTS5's own syntax.
    return [f'"{word.text}" *'] if word.kind == "prefix" else [f'"{each}"' for each in sorted(meanings[word])]
