"""--similar, for the exports of text."""

from collections.abc import Iterable, Iterator

import click

from harvester import values
from harvester.archive.db.catalog import Db
from harvester.archive.records.filters import Filters
from harvester.cli._options import Parsed
from harvester.plural import counted
from harvester.records import Record


def _resemblance(value: str) -> float:
    if not (least := values.fraction(value)):
        raise ValueError("at 0 every text would be a duplicate. Try 0.8")
    return least


unique_option = click.option(
    "--unique", is_flag=True, help="Leave out a record whose text an earlier one has."
)
similar_option = click.option(
    "--similar",
    type=Parsed("share", _resemblance),
    help="Leave out a record whose text resembles an earlier one's this much, such as 0.8.",
)


class Duplicates:
    """Finds what --similar leaves out, and says what each record duplicates."""

    def __init__(self, db: Db, filters: Filters, similar: float | None) -> None:
        self._ids: set[str] = set()
        if similar is None:
            return
        from harvester.exports.duplicates import duplicates

        for record_id, original, resemblance in duplicates(db, filters, similar):
            self._ids.add(record_id)
            click.echo(f"{record_id} duplicates {original} ({resemblance:.2f})", err=True)
        click.echo(f"Left out {counted(len(self._ids), 'duplicate')}.", err=True)

    def drop(self, records: Iterable[Record]) -> Iterator[Record]:
        return (record for record in records if record.id not in self._ids)

    def drop_in_families(self, families: Iterable[list[Record]]) -> Iterator[list[Record]]:
        """The members of a duplicate stand alone, if they are none themselves."""
        for family in families:
            if family[0].id in self._ids:
                yield from ([member] for member in self.drop(family))
            else:
                yield list(self.drop(family))
