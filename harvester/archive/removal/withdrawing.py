"""Withdraws a document, and brings it back. Its id stays behind, so that no crawl collects it again."""

from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from sqlalchemy import LargeBinary, Table, delete, func, insert, or_, select, update

from harvester.archive import decisions, derivations
from harvester.archive.db.catalog import AnyRow, Db, batches
from harvester.archive.db.schema import documents, ledger, pages, removals
from harvester.archive.decisions import Decision
from harvester.archive.ledger import transitions
from harvester.archive.ledger.needs import Needs
from harvester.archive.records import contents, facets
from harvester.archive.records.filters import STATUSES, Filters
from harvester.archive.search.indexes import index_of
from harvester.errors import UsageError
from harvester.records import top_level_id

_WITHDRAWN = "A person withdrew it."
# What describes it stays, so that the filters can still choose it for erasing.
_NO_ORIGINAL = dict.fromkeys(("version_pk", "sha256", "md5", "size"))
_LEDGER_STATE = ("trouble", "reason", "held_pk", "troubled_pk")


@dataclass(frozen=True, slots=True)
class Target:
    pk: int
    id: str
    status: str
    title: str | None


_TARGETS = select(*documents.c["pk", "id", "status", "title"]).order_by(documents.c.id)


def targets(db: Db, ids: Sequence[str], filters: Filters) -> list[Target]:
    """The top-level documents that pass the filters, withdrawn or not; only those named, if any are."""
    filters = replace(filters, status=filters.status or STATUSES)
    chosen = _TARGETS.where(documents.c.root_pk.is_(None), filters.on_documents())
    if not ids:
        return [Target(*row) for row in db.execute(chosen)]
    for record_id in ids:
        _refuse_unless_top_level(db, record_id)
    named = batches(sorted(set(ids)))
    return [Target(*row) for some in named for row in db.execute(chosen.where(documents.c.id.in_(some)))]


def count_members_left(db: Db, filters: Filters) -> int:
    """The members that pass the filters while their container does not."""
    taken = select(documents.c.pk).where(filters.on_documents()).correlate(None)
    left = documents.c.root_pk.is_not(None) & documents.c.root_pk.not_in(taken)
    return db.scalar(select(func.count()).select_from(documents).where(left, filters.on_documents())) or 0


def withdraw(db: Db, target: Target) -> int:
    """Gives the number of the decision."""
    set_aside(db, target.pk)
    return decisions.add(db, "withdraw", target.id, {}, target.id)


def set_aside(db: Db, pk: int) -> None:
    """Move the records and their pages into `removals`. Versions and originals stay where they are."""
    in_family = or_(documents.c.pk == pk, documents.c.root_pk == pk)
    family = db.execute(select(documents).where(in_family).order_by(documents.c.pk != pk, "pk")).all()
    entries = db.execute(select(ledger).where(ledger.c.document_pk == pk)).all()
    kept = {"records": [_with_pages(db, row) for row in family], "entries": list(map(_state_of, entries))}
    derived = {each.name: each.pack(db, pk) for each in derivations.registry()}
    removal = {"document_pk": pk, "sha256": family[0].sha256, "size": family[0].size, "is_erased": False}
    db.execute(insert(removals), removal | {"kept": kept | {"derived": derived}})

    contents.withdraw_text(db, pk)
    db.execute(update(documents).where(documents.c.pk == pk), _NO_ORIGINAL)
    contents.show_trouble(db, pk, "withdrawn", _WITHDRAWN)
    derivations.withdraw(db, pk)
    for entry in entries:
        transitions.make(db, transitions.WITHDRAW, entry.pk)


def removal_of(db: Db, record_id: str) -> Decision | None:
    """The decision by which the record, or its container, is out of the collection."""
    made = decisions.since(db, 0, top_level_id(record_id))
    return next((each for each in reversed(made) if each.kind in ("withdraw", "erase")), None)


def restore(db: Db, record_id: str) -> None:
    found = select(removals).join(documents).where(documents.c.id == record_id)
    removal = db.execute(found).one()
    pk, (root, *members) = removal.document_pk, removal.kept["records"]
    db.execute(delete(removals).where(removals.c.document_pk == pk))
    db.execute(update(documents).where(documents.c.pk == pk), _unpacked(documents, root))
    _restore_text(db, pk, root)
    for member in members:
        added = db.execute(insert(documents).returning(documents.c.pk), _unpacked(documents, member))
        _restore_text(db, added.scalar_one(), member)
    for each in derivations.registry():
        each.restore(db, pk, removal.kept["derived"].get(each.name))
    for entry in removal.kept["entries"]:
        transitions.make(db, transitions.UNDO, entry["pk"], **entry["state"])


def _refuse_unless_top_level(db: Db, record_id: str) -> None:
    found = db.execute(select(documents.c.root_pk).where(documents.c.id == record_id)).first()
    if found is None:
        raise UsageError(f"The archive has no record '{record_id}'. `harvester search` gives ids.")
    if found.root_pk is not None:
        container = db.scalar(select(documents.c.id).where(documents.c.pk == found.root_pk))
        raise UsageError(f"{record_id} is inside another file, which holds its bytes. Remove {container}.")


def _with_pages(db: Db, record: AnyRow) -> dict[str, Any]:
    its = db.execute(select(pages).where(pages.c.document_pk == record.pk).order_by(pages.c.number))
    return _packed(record) | {"pages": list(map(_packed, its))}


def _state_of(entry: AnyRow) -> dict[str, Any]:
    state = asdict(Needs.of(entry._mapping)) | {name: getattr(entry, name) for name in _LEDGER_STATE}
    return {"pk": entry.pk, "state": state}


def _restore_text(db: Db, pk: int, record: Mapping[str, Any]) -> None:
    facets.forget(db, pk)
    facets.index(db, [{**record, "pk": pk}])
    if record["pages"]:
        db.execute(insert(pages), [_unpacked(pages, page) | {"document_pk": pk} for page in record["pages"]])
        index_of(db).add(db, [pk])


def _packed(row: AnyRow) -> dict[str, Any]:
    """As JSON can hold it."""
    values = row._asdict().items()
    return {name: b64encode(value).decode() if isinstance(value, bytes) else value for name, value in values}


def _unpacked(table: Table, packed: Mapping[str, Any]) -> dict[str, Any]:
    """Without its key, which another row may have by now."""
    row = {name: value for name, value in packed.items() if name in table.c and name != "pk"}
    binary = (name for name in row if isinstance(table.c[name].type, LargeBinary) and row[name] is not None)
    return row | {name: b64decode(row[name]) for name in binary}
