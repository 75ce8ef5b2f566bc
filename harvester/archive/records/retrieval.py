"""Records, pages and versions, read back from the catalog."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from sqlalchemy import ColumnElement, bindparam, func, or_, select

from extractors.model import Page, Status, TypeClaims
from harvester.archive.db.catalog import AnyRow, Db, batches
from harvester.archive.db.schema import capture_order, documents, ledger, pages, versions
from harvester.archive.records.contents import IN_FAMILY, measure_text
from harvester.archive.records.facets import overlay
from harvester.archive.records.filters import Filters
from harvester.records import Record

_RECORD_FIELDS = tuple(each.name for each in fields(Record) if each.name != "pages")
_RECORDS = select(documents.c.pk, *documents.c[_RECORD_FIELDS])
_PAGES = select(*(pages.c[each.name] for each in fields(Page))).order_by(pages.c.number)
_FAMILY = _RECORDS.where(IN_FAMILY)
_PKS = bindparam("pks", expanding=True, type_=documents.c.pk.type)
_FAMILIES = _RECORDS.add_columns(func.coalesce(documents.c.root_pk, documents.c.pk).label("top_pk")).where(
    or_(documents.c.pk.in_(_PKS), documents.c.root_pk.in_(_PKS))
)
_BATCH = 500


@dataclass(frozen=True, slots=True)
class Version:
    """One kept capture. Only a good one has a number."""

    number: int | None
    status: Status
    reason: str | None
    sha256: str
    md5: str
    size: int
    url: str
    name: str
    content_type: str | None
    type_claims: dict[str, str | None]
    fetched_at: str
    captured_at: str
    metadata: dict[str, Any]
    http_status: int | None
    # Pairs of name and value.
    http_headers: list[list[str]]


_VERSIONS = select(*(versions.c[each.name] for each in fields(Version)))


def records(db: Db, filters: Filters, *, with_pages: bool = False, unique: bool = False) -> Iterator[Record]:
    """In the order of their ids, a few at a time. With `unique`, only the first record with each text."""
    column = documents.c
    chosen = select(column.pk).where(filters.on_documents()).order_by(column.id)
    if unique:
        place = func.row_number().over(partition_by=column.text_sha256, order_by=column.id).label("place")
        ranked = select(*column["pk", "id", "text_sha256"], place).where(filters.on_documents()).subquery().c
        chosen = (
            select(ranked.pk).where(or_(ranked.place == 1, ranked.text_sha256.is_(None))).order_by(ranked.id)
        )
    its_pages = _PAGES.where(pages.c.document_pk == bindparam("pk"), filters.on_pages())
    # The selection is sorted once, and as keys alone. A query for each batch would filter all rows each time.
    for pks in batches(array("q", db.scalars(chosen.execution_options(yield_per=_BATCH)))):
        for row in db.execute(_RECORDS.where(column.pk.in_(pks)).order_by(column.id)).all():
            found = _record(row)
            if with_pages and found.page_count:
                found.pages = [Page(*page) for page in db.execute(its_pages, {"pk": row.pk})]
            yield found


def metadata(db: Db, filters: Filters) -> Iterator[dict[str, Any]]:
    """That of each chosen record, in flat memory."""
    chosen = select(documents.c.metadata).where(filters.on_documents())
    yield from db.scalars(chosen.execution_options(yield_per=_BATCH))


def metadata_of_texts(db: Db, filters: Filters) -> Iterator[dict[str, Any]]:
    """That of each chosen record with pages. A member also has what `listed_metadata` gives."""
    root = documents.alias()
    chosen = select(documents.c.metadata, root.c.layers).outerjoin(root, root.c.pk == documents.c.root_pk)
    chosen = chosen.where(filters.on_documents(), documents.c.page_count > 0)
    for own, layers in db.execute(chosen.execution_options(yield_per=_BATCH)):
        yield (_said_of(layers) | own) if layers else own


def listed_metadata(db: Db, record_id: str) -> dict[str, Any]:
    """What the listing and the source say of the top-level document that is, or holds, this record."""
    root = documents.alias()
    is_its_root = root.c.pk == func.coalesce(documents.c.root_pk, documents.c.pk)
    found = select(root.c.layers).select_from(documents).join(root, is_its_root)
    return _said_of(db.execute(found.where(documents.c.id == record_id)).scalar_one())


def _said_of(layers: dict[str, Any]) -> dict[str, Any]:
    said: dict[str, Any] = overlay(layers["listed"], layers.get("described", {}))["metadata"]
    return said


def text(db: Db, filters: Filters, record_id: str) -> str:
    """Of the record's pages that pass the filters."""
    its_pk = select(documents.c.pk).where(documents.c.id == record_id).scalar_subquery()
    found = select(pages.c.text).where(pages.c.document_pk == its_pk, filters.on_pages())
    return "\n\n".join(db.scalars(found.order_by(pages.c.number)))


def families(db: Db, filters: Filters) -> Iterator[list[Record]]:
    """The records with their pages, each top-level one followed by its members in the container's order.

    A member whose top-level record does not pass the filters stands alone.
    """
    column, root = documents.c, documents.alias()
    holders = select(func.coalesce(column.root_pk, column.pk)).where(filters.on_documents())
    chosen = _FAMILY.where(filters.on_documents()).order_by(column.root_pk.is_not(None), column.pk)
    its_pages = _PAGES.where(pages.c.document_pk == bindparam("pk"), filters.on_pages())

    def with_pages(row: AnyRow) -> Record:
        return replace(_record(row), pages=[Page(*page) for page in db.execute(its_pages, {"pk": row.pk})])

    for root_pk in db.scalars(select(root.c.pk).where(root.c.pk.in_(holders)).order_by(root.c.id)).all():
        rows = db.execute(chosen, {"root": root_pk}).all()
        is_whole = rows and rows[0].pk == root_pk
        yield from ([*map(with_pages, group)] for group in ([rows] if is_whole else ([row] for row in rows)))


def records_where(db: Db, condition: ColumnElement[bool]) -> list[Record]:
    return [_record(row) for row in db.execute(_RECORDS.where(condition).order_by(documents.c.id))]


def record(db: Db, record_id: str, *, with_pages: bool = False) -> Record | None:
    row = db.execute(_RECORDS.where(documents.c.id == record_id)).first()
    if row is None:
        return None
    found = _record(row)
    if with_pages:
        found.pages = [Page(*page) for page in db.execute(_PAGES.where(pages.c.document_pk == row.pk))]
    return found


def page(db: Db, record_id: str, number: int) -> Page | None:
    row = db.execute(
        _PAGES.join(documents).where(documents.c.id == record_id, pages.c.number == number)
    ).first()
    return Page(*row) if row else None


def with_members(db: Db, document_pks: list[int]) -> list[list[Record]]:
    """For each top-level document, its record and then those of all its members, without their pages."""
    found: dict[int, list[Record]] = {pk: [] for pk in document_pks}
    for row in db.execute(_FAMILIES, {"pks": document_pks}):
        found[row.top_pk].append(_record(row))
    return [sorted(found[pk], key=lambda each: each.id) for pk in document_pks]


def family_pages(db: Db, document_pk: int) -> dict[str, list[Page]]:
    """The pages of a top-level document and its members, by the SHA-256 of their file.

    Pages that have been altered in the catalog are left out, so that they are read again.
    """
    in_family = or_(documents.c.pk == document_pk, documents.c.root_pk == document_pk)
    rows = db.execute(
        _PAGES.add_columns(*documents.c["pk", "sha256", "text_sha256"]).join(documents).where(in_family)
    )
    found: dict[tuple[int, str, str | None], list[Page]] = {}
    for *values, pk, sha256, text_sha256 in rows:
        found.setdefault((pk, sha256, text_sha256), []).append(Page(*values))
    return {
        sha256: its_pages
        for (_, sha256, text_sha256), its_pages in found.items()
        if measure_text(page.text for page in its_pages)[1] == text_sha256
    }


def members(db: Db, record_id: str) -> list[Record]:
    """The records directly inside this one."""
    return records_where(db, is_inside(record_id))


def is_inside(record_id: str) -> ColumnElement[bool]:
    return documents.c.id.between(f"{record_id}!/", f"{record_id}!0") & (documents.c.parent == record_id)


def history(db: Db, record_id: str) -> list[Version]:
    """Every kept capture of a top-level document, oldest first."""
    kept = _VERSIONS.join(documents, documents.c.pk == versions.c.document_pk).where(
        documents.c.id == record_id
    )
    return [Version(*row) for row in db.execute(kept.order_by(capture_order, versions.c.pk))]


def held_captures(db: Db, record_ids: Sequence[str]) -> dict[str, set[str]]:
    """For each of these documents, the times of the listed captures that gave a good version."""
    held = select(documents.c.id, ledger.c.captured_at).join(ledger).where(ledger.c.held_pk.is_not(None))
    found: dict[str, set[str]] = {}
    for batch in batches(record_ids):
        for record_id, time in db.execute(held.where(documents.c.id.in_(batch))):
            found.setdefault(record_id, set()).add(time)
    return found


def version(db: Db, version_pk: int) -> Version:
    return Version(*db.execute(_VERSIONS.where(versions.c.pk == version_pk)).one())


def ids_containing(db: Db, fragment: str, limit: int = 5) -> list[str]:
    found = select(documents.c.id).where(documents.c.id.icontains(fragment, autoescape=True))
    return list(db.scalars(found.order_by(documents.c.id).limit(limit)))


def _record(row: AnyRow) -> Record:
    values: dict[str, Any] = dict(zip(_RECORD_FIELDS, row[1:], strict=False))
    values["type_claims"] = TypeClaims(**row.type_claims)
    return Record(**values)
