"""The catalog as the public may see it.

Each table is hidden behind a temporary view of its own name, which lacks the rows and values that are not
published. So no query can reach those, and no page has to remember to leave them out.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from sqlalchemy import (
    JSON,
    ColumnElement,
    Table,
    case,
    cast,
    column,
    event,
    false,
    func,
    literal_column,
    null,
    select,
    table,
    true,
)

from harvester.archive.db.catalog import AnySelect, Catalog, Db
from harvester.archive.db.public_ids import public_id
from harvester.archive.db.schema import documents, facets, pages, versions
from harvester.archive.db.subjects import all_tables, subject_keys, subject_modules
from harvester.archive.records import columns
from harvester.archive.records.facets import TAG, fold
from harvester.archive.records.filters import Filters
from harvester.archive.records.headings import HEADING_KEYS
from harvester.archive.search import cells
from harvester.errors import UsageError

# The metadata that any catalogue would show. All other keys are private until the keeper names them, and so
# are these where they are columns of her sheet.
PUBLIC_KEYS = (
    *HEADING_KEYS,
    *("creator", "publisher", "subject", "keywords", "language", "issn", "created", "modified", "published"),
    *("captured_at", "date_issued", "volume", "part", "edition", "first_page", "collection"),
    *subject_keys("PUBLIC_KEYS"),
)
# How the collection is run. Tables that hang from no record are private too.
_PRIVATE_TABLES = ("ledger", "removals", "version_members")
# In place of the `method` of a page that the filters leave out.
WITHHELD = "withheld"
_SECRET_PARAMETER = r"[?&;][^=&;]*(token|key|sig|auth|secret|pass|sess|sid|credential|ticket|code)[^=&;]*="


@dataclass(frozen=True, slots=True)
class Publication:
    filters: Filters = field(default_factory=Filters)
    # The private fields that the keeper has named.
    shown: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if set(self.filters.status) - {"stored"}:
            raise UsageError("Only stored documents can be published. Leave out --status.")

    @property
    def chosen(self) -> Filters:
        return replace(self.filters, status=("stored",))

    @property
    def narrows_pages(self) -> bool:
        """Whether a published document may have withheld pages. Those count as not primary."""
        return self.filters.concern_parts or bool(self.filters.against_pages())

    def shows(self, name: str) -> bool:
        return _spelt(name) in map(_spelt, self.shown)


@dataclass(slots=True)
class View:
    """What a table loses. A subject's `store/publishing.py` may add to it, in a function `narrow`."""

    rows: list[ColumnElement[bool]] = field(default_factory=list)
    values: dict[str, ColumnElement[Any]] = field(default_factory=dict)

    def hide(self, hidden: ColumnElement[Any], where: ColumnElement[bool], instead: Any = None) -> None:
        name = str(hidden.key)
        self.values[name] = case((where, instead), else_=self.values.get(name, hidden))


def withhold_pages(views: dict[Table, View], where: ColumnElement[bool]) -> None:
    """They keep their places, without their words, and search passes over them."""
    blanks = {"method": WITHHELD, "text": "", "html": None, "boxes": None, "search_extra": None}
    for hidden, instead in blanks.items():
        views[pages].hide(pages.c[hidden], where, instead)


@contextmanager
def publishing(catalog: Catalog, publication: Publication) -> Iterator[None]:
    """Meanwhile this process can read only what is published, and can change nothing."""
    with catalog.read() as db:
        statements = list(_statements(db, publication))

    def cover(connection: Any, record: Any) -> None:
        record.info[cells.HIDDEN] = [key for key in HEADING_KEYS if not publication.shows(key)]
        for statement in statements:
            connection.execute(statement)
        connection.commit()

    event.listen(catalog.engine, "connect", cover)
    catalog.disconnect()
    try:
        yield
    finally:
        event.remove(catalog.engine, "connect", cover)
        catalog.disconnect()


def id_on_show(db: Db, record_id: str) -> str | None:
    """The id that a record has here, from its own or its public one."""
    is_meant = documents.c.public_id.in_([record_id, public_id(record_id)])
    found: str | None = db.scalar(select(documents.c.id).where(is_meant))
    return found


def is_whole(db: Db, record_id: str) -> bool:
    """If not, its original would give away what is withheld."""
    withheld = select(1).select_from(pages.join(documents)).where(pages.c.method == WITHHELD)
    return not db.scalar(select(withheld.where(documents.c.id == record_id).exists()))


def next_page_on_show(db: Db, record_id: str, after: int) -> int | None:
    found = select(pages.c.number).join(documents).where(documents.c.id == record_id, pages.c.number > after)
    number: int | None = db.scalar(found.where(pages.c.method != WITHHELD).order_by(pages.c.number).limit(1))
    return number


def private_columns(db: Db, publication: Publication) -> list[str]:
    """Those of the keeper's sheets that would be public if another had given them. Ask before publishing."""
    found = columns.of_documents(is_sqlite=db.dialect.name == "sqlite").select_from(documents)
    found = found.where(publication.chosen.on_documents())
    public = set(map(_spelt, PUBLIC_KEYS))
    names = db.scalars(found.distinct())
    return sorted(each for each in names if _spelt(each) in public and not publication.shows(each))


def _statements(db: Db, publication: Publication) -> Iterator[str]:
    is_sqlite = db.dialect.name == "sqlite"
    real, temporary = ("main", "temp") if is_sqlite else (db.scalar(select(func.current_schema())), "pg_temp")
    tables = all_tables().sorted_tables
    views = {each: View(_rows_of(each, temporary)) for each in tables}
    _narrow(views, publication, is_sqlite=is_sqlite)
    for module in subject_modules("store.publishing"):
        module.narrow(views, publication, is_sqlite=is_sqlite)
    for each in tables:
        compiled = _selection(each, views[each]).compile(
            # Another style would double each % sign.
            dialect=type(db.dialect)(paramstyle="named"),  # type: ignore[call-arg]
            schema_translate_map={None: real},
            render_schema_translate=True,
            compile_kwargs={"literal_binds": True},
        )
        yield f"CREATE TEMPORARY VIEW {each.name} AS {compiled}"


def _rows_of(child: Table, temporary: str) -> list[ColumnElement[bool]]:
    """A row is published if all that it belongs to is."""
    if child is documents or child is pages:
        # Search needs the keys of all pages. It shows one only by way of its document.
        return []
    if child.name in _PRIVATE_TABLES or not child.foreign_keys:
        return [false()]
    rows: list[ColumnElement[bool]] = []
    for link in child.foreign_keys:
        owner = table(link.column.table.name, column(link.column.name), schema=temporary).alias("owner")
        is_published = select(1).where(owner.c[link.column.name] == link.parent).exists()
        rows.append(link.parent.is_(None) | is_published if link.parent.nullable else is_published)
    return rows


def _selection(source: Table, view: View) -> AnySelect:
    columns = (view.values.get(each.name, each).label(each.name) for each in source.c)
    return select(*columns).select_from(source).where(*view.rows)


def _narrow(views: dict[Table, View], publication: Publication, *, is_sqlite: bool) -> None:
    record, version = views[documents], views[versions]
    record.rows.append(publication.chosen.on_documents())
    record.values |= {"links": as_json("[]"), "layers": as_json("{}")}
    version.rows.append(versions.c.status == "stored")
    version.values["http_headers"] = as_json("[]")
    for source, view in ((documents, record), (versions, version)):
        view.values["reason"] = cast(null(), source.c.reason.type)
        if not publication.shows("url"):
            address = func.lower(source.c.url)
            view.hide(source.c.url, ~address.startswith("http") | address.regexp_match(_SECRET_PARAMETER))
    if not publication.shows("id"):
        parent = documents.alias("container")
        public_parent = select(parent.c.public_id).where(parent.c.id == documents.c.parent)
        record.values |= {"id": documents.c.public_id, "parent": public_parent.scalar_subquery()}
    if not publication.shows("tags"):
        record.values["tags"] = as_json("[]")
    _narrow_metadata(views, publication, is_sqlite=is_sqlite)
    _narrow_by_filters(views, publication)


def _narrow_metadata(views: dict[Table, View], publication: Publication, *, is_sqlite: bool) -> None:
    public = sorted(map(_spelt, PUBLIC_KEYS))
    named = sorted({*map(_spelt, publication.shown), *publication.shown} - {TAG})
    of_sheet = columns.of_documents(is_sqlite=is_sqlite)
    for source in (documents, versions):
        pairs = func.json_each(source.c.metadata).table_valued("key", "value").alias("pair")
        key: ColumnElement[str] = pairs.c.key
        is_public = _spelt_in_sql(key).in_(public) & (key.not_in(of_sheet) if source is documents else true())
        gather = func.json_group_object if is_sqlite else func.json_object_agg
        kept = select(gather(key, pairs.c.value))
        kept = kept.where(key.in_(named) | _spelt_in_sql(key).in_(named) | is_public)
        views[source].values["metadata"] = func.coalesce(kept.scalar_subquery(), as_json("{}"))

    key, (heading,) = _spelt_in_sql(facets.c.key), of_sheet.selected_columns
    has_column = of_sheet.where(_spelt_in_sql(heading) == key).exists()
    is_column = select(1).where(documents.c.pk == facets.c.document_pk, has_column).correlate(facets).exists()
    tags = [TAG] if publication.shows("tags") else []
    views[facets].rows.append(key.in_(named + tags) | key.in_(public) & ~is_column)


def _narrow_by_filters(views: dict[Table, View], publication: Publication) -> None:
    chosen = publication.chosen
    if chosen != Filters(status=chosen.status, source=chosen.source, tag=chosen.tag):
        # A member that passes without its container stands alone.
        passing = select(documents.c.pk).where(documents.c.root_pk.is_(None), chosen.on_documents())
        views[documents].hide(documents.c.root_pk, documents.c.root_pk.not_in(passing.correlate(None)))
    if publication.narrows_pages:
        passes = select(1).where(documents.c.pk == pages.c.document_pk, chosen.on_pages())
        withhold_pages(views, ~passes.correlate(pages).exists())


def as_json(literal: str) -> ColumnElement[Any]:
    return func.json(literal_column(f"'{literal}'"), type_=JSON)


def _spelt(name: str) -> str:
    """As a page shows it, too: `date_issued` is "Date issued" there."""
    return fold(name.replace("_", " "))


def _spelt_in_sql(name: ColumnElement[str]) -> ColumnElement[str]:
    return func.lower(func.replace(name, "_", " "))
