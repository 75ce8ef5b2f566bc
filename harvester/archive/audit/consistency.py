"""Checks that the catalog's rows agree with each other."""

from collections.abc import Iterator
from itertools import groupby

from sqlalchemy import ColumnElement, Table, and_, or_, select

from harvester.archive.audit.log import Finding
from harvester.archive.db.catalog import Db
from harvester.archive.db.schema import documents, ledger, pages, version_members, versions
from harvester.archive.records.contents import measure_text

RESTORE = "Restore the catalog from a backup."


def contradictions(db: Db) -> Iterator[Finding]:
    is_root = documents.c.root_pk.is_(None)
    is_shown = versions.c.pk == documents.c.version_pk
    as_root = select(versions).where(is_shown, *_same(versions, "sha256", "md5", "size")).exists()
    as_member = select(version_members).where(
        version_members.c.version_pk == documents.c.version_pk,
        *_same(version_members, "id", "sha256", "size"),
    )
    entries = select(ledger).where(ledger.c.document_pk == documents.c.pk)
    faults = {
        "It does not agree with its version.": and_(is_root, documents.c.sha256.is_not(None), ~as_root),
        "It is no member of its container's version.": and_(~is_root, ~as_member.exists()),
        "It is stored, and names no original.": and_(
            documents.c.status == "stored", documents.c.sha256.is_(None)
        ),
        "It has no entry in the ledger.": and_(is_root, ~entries.exists()),
        "Its entry in the ledger names a version that is gone.": entries.where(
            or_(*(_dangles(pointer) for pointer in ledger.c["held_pk", "troubled_pk", "reread_pk"]))
        ).exists(),
    }
    for fault, condition in faults.items():
        for record_id in db.scalars(select(documents.c.id).where(condition).order_by(documents.c.id)):
            yield Finding("catalog", None, [record_id], f"{fault} {RESTORE}")


def with_altered_text(db: Db) -> list[str]:
    """The records whose pages are not those that were read: in number, or by the hash of their words."""
    shown = select(*documents.c["id", "page_count", "text_sha256"], pages.c.text).outerjoin(pages)
    shown = shown.where(documents.c.status == "stored").order_by(documents.c.pk, pages.c.number)
    altered = []
    rows = db.execute(shown, execution_options={"yield_per": 500})
    for (record_id, page_count, text_sha256), its in groupby(rows, key=lambda row: row[:3]):
        texts = [row.text for row in its if row.text is not None]
        if len(texts) != page_count or measure_text(texts)[1] != text_sha256:
            altered.append(record_id)
    return altered


def _same(table: Table, *names: str) -> list[ColumnElement[bool]]:
    return [table.c[name] == documents.c[name] for name in names]


def _dangles(pointer: ColumnElement[int]) -> ColumnElement[bool]:
    return and_(pointer.is_not(None), ~select(versions).where(versions.c.pk == pointer).exists())
