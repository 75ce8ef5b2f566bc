"""English stems, by the Porter stemmer that comes with SQLite."""

import sqlite3
from collections.abc import Collection
from contextlib import closing

_REMEMBERED = 100_000
_known: dict[str, str] = {}


def stems_of(words: Collection[str]) -> dict[str, str]:
    stems = {word: _known.get(word, "") for word in words}
    if new := [word for word, stem in stems.items() if not stem]:
        found = {word: word for word in new} | _stem([w for w in new if w.isascii() and w[-1].isalpha()])
        if len(_known) > _REMEMBERED:
            _known.clear()
        _known.update(found)
        stems |= found
    return stems


def _stem(words: list[str]) -> dict[str, str]:
    if not words:
        return {}
    with closing(sqlite3.connect(":memory:")) as memory:
        memory.execute("CREATE VIRTUAL TABLE text USING fts5(words, tokenize = 'porter ascii')")
        memory.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(text, instance)")
        memory.execute("INSERT INTO text VALUES (?)", [" ".join(words)])
        return {words[place]: stem for place, stem in memory.execute("SELECT offset, term FROM stems")}
