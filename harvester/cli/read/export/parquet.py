"""`harvester export parquet`."""

from importlib.util import find_spec
from pathlib import Path

import click

from harvester.archive import Archive
from harvester.archive.records import retrieval
from harvester.archive.records.filters import Filters
from harvester.cli._archive import archive_option, filter_options, primary_option, search_option
from harvester.cli._options import out_option
from harvester.cli.read.export._duplicates import Duplicates, similar_option, unique_option
from harvester.errors import HarvesterError
from harvester.plural import counted


@click.command()
@out_option("The file to write.", is_file=True)
@unique_option
@similar_option
@filter_options
@primary_option
@archive_option
@search_option
def command(archive: Archive, filters: Filters, out: Path, unique: bool, similar: float | None) -> None:
    """Write a table with a row for each page, for pandas, R or DuckDB."""
    if not find_spec("pyarrow"):
        raise HarvesterError(
            "Parquet needs pyarrow. In Harvester's folder, run: .venv/bin/pip install --editable '.[parquet]'"
        )
    from harvester.exports.parquet import write_parquet

    with archive.catalog.read() as db:
        records = retrieval.records(db, filters, with_pages=True, unique=unique)
        rows = write_parquet(db, filters, Duplicates(db, filters, similar).drop(records), out)
    click.echo(f"Wrote {counted(rows, 'page')} to {out}.", err=True)
