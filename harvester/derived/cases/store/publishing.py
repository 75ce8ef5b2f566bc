"""Which cases are published, and without what."""

from sqlalchemy import JSON, Table, cast, false, func, literal_column, select
from sqlalchemy.dialects.postgresql import JSONB

from harvester.archive.db.schema import documents
from harvester.archive.publishing import Publication, View, as_json
from harvester.derived.cases.store import lookup
from harvester.derived.cases.store.tables import cases


def narrow(views: dict[Table, View], publication: Publication, *, is_sqlite: bool) -> None:
    view = views[cases]
    if publication.filters.concern_parts:
        passing = select(1).where(documents.c.pk == cases.c.document_pk, lookup.passes(publication.chosen))
        view.rows.append(passing.correlate(cases).exists())
    if not publication.shows("flags"):
        no_flags = '{"flags": [], "notes": []}'
        details = (
            func.json_patch(cases.c.details, as_json(no_flags))
            if is_sqlite
            else cast(cast(cases.c.details, JSONB).op("||")(literal_column(f"'{no_flags}'")), JSON)
        )
        view.values |= {"details": details, "flagged": false()}
