"""Whether a web page is read whole or as an article. The choice stays with the document."""

from sqlalchemy import ColumnElement, delete, insert, select, update

from extractors.types import mimes
from harvester.archive.db.catalog import AnyRow, Db
from harvester.archive.db.schema import documents, ledger, tasks, versions
from harvester.archive.ledger import transitions
from harvester.archive.records.filters import Filters


def choose_in_scope(db: Db, run_pk: int, scope: str, as_article: bool) -> None:
    """For what the same command has fetched before, which a listing may no longer name."""
    fetched = select(ledger.c.document_pk).where(ledger.c.scope == scope)
    choose(db, run_pk, documents.c.pk.in_(fetched), as_article)


def choose_on_list(db: Db, run_pk: int, filters: Filters, as_article: bool) -> None:
    """For the documents on the run's list that pass the filters."""
    listed = select(ledger.c.document_pk).join(tasks).where(tasks.c.run_pk == run_pk)
    choose(db, run_pk, documents.c.pk.in_(listed) & filters.on_documents(), as_article)


def choose(db: Db, run_pk: int, chosen: ColumnElement[bool], as_article: bool) -> None:
    """Pages that are held as the other kind of text go on the run's list, to be read again."""
    differing = chosen & documents.c.as_article.is_distinct_from(as_article)
    # A running job has read the old choice.
    claimed = select(ledger.c.pk).join(documents).where(differing, ledger.c.claimed_by.is_not(None))
    for entry_pk in db.scalars(claimed).all():
        transitions.make(db, transitions.OVERRULE, entry_pk)
    is_open = (tasks.c.entry_pk == ledger.c.pk) & (tasks.c.run_pk == run_pk) & tasks.c.outcome.is_(None)
    held = (
        select(ledger.c.pk, ledger.c.need, tasks.c.action, tasks.c.may_download)
        .select_from(documents.join(versions, versions.c.pk == documents.c.version_pk))
        .join(ledger, ledger.c.pk == versions.c.entry_pk)
        .outerjoin(tasks, is_open)
        .where(differing, documents.c.status == "stored", documents.c.mime.in_([mimes.HTML, mimes.XHTML]))
    )
    for entry in db.execute(held).all():
        _read_again(db, run_pk, entry)
    db.execute(update(documents).where(differing).values(as_article=as_article))


def _read_again(db: Db, run_pk: int, entry: AnyRow) -> None:
    """The ledger keeps the need, so a run that is stopped leaves no page with the wrong text for good."""
    later = transitions.State()
    if entry.action == "refresh" and entry.need is None:
        later["download"] = "refresh"
    transitions.make(db, transitions.REQUEST_REREAD, entry.pk, **later)
    db.execute(delete(tasks).where(tasks.c.run_pk == run_pk, tasks.c.entry_pk == entry.pk))
    task = {"run_pk": run_pk, "entry_pk": entry.pk, "lane": "", "action": "reread"}
    db.execute(insert(tasks), task | {"may_download": bool(entry.may_download)})
