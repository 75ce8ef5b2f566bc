"""Enters what a spider has listed into the catalog, and puts it on the run's list."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import bindparam, delete, func, insert, select, update

from harvester.archive.db.catalog import AnyRow, Db
from harvester.archive.db.schema import documents, ledger, tasks
from harvester.archive.ledger import articles, transitions
from harvester.archive.ledger.needs import Needs
from harvester.archive.records import contents, facets
from harvester.items import Action, ListedDocument
from harvester.values import is_web_address

# What a ledger row has from the listing. When one changes, a given-up document gets new attempts.
_DIRECTIONS = ("url", "expected_type", "details")
# In `details`: what the listing last said of the content.
_STAMP = "content_stamp"
_UPDATE = update(ledger).where(ledger.c.pk == bindparam("entry"))


@dataclass(frozen=True, slots=True, kw_only=True)
class Lister:
    """The run that lists."""

    run_pk: int
    scope: str
    tags: list[str]
    refresh: bool
    list_only: bool
    as_article: bool | None = None


def record_id(listed: ListedDocument) -> str:
    return f"{listed.source}/{listed.key}"


def enter(db: Db, lister: Lister, listing: Sequence[ListedDocument], *, public_only: bool) -> None:
    """Each listed document must name its source."""
    if not listing:
        return
    listing = _without_withdrawn(db, lister, listing)
    document_pks = _enter_documents(db, lister, listing)
    rows = {}
    for listed in listing:
        row = _ledger_row(listed, document_pks[record_id(listed)], lister.scope, public_only)
        rows[row["document_pk"], row["captured_at"]] = row
    on_list = (tasks.c.entry_pk == ledger.c.pk) & (tasks.c.run_pk == lister.run_pk)
    known = select(ledger, tasks.c.run_pk).outerjoin(tasks, on_list)
    new_tasks = []
    for old in db.execute(known.where(ledger.c.document_pk.in_(document_pks.values()))).all():
        if again := rows.pop((old.document_pk, old.captured_at), None):
            task = _list_again(db, lister, old, again)
            if old.run_pk is None:
                new_tasks.append(task)
    if rows:
        added = db.execute(insert(ledger).returning(ledger.c.pk, ledger.c.host), list(rows.values()))
        new_tasks += [_task(lister, pk, host, "fetch") for pk, host in added]
    if new_tasks:
        db.execute(insert(tasks), new_tasks)
    if lister.as_article is not None:
        articles.choose(db, lister.run_pk, documents.c.pk.in_(document_pks.values()), lister.as_article)


def due_entry(db: Db, listed: ListedDocument, run_pk: int) -> int | None:
    """The document's ledger row, if the run has yet to start on it."""
    its_row = (documents.c.id == record_id(listed), ledger.c.captured_at == (listed.captured_at or ""))
    is_due = (tasks.c.run_pk == run_pk, tasks.c.outcome.is_(None), ledger.c.claimed_by.is_(None))
    rows = select(ledger.c.pk).select_from(tasks.join(ledger).join(documents))
    pk: int | None = db.scalar(rows.where(*its_row, *is_due))
    return pk


def _without_withdrawn(db: Db, lister: Lister, listing: Sequence[ListedDocument]) -> list[ListedDocument]:
    """A withdrawn document counts as skipped. Nothing that a listing says of it is kept."""
    named = documents.c.id.in_({record_id(each) for each in listing})
    found = select(documents.c.id, func.min(ledger.c.pk)).join(ledger).group_by(documents.c.id)
    withdrawn = dict(db.execute(found.where(named, documents.c.status == "withdrawn")).all())
    if withdrawn:
        db.execute(
            delete(tasks).where(tasks.c.run_pk == lister.run_pk, tasks.c.entry_pk.in_(withdrawn.values()))
        )
        skipped = [_task(lister, pk, "", None) | {"outcome": "skipped"} for pk in withdrawn.values()]
        db.execute(insert(tasks), skipped)
    return [each for each in listing if record_id(each) not in withdrawn]


def _enter_documents(db: Db, lister: Lister, listing: Sequence[ListedDocument]) -> dict[str, int]:
    firsts: dict[str, ListedDocument] = {}
    said: dict[str, list[dict[str, Any]]] = {}
    for listed in listing:
        firsts.setdefault(record_id(listed), listed)
        said.setdefault(record_id(listed), []).append(
            facets.layer(listed.title, listed.date, listed.metadata)
        )
    pks = {}
    known = select(*documents.c["pk", "id", "layers", "tags", "url", "version"]).where(
        documents.c.id.in_(said)
    )
    for old in db.execute(known).all():
        pks[old.id] = old.pk
        _update_document(db, old, firsts[old.id], said[old.id], lister.tags)
    new = [
        {"id": id_, "source": first.source, "status": "pending", "url": first.url, "name": first.name}
        | {"tags": lister.tags, **facets.merged({"listed": facets.layer(**facets.overlay(*said[id_]))})}
        for id_, first in firsts.items()
        if id_ not in pks
    ]
    if new:
        added = db.execute(insert(documents).returning(documents.c.id, documents.c.pk), new)
        pks |= dict(added.all())
        facets.index(db, (row | {"pk": pks[str(row["id"])]} for row in new))
    return pks


def _update_document(
    db: Db, old: AnyRow, listed: ListedDocument, said: list[dict[str, Any]], tags: list[str]
) -> None:
    # A held document keeps the address that it came from, until a new version comes from another.
    if old.version is None and old.url != listed.url and not listed.captured_at:
        db.execute(update(documents).where(documents.c.pk == old.pk).values(url=listed.url))
    layers = old.layers | {"listed": facets.layer(**facets.overlay(old.layers["listed"], *said))}
    all_tags = list(dict.fromkeys([*old.tags, *tags]))
    if layers != old.layers or all_tags != old.tags:
        contents.redescribe(db, old.pk, layers, all_tags)


def _ledger_row(listed: ListedDocument, document_pk: int, scope: str, public_only: bool) -> dict[str, Any]:
    return {
        "document_pk": document_pk,
        "captured_at": listed.captured_at or "",
        "scope": scope,
        "need": "fetch",
        "host": urlsplit(listed.url).hostname if is_web_address(listed.url) else "",
        "url": listed.url,
        "name": listed.name,
        "expected_type": listed.expected_type,
        "details": listed.details | ({_STAMP: listed.stamp} if listed.stamp else {}),
        "request": listed.request,
        "public_only": public_only,
    }


def _list_again(db: Db, lister: Lister, old: AnyRow, row: Mapping[str, Any]) -> dict[str, Any]:
    is_changed = old.trouble != "rejected" and any(getattr(old, name) != row[name] for name in _DIRECTIONS)
    stamp = row["details"].get(_STAMP)
    is_unread = old.trouble == "failed" and not old.given_up
    is_edited = stamp is not None and (stamp != old.details.get(_STAMP) or is_unread)
    needs = Needs.of(old._mapping)
    wanted: Action | None = None
    if old.held_pk is None and old.need is None and (is_changed or not old.given_up):
        wanted = "fetch"
    elif old.held_pk is not None and (is_edited or (lister.refresh and old.need is None)):
        wanted = "refresh"
    download = needs.download
    is_dealt_with = old.run_pk is not None
    # A refresh that was merely asked for outlives its run only if it is queued for workers.
    if is_edited or (not is_dealt_with and (wanted == "fetch" or lister.list_only)):
        download = download or wanted
    if is_changed or download != needs.download:
        move = transitions.LIST_CHANGED if is_changed else transitions.LIST_AGAIN
        transitions.make(db, move, old.pk, download=download)
    action = old.need or wanted
    listed = dict(row, need=old.need, scope=lister.scope if old.need or download else old.scope)
    if changes := {name: value for name, value in listed.items() if value != getattr(old, name)}:
        db.execute(_UPDATE, {"entry": old.pk, **changes})
    task = _task(lister, old.pk, "" if action == "reread" else row["host"], action)
    if action is None:
        left_as = old.trouble if old.trouble in ("failed", "quarantined") else "skipped"
        task["outcome"] = "unchanged" if old.held_pk is not None else left_as
    return task


def _task(lister: Lister, entry_pk: int, lane: str, action: str | None) -> dict[str, Any]:
    task = {"run_pk": lister.run_pk, "entry_pk": entry_pk, "lane": lane, "action": action}
    return task | {"outcome": None, "may_download": True}
