"""English stems, by the Porter stemmer that comes with SQLite."""

import atexit
import sqlite3
import threading
from collections.abc import Collection
from functools import cache
from itertools import repeat

_REMEMBERED = 100_000
_known: dict[str, str] = {}
_turn = threading.Lock()


def stems_of(words: Collection[str]) -> dict[str, str]:
    stems = dict(zip(words, map(_known.get, words, repeat("")), strict=True))
    if not all(stems.values()):
        new = [word for word, stem in stems.items() if not stem]
        found = {word: word for word in new} | _stem([w for w in new if w.isascii() and w[-1].isalpha()])
        if len(_known) > _REMEMBERED:
            _known.clear()
        _known.update(found)
        stems |= found
    return stems


def _stem(words: list[str]) -> dict[str, str]:
    if not words:
        return {}
    with _turn:
        memory = _stemmer()
        try:
            memory.execute("INSERT INTO text VALUES (?)", [" ".join(words)])
            return {words[place]: stem for place, stem in memory.execute("SELECT offset, term FROM stems")}
        finally:
            memory.rollback()


@cache
def _stemmer() -> sqlite3.Connection:
    memory = sqlite3.connect(":memory:", check_same_thread=False)
    atexit.register(memory.close)
    memory.execute("CREATE VIRTUAL TABLE text USING fts5(words, tokenize = 'porter ascii')")
    memory.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(text, instance)")
    return memory
