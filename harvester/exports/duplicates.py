"""The records of a selection that repeat an earlier one, in the same words or nearly."""

from collections.abc import Iterator

from extractors.text.comparing.resemblance import find_duplicates
from harvester.archive.db.catalog import Db
from harvester.archive.records import retrieval
from harvester.archive.records.filters import Filters


def duplicates(db: Db, filters: Filters, least: float) -> Iterator[tuple[str, str, float]]:
    """Each one's id, the id of the record that it repeats, and their resemblance.

    Only the pages that pass the filters are compared.
    """
    ids: list[str] = []

    def texts() -> Iterator[str]:
        for record in retrieval.records(db, filters, with_pages=True):
            if (text := record.text).strip():
                ids.append(record.id)
                yield text

    for each in find_duplicates(texts(), lambda place: retrieval.text(db, filters, ids[place]), least):
        yield ids[each.place], ids[each.original], each.resemblance
