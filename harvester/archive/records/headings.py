"""The title and the bibliographic metadata that find a document. They are indexed with its first page."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import func, select, update

from harvester.archive.db.catalog import Db
from harvester.archive.db.public_ids import public_id
from harvester.archive.db.schema import documents, pages
from harvester.archive.db.subjects import subject_keys

# No other metadata is indexed, since a snippet would show it to the readers of a published collection.
HEADING_KEYS = ("author", "authors", "citation", *subject_keys("HEADING_KEYS"), "subjects", "isbn", "doi")
_LONGEST = 20_000


def heading_of(record_id: str, title: str | None, metadata: Mapping[str, Any]) -> str:
    """A line for each value."""
    lists = (found if isinstance(found := metadata.get(key), list) else [found] for key in HEADING_KEYS)
    values = [title, *(value for each in lists for value in each)]
    if "collection" in metadata and public_id(record_id) == record_id:
        # A publisher's collection knows a document by the key in its id.
        values.append(record_id.partition("!/")[0].partition("/")[2])
    lines = (" ".join(str(value).split()) for value in values if value and isinstance(value, str | int))
    return "\n".join(dict.fromkeys(lines))[:_LONGEST]


def write_heading(db: Db, document_pk: int, heading: str) -> None:
    """Its pages must be out of the index meanwhile."""
    searched = pages.alias()
    first = select(func.min(searched.c.number))
    first = first.where(searched.c.document_pk == document_pk, searched.c.search_extra.is_not(None))
    place = (pages.c.document_pk == document_pk) & (pages.c.number == first.scalar_subquery())
    db.execute(update(pages).where(place).values(search_extra=heading))


def write_all(db: Db) -> None:
    found = select(*documents.c["pk", "id", "title", "metadata"]).where(documents.c.page_count > 0)
    for pk, heading in [(row.pk, heading_of(row.id, row.title, row.metadata)) for row in db.execute(found)]:
        if heading:
            write_heading(db, pk, heading)
