"""What a record shows: its own row, its members' rows, and their pages in the search index."""

import hashlib
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import bindparam, case, delete, insert, select, update

from extractors.model import Document, Page
from harvester.archive.db.catalog import Db, batches
from harvester.archive.db.schema import documents, pages
from harvester.archive.records import facets, headings, parts
from harvester.archive.search.indexes import index_of
from harvester.items import Description

# A top-level document and its members.
IN_FAMILY = (documents.c.pk == bindparam("root")) | (documents.c.root_pk == bindparam("root"))

_ROOT = select(documents).where(documents.c.pk == bindparam("root"))
_MEMBERS = select(*documents.c["pk", "id", "status", "text_sha256"]).where(
    documents.c.root_pk == bindparam("root")
)
_UPDATE = update(documents).where(documents.c.pk == bindparam("root"))
_ADD_MEMBERS = insert(documents).returning(documents.c.pk, sort_by_parameter_order=True)
_ADD_PAGES = insert(pages)
_PAGE_PKS = select(pages.c.pk).join(documents).where(IN_FAMILY).order_by(pages.c.pk)
_PIECE = 2**20
_SPACE = re.compile(r"\s")
_NO_TEXT: dict[str, Any] = {
    "page_count": 0,
    "words": 0,
    "best_quality": None,
    "text_sha256": None,
    "language": None,
    "links": [],
}


class Rendering:
    """The rows for a document and its members, worked out before the transaction to keep that short."""

    def __init__(self, record_id: str, document: Document, descriptions: Mapping[str, Description]) -> None:
        self.rows: list[dict[str, Any]] = []
        self.pages: list[list[dict[str, Any]]] = []
        for id_, parent, part in document.walk(record_id):
            description = descriptions.get(id_) or Description()
            self.rows.append({"id": id_, "parent": parent, **_row(part, description)})
            self.pages.append([_page_row(page, description) for page in part.content.pages])


def show(db: Db, root_pk: int, rendering: Rendering, provenance: Mapping[str, Any]) -> bool:
    """Replace what the record and its members show, and say whether any status or text has changed."""
    old = db.execute(_ROOT, {"root": root_pk}).one()
    before = {(old.id, old.status, old.text_sha256)}
    if old.sha256:
        before |= _clear(db, root_pk)
    shared = {**provenance, "tags": old.tags, "source": old.source}
    root, *members = (row | shared for row in rendering.rows)
    root |= facets.merged(root["layers"] | {"listed": old.layers["listed"]})
    db.execute(_UPDATE, {"root": root_pk, **root})
    pks = [root_pk]
    if members:
        for member in members:
            member |= facets.merged(member["layers"]) | {"root_pk": root_pk}
        pks += db.scalars(_ADD_MEMBERS, members)
    rows = [row | {"pk": pk} for pk, row in zip(pks, [root, *members], strict=True)]
    facets.forget(db, root_pk)
    facets.index(db, rows)
    _add_pages(db, rows, rendering.pages)
    return before != {(row["id"], row["status"], row["text_sha256"]) for row in rows}


def show_trouble(db: Db, pk: int, status: str, reason: str | None) -> None:
    db.execute(_UPDATE, {"root": pk, "status": status, "reason": reason})


def shown_version(db: Db, root_pk: int) -> int | None:
    version_pk: int | None = db.execute(_ROOT, {"root": root_pk}).one().version_pk
    return version_pk


def withdraw_text(db: Db, root_pk: int) -> None:
    """Take the record's pages and members out of the collection, and its number. Its bytes stay."""
    _clear(db, root_pk)
    db.execute(_UPDATE, {"root": root_pk, "version": None, **_NO_TEXT})


def redescribe(db: Db, root_pk: int, layers: Mapping[str, Any], tags: list[str]) -> None:
    old = db.execute(_ROOT, {"root": root_pk}).one()
    row: dict[str, Any] = facets.merged(layers) | {"tags": tags}
    db.execute(_UPDATE, {"root": root_pk, **row})
    facets.forget(db, root_pk)
    facets.index(db, [row | {"pk": root_pk}])
    if tags != old.tags:
        db.execute(update(documents).where(documents.c.root_pk == root_pk).values(tags=tags))
    heading = headings.heading_of(old._asdict() | row)
    if old.page_count and heading != headings.heading_of(old._mapping):
        index_of(db).remove(db, [root_pk])
        headings.write_heading(db, root_pk, heading)
        index_of(db).add(db, [root_pk])


def set_repeated_pages(db: Db, pk: int, numbers: Collection[int]) -> None:
    """Search all of a stored document's pages but these, whose text a better document has as well."""
    described = db.execute(_ROOT, {"root": pk}).mappings().one()
    index_of(db).remove(db, [pk])
    extra = case((pages.c.number.not_in(list(numbers)), ""))
    db.execute(update(pages).filter_by(document_pk=pk).values(search_extra=extra))
    headings.write_heading(db, pk, headings.heading_of(described))
    index_of(db).add(db, [pk])


def measure_text(texts: Iterable[str]) -> tuple[int, str | None]:
    """The number of words on these pages, and their hash if there are any."""
    words, digest = 0, hashlib.sha256()
    for text in (piece for whole in texts for piece in _pieces(whole)):
        if page_words := text.split():
            words += len(page_words)
            digest.update(" ".join(page_words).encode() + b" ")
    return words, digest.hexdigest() if words else None


def _pieces(text: str) -> Iterator[str]:
    """Cut between words. A list of all the words of a long text would take ten times its size."""
    start = 0
    while space := _SPACE.search(text, start + _PIECE):
        yield text[start : space.start()]
        start = space.start()
    yield text[start:]


def _clear(db: Db, root_pk: int) -> set[tuple[str, str, str | None]]:
    members = db.execute(_MEMBERS, {"root": root_pk}).all()
    for pks in batches([root_pk, *(member.pk for member in members)]):
        index_of(db).remove(db, pks)
        parts.forget(db, pks)
        db.execute(delete(pages).where(pages.c.document_pk.in_(pks)))
    db.execute(delete(documents).where(documents.c.root_pk == root_pk))
    return {(member.id, member.status, member.text_sha256) for member in members}


def _add_pages(
    db: Db, rows: Sequence[Mapping[str, Any]], their_pages: Sequence[list[dict[str, Any]]]
) -> None:
    added = []
    for row, its_pages in zip(rows, their_pages, strict=True):
        page_rows = [page | {"document_pk": row["pk"]} for page in its_pages]
        if first := next((page for page in page_rows if page["search_extra"] is not None), None):
            first["search_extra"] = headings.heading_of(row)
        added += page_rows
    if added:
        db.execute(_ADD_PAGES, added)
        # The text is at hand, and a long one should not be in memory twice.
        pks = db.scalars(_PAGE_PKS, {"root": rows[0]["pk"]}).all()
        sources = ((pk, page["text"], page["search_extra"]) for pk, page in zip(pks, added, strict=True))
        index_of(db).add_soon(db, (source for source in sources if source[2] is not None))


def _row(document: Document, description: Description) -> dict[str, Any]:
    content = document.content
    words, text_sha256 = measure_text(page.text for page in content.pages)
    return {
        "name": document.name.rpartition("/")[2],
        "status": document.status,
        "reason": document.reason,
        **asdict(document.digest),
        "mime": document.claims.content,
        "type_claims": asdict(document.claims),
        "language": content.metadata.get("language"),
        "links": content.links,
        "page_count": content.page_count,
        "words": words,
        "text_sha256": text_sha256,
        "best_quality": max(
            (page.quality for page in content.pages if page.quality is not None), default=None
        ),
        "layers": {
            "embedded": facets.layer(content.title, content.date, content.metadata),
            "described": facets.layer(description.title, description.date, description.metadata),
        },
    }


def _page_row(page: Page, description: Description) -> dict[str, Any]:
    searchable = description.searchable and page.number not in description.repeated_pages
    return {
        "number": page.number,
        "label": page.label,
        "method": page.method,
        "quality": page.quality,
        "text": page.text,
        "html": page.html,
        "boxes": page.boxes,
        "search_extra": "" if searchable else None,
    }
