"""The words that the collection has, and which of them each word of a query stands for."""

from collections.abc import Mapping
from typing import TypeAlias

from sqlalchemy import column, func, select, table

from harvester.archive.db.catalog import Db
from harvester.archive.search.query import Node, Word, terms, words_in
from harvester.archive.search.stems import stems_of
from harvester.errors import UsageError

search_words = table("search_words", column("word"), column("stem"), column("length"))

Meanings: TypeAlias = Mapping[Word, frozenset[str]]

_MOST_FOR_ONE, _MOST_FOR_ALL, _MOST_FUZZY = 5000, 10_000, 20
# Two slips would turn a word this short into almost any other.
_SHORT = 4


def meanings_in(db: Db, root: Node) -> Meanings:
    words = {word for term in terms(root, unwanted=True) for word in words_in(term)}
    if sum(word.kind == "fuzzy" for word in words) > _MOST_FUZZY:
        raise UsageError(f"The query is too broad. It may have {_MOST_FUZZY} words with a ~.")
    meanings, total = {}, 0
    for word in sorted(words, key=lambda each: each.text):
        meanings[word] = frozenset([word.text, *_others(db, word)])
        total += len(meanings[word])
        if len(meanings[word]) > _MOST_FOR_ONE or total > _MOST_FOR_ALL:
            raise _too_broad(word)
    return meanings


def _others(db: Db, word: Word) -> list[str]:
    known, text = search_words.c, word.text
    if word.kind == "forms":
        return list(db.scalars(select(known.word).where(known.stem == next(stems_of([text])))))
    if word.kind == "prefix":
        if len(text) == 1 and text.isascii():
            raise _too_broad(word)
        starting = select(known.word).where(known.word.between(text, f"{text}\U0010ffff"))
        return list(db.scalars(starting.limit(_MOST_FOR_ONE + 1)))
    return _misspellings(db, text) if word.kind == "fuzzy" else []


def _misspellings(db: Db, text: str) -> list[str]:
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    slips, known = 1 if len(text) <= _SHORT else 2, search_words.c
    as_long = known.length.between(len(text) - slips, len(text) + slips)
    choices = (db.scalar(select(func.aggregate_strings(known.word, " ")).where(as_long)) or "").split()
    return [
        word for word, _, _ in extract(text, choices, scorer=OSA.distance, score_cutoff=slips, limit=None)
    ]


def _too_broad(word: Word) -> UsageError:
    typed = word.text + {"prefix": "*", "fuzzy": "~"}.get(word.kind, "")
    return UsageError(f"The query is too broad: “{typed}” stands for too many words. Type more of the word.")
