"""English stems, by the Porter stemmer that comes with SQLite."""

import atexit
import sqlite3
import threading
from collections.abc import Collection, Iterator
from functools import cache
from itertools import filterfalse

_REMEMBERED = 100_000
_turn = threading.Lock()


def stems_of(words: Collection[str]) -> Iterator[str]:
    """One for each word, in order."""
    if len(_known()) > _REMEMBERED:
        _known.cache_clear()
    known = _known()
    if new := {word: word for word in filterfalse(known.__contains__, words)}:
        known.update(new | _stem([word for word in new if word.isascii() and word[-1].isalpha()]))
    return map(known.__getitem__, words)


@cache
def _known() -> dict[str, str]:
    """It is replaced and never emptied, as another thread may be reading it."""
    return {}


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
