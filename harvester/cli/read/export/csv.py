"""`harvester export csv`."""

from pathlib import Path

import click

from harvester.archive import Archive
from harvester.archive.records.filters import Filters
from harvester.cli._archive import archive_option, filter_options, search_option
from harvester.cli._options import out_option
from harvester.exports.sheet import write_sheet


@click.command()
@out_option("The file to write.", is_file=True)
@filter_options
@archive_option
@search_option
def command(archive: Archive, filters: Filters, out: Path) -> None:
    """Write a sheet of metadata, with a row for each record.

    A cell that could run as a formula gets an apostrophe in front.
    """
    click.echo(f"Wrote {write_sheet(archive, filters, out):,} records to {out}.", err=True)
