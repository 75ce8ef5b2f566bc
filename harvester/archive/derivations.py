"""What is made of documents besides their pages. Generic code knows such structures only through this."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal

from sqlalchemy import bindparam, delete, func, insert, select

from extractors.options import Limits
from extractors.workers.pool import Pool
from harvester.archive.db.catalog import Db
from harvester.archive.db.schema import derivations, documents
from harvester.archive.db.subjects import subject_modules
from harvester.archive.records.facets import fold
from harvester.archive.records.filters import Filters
from harvester.items import Job
from harvester.plural import counted

_FORGET_VERSION = delete(derivations).filter_by(document_pk=bindparam("document_pk"), name=bindparam("name"))
_NOTE_VERSION = insert(derivations)


@dataclass(frozen=True, slots=True)
class Flag:
    """Something that a derivation is unsure of, for the review queue."""

    id: str
    status: str
    reason: str


@dataclass(frozen=True, slots=True)
class Match:
    """Something derived that a search has found."""

    title: str
    citation: str
    place: str
    summary: str
    # As JSON: the fields of a `Hit`, and then its own.
    fields: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Shown:
    """Something derived that has an id of its own, as `harvester show` prints it."""

    fields: dict[str, str]
    # By its caption: a table's headings, and its rows.
    tables: dict[str, tuple[list[str], list[tuple[str, ...]]]]
    text: str
    as_json: dict[str, Any]


class Derivation:
    """A subject's `derivation.py` names an instance `DERIVATION`. It overrides only what it needs."""

    name: str
    # It applies to the top-level documents of these sources. None stands for all.
    sources: tuple[str, ...] | None = None
    # Raise it when stored documents would give more if they were read again. 0 is what format 1 held.
    version = 0
    # What those documents lack until then.
    gives = ""
    # The keys of `--where` that miss those documents until then.
    where_keys: tuple[str, ...] = ()
    review_heading = "To proofread"
    decision_kinds: tuple[str, ...] = ()

    def applies_to(self, source: str) -> bool:
        return self.sources is None or source in self.sources

    async def derive(self, job: Job, pool: Pool, limits: Limits) -> None:
        """Having `job.document`, put what `write` needs in `job.derived[self.name]`. Parse in the pool."""

    def write(self, db: Db, document_pk: int, derived: Any) -> None:
        """Replace the document's rows, in the transaction in which it becomes current."""

    def withdraw(self, db: Db, document_pk: int) -> None:
        """The document is no longer stored."""

    def pack(self, db: Db, document_pk: int) -> Any:
        """Before a person withdraws it: what `restore` will need, as JSON can hold it."""

    def restore(self, db: Db, document_pk: int, packed: Any) -> None:
        """That has been undone. Its pages are back, and its members under new keys."""

    def erase(self, db: Db, document_pk: int) -> None:
        """After `withdraw`: delete what holds its words, and is tied to it by no foreign key."""

    def reindex(self, db: Db) -> None:
        """After a migration: make its parts, and whatever else search needs, again from its own tables."""

    def flags(self, db: Db, filters: Filters) -> list[Flag]:
        return []

    def count_flags(self, db: Db, filters: Filters) -> dict[str, int]:
        """By a heading for each kind."""
        return {self.review_heading: len(self.flags(db, filters))}

    def settle(self, db: Db, verdict: Literal["release", "reject"], ids: Sequence[str]) -> str | None:
        """If all these ids are its flags, record the decision and say what was done."""
        return None

    def undo(self, db: Db, subject: str) -> None:
        """A decision of one of its `decision_kinds` has been taken back."""

    def search(self, db: Db, typed: str, filters: Filters, limit: int) -> list[Match]:
        return []

    def show(self, db: Db, wanted: str, pages: Sequence[int] | None) -> Shown | None:
        """None unless `wanted` is one of its ids. With `pages`, the text is of those alone."""
        return None


@cache
def registry() -> tuple[Derivation, ...]:
    return tuple(module.DERIVATION for module in subject_modules("derivation"))


def write(db: Db, document_pk: int, source: str, derived: Mapping[str, Any]) -> None:
    for each in registry():
        if each.name in derived:
            each.write(db, document_pk, derived[each.name])
        if each.version and each.applies_to(source):
            key = {"document_pk": document_pk, "name": each.name}
            db.execute(_FORGET_VERSION, key)
            db.execute(_NOTE_VERSION, key | {"version": each.version})


def withdraw(db: Db, document_pk: int) -> None:
    for each in registry():
        each.withdraw(db, document_pk)


def count_flags(db: Db, filters: Filters) -> Counter[str]:
    return sum((Counter(each.count_flags(db, filters)) for each in registry()), Counter())


def outdated_notices(db: Db, filters: Filters | None = None, name: str | None = None) -> list[str]:
    """A notice for each derivation, or the one named, that has yet to read some of the chosen documents."""
    notices = []
    for each in registry():
        if each.version and name in (None, each.name) and (count := _count_outdated(db, each, filters)):
            only = f" -a source={','.join(each.sources)}" if each.sources else ""
            notices.append(
                f"Missing: {each.gives} of {counted(count, 'document')} that an older Harvester read. "
                f"Run `harvester crawl reprocess{only}`."
            )
    return notices


def blind_spots(db: Db, filters: Filters) -> list[str]:
    """Those of the notices that mean that these filters may miss something."""
    concerned = (each.name for each in registry() if filters.wanted_facets().keys() & set(each.where_keys))
    return [notice for name in concerned for notice in outdated_notices(db, filters, name)]


def _count_outdated(db: Db, derivation: Derivation, filters: Filters | None) -> int:
    top_level = func.coalesce(documents.c.root_pk, documents.c.pk)
    done = select(derivations).filter_by(name=derivation.name, document_pk=top_level)
    done = done.where(derivations.c.version >= derivation.version)
    applies = Filters(status=("stored",), source=derivation.sources or ()).on_documents()
    # A document cannot pass by a field that it has yet to be given.
    where = tuple(pair for pair in (filters or Filters()).where if fold(pair[0]) not in derivation.where_keys)
    chosen = replace(filters or Filters(), where=where).on_documents()
    return db.scalar(select(func.count(top_level.distinct())).where(applies, chosen, ~done.exists())) or 0


def matches(db: Db, typed: str, filters: Filters, limit: int) -> list[Match]:
    return [one for each in registry() for one in each.search(db, typed, filters, limit)][:limit]
