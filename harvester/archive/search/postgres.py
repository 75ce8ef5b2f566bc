"""The index on PostgreSQL: GIN finds the passages that have a term's words, and a pattern their order.

A `tsvector` would not do: it keeps only 256 places of a word, and its operators know no "within".
"""

from collections.abc import Iterator

from sqlalchemy import BigInteger, Text, cast, column, delete, func, select, table, text
from sqlalchemy.dialects.postgresql import ARRAY

from harvester.archive.db.catalog import Db
from harvester.archive.db.postgres.copy import copy_rows
from harvester.archive.search.passages import LEVELS, PAGE_BITS, STOP, Passage, weight_term
from harvester.archive.search.query import Near, Phrase, Term, words_in
from harvester.archive.search.textindex import TextIndex
from harvester.archive.search.vocabulary import Meanings

search = table(
    "search",
    column("key", BigInteger),
    column("page_pk", BigInteger),
    # Each word once, and the weights.
    column("terms", ARRAY(Text)),
    # In order, with a space before and after each.
    column("words", Text),
    column("extra", Text),
)
_KEYS = select(func.aggregate_strings(cast(search.c.key, Text), ","))
_WEIGHTED = text(
    "SELECT level - 1, (SELECT string_agg(key::text, ',') FROM search WHERE terms @> ARRAY[term]) "
    "FROM unnest(CAST(:terms AS text[])) WITH ORDINALITY AS levels (term, level) ORDER BY level"
)
_ADD_WORDS = text(
    "INSERT INTO search_words SELECT word, stem, length(word) "
    "FROM unnest(CAST(:words AS text[]), CAST(:stems AS text[])) AS new (word, stem) ON CONFLICT DO NOTHING"
)


class GinIndex(TextIndex):
    def holding(self, db: Db, term: Term, meanings: Meanings) -> Iterator[str]:
        found = _KEYS.where(*(search.c.terms.overlap(sorted(meanings[word])) for word in set(words_in(term))))
        if isinstance(term, Near):
            left, right = _pattern(term.left, meanings), _pattern(term.right, meanings)
            between = f"(?: [^ ]+){{0,{term.distance - 1}}}"
            found = found.where(
                search.c.words.regexp_match(f"(?:{left}{between}{right}|{right}{between}{left}) ")
            )
        elif len(term.words) > 1:
            found = found.where(
                (search.c.words + "_" + search.c.extra).regexp_match(f"{_pattern(term, meanings)} ")
            )
        yield db.scalar(found) or ""

    def weighted(self, db: Db, stem: str) -> Iterator[tuple[int, str]]:
        found = db.execute(_WEIGHTED, {"terms": [weight_term(stem, level) for level in LEVELS]})
        return ((level, keys) for level, keys in found if keys)

    def purge(self, db: Db) -> None:
        db.exec_driver_sql(
            "DELETE FROM search_words USING (SELECT word FROM search_words EXCEPT "
            "SELECT unnest(terms) FROM search) AS unused WHERE search_words.word = unused.word"
        )

    def _insert(self, db: Db, passages: list[Passage]) -> None:
        copy_rows(db, search, map(_row, passages))

    def _delete(self, db: Db, passages: list[Passage]) -> None:
        db.execute(delete(search).where(search.c.key.in_([each.key for each in passages])))

    def _add_words(self, db: Db, stems: dict[str, str]) -> None:
        db.execute(_ADD_WORDS, {"words": list(stems), "stems": list(stems.values())})

    def _empty(self, db: Db) -> None:
        db.execute(delete(search))

    def _indexed_pages(self, db: Db) -> set[int]:
        return set(db.scalars(select(search.c.key).where(search.c.key == search.c.page_pk)))


def _row(passage: Passage) -> tuple[int, int, list[str], str, str]:
    terms = [*{*passage.words, *passage.extra} - {STOP}, *passage.weights]
    words, extra = (f" {' '.join(each)} " for each in (passage.words, passage.extra))
    return passage.key, passage.key % (1 << PAGE_BITS), terms, words, extra


def _pattern(phrase: Phrase, meanings: Meanings) -> str:
    """Words hold only letters and digits, which mean nothing else in a pattern."""
    return "".join(
        f" {word.text}[^ ]*" if word.kind == "prefix" else f" (?:{'|'.join(sorted(meanings[word]))})"
        for word in phrase.words
    )
