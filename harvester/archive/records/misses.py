"""Filters that name what no record has. Their empty answer would look like a true one."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from sqlalchemy import select

from harvester.archive.db.catalog import Db
from harvester.archive.db.schema import documents, facets, part_facets
from harvester.archive.records.facets import TAG, fold
from harvester.archive.records.filters import Filters

_MOST_VALUES_COMPARED = 2000


def misses(db: Db, filters: Filters) -> Iterator[str]:
    """A sentence for each source, tag and `where` that nothing in the archive has."""
    for source in filters.source:
        if db.scalar(select(documents.c.pk).filter_by(source=source).limit(1)) is None:
            held = db.scalars(select(documents.c.source).distinct())
            yield f"Nothing in the archive has the source '{source}'.{_nearest(source, held)}"
    for key, value in (*((TAG, tag) for tag in filters.tag), *filters.where):
        key, value = fold(key), fold(value)
        if has_facet(db, key, value):
            continue
        if key == TAG or has_facet(db, key):
            wanted = f"the tag '{value}'" if key == TAG else f"{key}={value}"
            yield f"Nothing in the archive has {wanted}.{_nearest(value, _known(db, 'value', key=key))}"
        else:
            yield f"Nothing in the archive has the key '{key}'.{_nearest(key, _known(db, 'key'))}"


def has_facet(db: Db, key: str, value: str | None = None) -> bool:
    """Whether any document or part has this key, or this value for it."""
    wanted = {"key": key} if value is None else {"key": key, "value": value}
    lookups = (select(table.c.key).filter_by(**wanted).limit(1) for table in (facets, part_facets))
    return any(db.scalar(lookup) is not None for lookup in lookups)


def _known(db: Db, column: str, **having: str) -> Iterator[str]:
    for table in (facets, part_facets):
        distinct = select(table.c[column]).filter_by(**having).distinct().order_by(table.c[column])
        yield from db.scalars(distinct.limit(_MOST_VALUES_COMPARED))


def _nearest(typed: str, known: Iterable[str]) -> str:
    names = sorted(set(known))
    near = get_close_matches(typed, names, n=1, cutoff=0.75) or [name for name in names if typed in name]
    return f" Did you mean '{near[0]}'?" if typed and near else ""
