"""The pages that a walk has yet to visit, and what each gave the last time.

A page is `due` until it is `done`, or has `failed` for a passing cause. When a host has nothing due, its walk
is over. The next one makes the pages `idle`, and visits those that it is led to again.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal
from urllib.parse import urlsplit

from sqlalchemy import StaticPool, bindparam, create_engine, func, insert, select, update

from extractors.listings.addresses import identity
from harvester.archive.db.catalog import Db, batches
from harvester.sources.site.store.tables import site_pages

# Why a page is visited: the operator `named` it, it `continues` a listing, a sitemap has `mapped` it, or a
# page has `linked` to it.
Reason = Literal["named", "continues", "mapped", "linked"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Page:
    url: str
    reason: Reason
    # The links between it and a named page, not counting pagers.
    depth: int = 0
    # How many pages in a row of its listing have had nothing new.
    barren: int = 0
    # A public host led to it, so it may not lead to a private address.
    public_only: bool = False
    # What its link's row says, in case it turns out to be a file.
    caption: dict[str, Any] = field(default_factory=dict)
    # A sitemap's word on when it last changed.
    lastmod: str | None = None
    # How many documents it gave the last time.
    documents: int = 0

    @property
    def key(self) -> str:
        return identity(self.url)

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""


_COLUMNS = [each.name for each in fields(Page)]
_UPDATE = update(site_pages).where(
    site_pages.c.scope == bindparam("its_scope"), site_pages.c.key == bindparam("its_key")
)


def in_memory() -> Db:
    """A table of its own, for a dry run, which leaves nothing in the catalog."""
    db = create_engine("sqlite://", poolclass=StaticPool).connect()
    site_pages.create(db)
    return db


def begin(db: Db, scope: str, named: Sequence[Page]) -> list[str]:
    """Go on with the walks that were cut short, and begin the others anew. Gives the hosts with work."""
    own = site_pages.c.scope == scope
    hosts = select(site_pages.c.host).where(own, site_pages.c.state == "due").distinct()
    is_over = site_pages.c.host.not_in(db.scalars(hosts).all())
    for before, after in (("done", "idle"), ("failed", "due")):
        db.execute(update(site_pages).where(own, is_over, site_pages.c.state == before).values(state=after))
    add(db, scope, named, trust_lastmod=False)
    return list(db.scalars(hosts))


def due(db: Db, scope: str, host: str, most: int) -> list[Page]:
    """The nearest first."""
    its = site_pages.c.scope == scope, site_pages.c.host == host, site_pages.c.state == "due"
    rows = select(*site_pages.c[tuple(_COLUMNS)]).where(*its).order_by(site_pages.c.depth, site_pages.c.pk)
    return [Page(**row._asdict()) for row in db.execute(rows.limit(most))]


def add(db: Db, scope: str, pages: Iterable[Page], *, trust_lastmod: bool) -> None:
    """Make due those that this walk has not met, or has met only at a greater depth."""
    for batch in batches(pages):
        known = _known(db, scope, [page.key for page in batch])
        new, again = {}, []
        for page in batch:
            row = {name: getattr(page, name) for name in _COLUMNS if name != "documents"}
            if not (old := known.get(page.key)):
                new[page.key] = row | _new_row(scope, page, "due")
            elif old.state == "idle" or page.depth < old.depth:
                is_same = trust_lastmod and page.lastmod is not None and page.lastmod == old.read_lastmod
                again.append(row | _its(scope, page) | {"state": "done" if is_same else "due"})
        if new:
            db.execute(insert(site_pages), list(new.values()))
        if again:
            db.execute(_UPDATE, again)


def unmet(db: Db, scope: str, pages: Sequence[Page]) -> list[Page]:
    """Those that are new to this walk."""
    found = []
    for batch in batches(pages):
        known = _known(db, scope, [page.key for page in batch])
        found += [page for page in batch if page.key not in known or known[page.key].state == "idle"]
    return found


def finish(db: Db, scope: str, page: Page, documents: int) -> None:
    """A page that was meanwhile found to lie nearer stays due, as its links then reach further."""
    done = {"state": "done", "documents": documents, "read_lastmod": page.lastmod, "caption": {}}
    db.execute(_UPDATE.where(site_pages.c.depth == page.depth), _its(scope, page) | done)


def give_up(db: Db, scope: str, page: Page, *, try_again: bool) -> None:
    db.execute(_UPDATE, _its(scope, page) | {"state": "failed" if try_again else "done"})


def documents_by_reach(db: Db, scope: str) -> tuple[int, int]:
    """Those of the pages that this walk has reached, and of those that only the last one did."""
    groups = site_pages.c.state, site_pages.c.reason
    sums = select(*groups, func.sum(site_pages.c.documents)).where(site_pages.c.scope == scope)
    rows = db.execute(sums.group_by(*groups)).all()
    reached = sum(count for state, _, count in rows if state != "idle")
    # What lies behind an unchanged sitemap is left alone on purpose.
    if any(reason == "mapped" for _, reason, _ in rows):
        return reached, 0
    return reached, sum(count for state, _, count in rows if state == "idle")


def forget_unreached(db: Db, scope: str) -> None:
    unreached = site_pages.c.scope == scope, site_pages.c.state == "idle", site_pages.c.documents > 0
    db.execute(update(site_pages).where(*unreached).values(documents=0))


def changed_files(db: Db, scope: str, files: Sequence[Page]) -> set[str]:
    """The keys of those whose `lastmod` is not the one that was noted."""
    changed = set()
    for batch in batches(files):
        known = _known(db, scope, [each.key for each in batch])
        changed |= {
            each.key for each in batch if each.key in known and known[each.key].read_lastmod != each.lastmod
        }
    return changed


def note_files(db: Db, scope: str, files: Sequence[Page]) -> None:
    """Remember the `lastmod` of the files in a sitemap."""
    for batch in batches({each.key: each for each in files}.values()):
        known = _known(db, scope, [each.key for each in batch])
        new, again = [], []
        for each in batch:
            if each.key not in known:
                row = {name: getattr(each, name) for name in _COLUMNS}
                new.append(row | _new_row(scope, each, "idle") | {"read_lastmod": each.lastmod})
            elif known[each.key].read_lastmod != each.lastmod:
                again.append(_its(scope, each) | {"read_lastmod": each.lastmod})
        if new:
            db.execute(insert(site_pages), new)
        if again:
            db.execute(_UPDATE, again)


def _known(db: Db, scope: str, keys: list[str]) -> dict[str, Any]:
    rows = select(*site_pages.c["key", "state", "depth", "read_lastmod"])
    return {
        row.key: row
        for row in db.execute(rows.where(site_pages.c.scope == scope, site_pages.c.key.in_(keys)))
    }


def _new_row(scope: str, page: Page, state: str) -> dict[str, Any]:
    return {"scope": scope, "key": page.key, "host": page.host, "state": state, "documents": 0}


def _its(scope: str, page: Page) -> dict[str, Any]:
    return {"its_scope": scope, "its_key": page.key}
