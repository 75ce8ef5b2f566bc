"""Which turns are published."""

from sqlalchemy import Table, Text, cast, literal, select

from harvester.archive.db.schema import documents, parts
from harvester.archive.publishing import Publication, View
from harvester.derived.speeches.store.tables import speeches


def narrow(views: dict[Table, View], publication: Publication, *, is_sqlite: bool) -> None:
    if publication.filters.where:
        chosen, name = publication.chosen, literal("turn ") + cast(speeches.c.number, Text)
        its_parts = select(1).where(parts.c.document_pk == documents.c.pk, parts.c.name == name)
        passes = chosen.on_own_facts() | its_parts.where(chosen.on_parts()).correlate_except(parts).exists()
        passing = select(1).where(documents.c.pk == speeches.c.document_pk, passes)
        views[speeches].rows.append(passing.correlate(speeches).exists())
