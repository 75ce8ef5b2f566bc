"""The seam between the archive and a database's full-text index."""

import unicodedata
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias

from sqlalchemy import ColumnElement, column, delete, func, insert, select, table, true

from harvester.archive.db.catalog import Db, batches
from harvester.archive.db.schema import pages
from harvester.archive.search.passages import STOP, Passage, passages_of
from harvester.archive.search.query import Term
from harvester.archive.search.stems import stems_of
from harvester.archive.search.vocabulary import Meanings, search_words

# A page's key, its text, and the metadata that finds it.
Source: TypeAlias = tuple[int, str, str]

# Of what each page's passages were made from.
search_digests = table("search_digests", column("page_pk"), column("digest"))
_AT_A_TIME = 100
_MOST_SAVED_UP = 30_000
_GATHERED = "pages to index"
_REPORTED_EVERY = 5000
_DIGESTED_AT_A_TIME = 2**20


class TextIndex(ABC):
    """Indexes `text` and `search_extra` of the table `pages`, except where the latter is null.

    It only says which passages hold a term. Keys come as one string, with commas, which is many times as
    fast as a row for each.
    """

    def add(self, db: Db, document_pks: Sequence[int]) -> None:
        """Call it after inserting these documents' pages."""
        self.add_pages(db, _sources(db, pages.c.document_pk.in_(document_pks)))

    def add_pages(self, db: Db, sources: Iterable[Source]) -> None:
        # FTS5 starts a new segment whenever another table is written, so those writes are saved up.
        words: set[str] = set()
        digests: dict[int, int] = {}
        for batch in batches(sources, _AT_A_TIME):
            for passages in _passages(batch):
                self._insert(db, passages)
                words.update(*(each.words for each in passages), *(each.extra for each in passages))
                if len(words) + len(digests) > _MOST_SAVED_UP:
                    self._write_saved_up(db, words, digests)
            digests |= {source[0]: _digest(source) for source in batch}
        self._write_saved_up(db, words, digests)

    @contextmanager
    def gathering(self, db: Db) -> Iterator[None]:
        """What `add_soon` gets meanwhile is indexed at the end, as each indexing has a high fixed cost."""
        db.info[_GATHERED] = []
        try:
            yield
            self._index_gathered(db)
        finally:
            del db.info[_GATHERED]

    def add_soon(self, db: Db, sources: Iterable[Source]) -> None:
        if _GATHERED in db.info:
            db.info[_GATHERED].extend(sources)
        else:
            self.add_pages(db, sources)

    def remove(self, db: Db, document_pks: Sequence[int]) -> None:
        """Call it before changing or deleting these documents' pages."""
        self._index_gathered(db)
        chosen = pages.c.document_pk.in_(document_pks)
        # A passage is taken out by naming its words, so they must be those that were put in.
        if not _are_unaltered(db, chosen):
            self.rebuild(db)
        for passages in _passages(_sources(db, chosen)):
            self._delete(db, passages)
        db.execute(
            delete(search_digests).where(search_digests.c.page_pk.in_(select(pages.c.pk).where(chosen)))
        )

    def mend(self, db: Db) -> bool:
        """Rebuild the index if it does not agree with the pages, and say whether that was so."""
        searched = set(db.scalars(select(pages.c.pk).where(pages.c.search_extra.is_not(None))))
        if _are_unaltered(db, true()) and self._indexed_pages(db) == searched:
            return False
        self.rebuild(db)
        return True

    def rebuild(self, db: Db, report: Callable[[str], None] = lambda progress: None) -> None:
        self._empty(db)
        db.execute(delete(search_digests))
        db.execute(delete(search_words))
        self.add_pages(db, _reported(db, _sources(db, true()), report))

    def can_tell(self, term: Term, meanings: Meanings) -> bool:
        """Whether `holding` may be asked about this term. It always may about one word."""
        return True

    def _index_gathered(self, db: Db) -> None:
        if gathered := db.info.get(_GATHERED):
            self.add_pages(db, gathered)
            gathered.clear()

    def _write_saved_up(self, db: Db, words: set[str], digests: dict[int, int]) -> None:
        """Empties both."""
        words.discard(STOP)
        self._add_words(db, dict(zip(words, stems_of(words), strict=True)))
        for pks in batches(digests):
            # A page that was deleted by hand may have left its digest behind.
            db.execute(delete(search_digests).where(search_digests.c.page_pk.in_(pks)))
            db.execute(insert(search_digests), [{"page_pk": pk, "digest": digests[pk]} for pk in pks])
        words.clear()
        digests.clear()

    @abstractmethod
    def purge(self, db: Db) -> None:
        """Drop every trace of the pages that were removed, such as the words that only they had."""

    @abstractmethod
    def holding(self, db: Db, term: Term, meanings: Meanings) -> Iterator[str]:
        """The keys of the passages that hold it. The two sides of a `Near` may be taken to overlap."""

    @abstractmethod
    def weighted(self, db: Db, stem: str) -> Iterator[tuple[int, str]]:
        """Each level that the stem has somewhere, from the lowest, with the keys of those passages."""

    @abstractmethod
    def _insert(self, db: Db, passages: list[Passage]) -> None: ...

    @abstractmethod
    def _delete(self, db: Db, passages: list[Passage]) -> None: ...

    @abstractmethod
    def _add_words(self, db: Db, stems: dict[str, str]) -> None: ...

    @abstractmethod
    def _empty(self, db: Db) -> None: ...

    @abstractmethod
    def _indexed_pages(self, db: Db) -> set[int] | None:
        """None if the index is damaged."""


def _sources(db: Db, chosen: ColumnElement[bool]) -> Iterator[Source]:
    searched = select(pages.c.pk).where(chosen, pages.c.search_extra.is_not(None))
    for pks in batches(sorted(db.scalars(searched)), _AT_A_TIME):
        found = select(*pages.c["pk", "text", "search_extra"]).where(pages.c.pk.in_(pks))
        yield from ((pk, text, heading) for pk, text, heading in db.execute(found.order_by(pages.c.pk)))


def _reported(db: Db, sources: Iterable[Source], report: Callable[[str], None]) -> Iterator[Source]:
    total = db.scalar(select(func.count()).where(pages.c.search_extra.is_not(None)))
    for done, source in enumerate(sources):
        if not done % _REPORTED_EVERY:
            report(f"Making the search index: {done:,} of {total:,} pages")
        yield source


def _passages(sources: Iterable[Source]) -> Iterator[list[Passage]]:
    """FTS5 starts a new segment whenever a key is less than the one before."""
    for batch in batches((each for source in sources for each in passages_of(*source)), _AT_A_TIME):
        yield sorted(batch, key=lambda passage: passage.key)


def _are_unaltered(db: Db, chosen: ColumnElement[bool]) -> bool:
    both = search_digests.join(pages, pages.c.pk == search_digests.c.page_pk)
    kept: dict[int, int] = dict(db.execute(select(search_digests).select_from(both).where(chosen)).all())
    return kept == {source[0]: _digest(source) for source in _sources(db, chosen)}


def _digest(source: Source) -> int:
    """What counts as a letter depends on the version of Unicode."""
    _, text, heading = source
    digest = zlib.crc32(f"{unicodedata.unidata_version}|{heading}|".encode())
    for start in range(0, len(text), _DIGESTED_AT_A_TIME):
        digest = zlib.crc32(text[start : start + _DIGESTED_AT_A_TIME].encode(), digest)
    return digest
