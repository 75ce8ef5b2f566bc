"""The title and the bibliographic metadata that find a document. They are indexed with its first page."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import func, select, update

from harvester.archive.db.catalog import Db
from harvester.archive.db.public_ids import public_id
from harvester.archive.db.schema import documents, pages
from harvester.archive.db.subjects import subject_keys
from harvester.archive.records import columns
from harvester.archive.search.cells import cell_line
from harvester.records import top_level_id

# No other metadata is indexed, since a snippet would show it to the readers of a published collection.
HEADING_KEYS = ("author", "authors", "citation", *subject_keys("HEADING_KEYS"), "subjects", "isbn", "doi")
_LONGEST = 20_000


def heading_of(record: Mapping[Any, Any]) -> str:
    """A line for each value in a row of `documents`. One from the keeper's sheet names its column."""
    record_id, metadata = record["id"], record["metadata"]
    of_sheet = columns.of_record(record["source"], record["layers"]).intersection(HEADING_KEYS)
    others = (metadata.get(key) for key in HEADING_KEYS if key not in of_sheet)
    lists = (found if isinstance(found, list) else [found] for found in others)
    values = [record["title"], *(value for each in lists for value in each)]
    if "collection" in metadata and public_id(record_id) == record_id:
        # A publisher's collection knows a document by the key in its id.
        values.append(top_level_id(record_id).partition("/")[2])
    lines = [" ".join(str(value).split()) for value in values if value and isinstance(value, str | int)]
    lines += [cell_line(key, metadata[key]) for key in sorted(of_sheet)]
    return "\n".join(dict.fromkeys(lines))[:_LONGEST]


def write_heading(db: Db, document_pk: int, heading: str) -> None:
    """Its pages must be out of the index meanwhile."""
    searched = pages.alias()
    first = select(func.min(searched.c.number))
    first = first.where(searched.c.document_pk == document_pk, searched.c.search_extra.is_not(None))
    place = (pages.c.document_pk == document_pk) & (pages.c.number == first.scalar_subquery())
    db.execute(update(pages).where(place).values(search_extra=heading))


def write_all(db: Db) -> None:
    found = select(*documents.c["pk", "id", "source", "title", "metadata", "layers"])
    rows = db.execute(found.where(documents.c.page_count > 0)).mappings()
    for pk, heading in [(row["pk"], heading_of(row)) for row in rows]:
        if heading:
            write_heading(db, pk, heading)
