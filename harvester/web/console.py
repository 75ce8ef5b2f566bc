"""What the views share: the archive, the worker processes, and one snapshot of the catalog a request."""

import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from flask import current_app, g

from harvester.archive import Archive
from harvester.archive.db.catalog import Db
from harvester.archive.records.filters import Filters
from harvester.archive.review import backlog
from harvester.web.access import Access
from harvester.web.pictures import Painter
from harvester.web.tallies import Tallies


@dataclass(frozen=True, slots=True)
class Console:
    archive: Archive
    painter: Painter
    access: Access
    tallies: Tallies
    # In every form. Another site cannot read it, and so cannot send it.
    token: str = field(default_factory=secrets.token_urlsafe)
    # What the cookie of each signed-in browser holds. Signing out makes any copy of it worthless.
    sign_ins: set[str] = field(default_factory=set)


def console() -> Console:
    found: Console = current_app.extensions["console"]
    return found


def snapshot() -> Db:
    if "db" not in g:
        g.closing = ExitStack()
        g.db = g.closing.enter_context(console().archive.catalog.read())
    db: Db = g.db
    return db


def end_snapshot(_: BaseException | None = None) -> None:
    if g.pop("db", None) is not None:
        g.closing.close()


@contextmanager
def changing() -> Iterator[Db]:
    end_snapshot()
    with console().archive.catalog.write() as db:
        yield db
    console().tallies.outdate(backlog.measure, backlog.awaiting_worker)


def on_show() -> Filters:
    """What nobody has accepted is no part of a published collection."""
    return Filters(status=("stored",) if console().access.read_only else ())
