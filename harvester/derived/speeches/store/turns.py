"""Keeps the turns of transcripts, and reads them back."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import ColumnElement, and_, delete, false, func, insert, or_, select, true

from extractors.hearings.model import Role, Span, Turn
from extractors.hearings.names import fold
from harvester.archive.db.catalog import AnyRow, Db
from harvester.archive.db.schema import documents
from harvester.archive.records import parts
from harvester.archive.records.contents import IN_FAMILY
from harvester.archive.records.filters import Filters
from harvester.derived.speeches.parts import as_parts
from harvester.derived.speeches.store.tables import speeches

NAME = "speeches"
# In the metadata of a transcript whose splitting failed.
UNREAD = "speeches_unread"

_FAMILY = select(documents.c.pk).where(IN_FAMILY)
_TRANSCRIPTS = select(speeches.c.document_pk).where(
    speeches.c.document_pk.in_(_FAMILY), speeches.c.number == 1
)
_TURNS = select(speeches, documents.c.id, documents.c.title, documents.c.date).join(documents)
_PLAIN_FIELDS = ("kind", "speaker", "name", "role", "heading", "page")


class HeldTurn(NamedTuple):
    document_id: str
    # Its place in the transcript, from 1.
    number: int
    turn: Turn
    # The transcript's.
    title: str | None
    date: str | None


class Speaker(NamedTuple):
    label: str
    name: str | None
    role: Role | None
    turns: int


def keep(db: Db, root_pk: int, transcripts: Mapping[str, Sequence[Turn]]) -> None:
    """Replace the turns of a top-level document and its members. `transcripts` are by record id."""
    forget(db, root_pk)
    for record_id, turns in transcripts.items():
        document_pk = db.scalars(select(documents.c.pk).where(documents.c.id == record_id)).one()
        rows = [
            {
                **{name: getattr(turn, name) for name in (*_PLAIN_FIELDS, "spans", "text")},
                "document_pk": document_pk,
                "number": number,
                "speaker_words": f" {fold(turn.speaker or '')} {fold(turn.name or '')} ",
            }
            for number, turn in enumerate(turns, 1)
        ]
        db.execute(insert(speeches), rows)
        parts.replace(db, document_pk, NAME, list(as_parts(turns)))


def kept(db: Db, root_pk: int) -> dict[str, list[Turn]]:
    """What `keep` was given."""
    transcripts: dict[str, list[Turn]] = {}
    found = _TURNS.where(speeches.c.document_pk.in_(_FAMILY)).order_by(speeches.c.number)
    for held in map(_held, db.execute(found, {"root": root_pk})):
        transcripts.setdefault(held.document_id, []).append(held.turn)
    return transcripts


def forget(db: Db, root_pk: int) -> None:
    for document_pk in db.scalars(_TRANSCRIPTS, {"root": root_pk}).all():
        db.execute(delete(speeches).where(speeches.c.document_pk == document_pk))
        parts.replace(db, document_pk, NAME, [])


def every(db: Db, filters: Filters, speaker: str | None = None) -> Iterator[HeldTurn]:
    """By record id, and in each transcript's order. Only one transcript is in memory at a time."""
    has_turns = documents.c.pk.in_(select(speeches.c.document_pk).where(speeches.c.number == 1))
    chosen = select(documents.c.pk).where(has_turns, filters.on_documents()).order_by(documents.c.id)
    of_filter = [_is_by(each) for each in filters.wanted_facets().get("speaker", [""])]
    its_turns = _TURNS.where(_is_by(speaker), or_(*of_filter)).order_by(speeches.c.number)
    for document_pk in db.scalars(chosen).all():
        yield from map(_held, db.execute(its_turns.where(speeches.c.document_pk == document_pk)).all())


def unread(db: Db, filters: Filters) -> list[str]:
    """The ids of the transcripts whose splitting failed. None can pass by a speaker, so that is not asked."""
    where = [pair for pair in filters.where if fold(pair[0]) != "speaker"]
    chosen = replace(filters, where=(*where, (UNREAD, "yes")))
    return list(db.scalars(select(documents.c.id).where(chosen.on_documents()).order_by(documents.c.id)))


def of_paper(db: Db, record_id: str, speaker: str | None, limit: int, offset: int) -> list[HeldTurn]:
    """Those of a record and of the files in it."""
    found = _TURNS.where(_is_in(record_id), _is_by(speaker)).order_by(documents.c.id, speeches.c.number)
    return [_held(row) for row in db.execute(found.limit(limit).offset(offset))]


def speakers(db: Db, record_id: str) -> list[Speaker]:
    """In the order in which they first speak. One person with several labels is listed once."""
    person = (func.coalesce(speeches.c.name, speeches.c.speaker), speeches.c.name, speeches.c.role)
    found = select(func.min(speeches.c.speaker), *person[1:], func.count()).select_from(
        speeches.join(documents)
    )
    found = found.where(_is_in(record_id), speeches.c.kind == "speech").group_by(*person)
    return [Speaker(*row) for row in db.execute(found.order_by(func.min(speeches.c.number)))]


def has_turns(db: Db, record_id: str) -> bool:
    return db.scalar(select(speeches.c.number).join(documents).where(_is_in(record_id)).limit(1)) is not None


def _is_by(speaker: str | None) -> ColumnElement[bool]:
    """Every word typed is one of the label or the name: `Bernanke`, `Ben Bernanke`, `the chairman`."""
    if not speaker:
        return true()
    words = fold(speaker).split()
    return and_(*(speeches.c.speaker_words.contains(f" {word} ") for word in words)) if words else false()


def _is_in(record_id: str) -> ColumnElement[bool]:
    return (documents.c.id == record_id) | documents.c.id.between(f"{record_id}!/", f"{record_id}!0")


def _held(row: AnyRow) -> HeldTurn:
    plain = {name: getattr(row, name) for name in _PLAIN_FIELDS}
    turn = Turn(**plain, paragraphs=row.text.split("\n\n"), spans=[Span(*each) for each in row.spans])
    return HeldTurn(row.id, row.number, turn, row.title, row.date)
