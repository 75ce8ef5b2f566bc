"""`harvester export xhtml`."""

from pathlib import Path

import click

from harvester.archive import Archive
from harvester.archive.records import retrieval
from harvester.archive.records.filters import Filters
from harvester.cli._archive import archive_option, filter_options, primary_option, search_option
from harvester.cli._options import out_option
from harvester.cli.read.export._duplicates import Duplicates, similar_option
from harvester.exports.documents.xhtml import write_xhtml
from harvester.plural import counted


@click.command()
@out_option()
@similar_option
@filter_options
@primary_option
@archive_option
@search_option
def command(archive: Archive, filters: Filters, out: Path, similar: float | None) -> None:
    """Write an XHTML file for each document, with its members inside.

    Documents that are not stored are left out, unless --status asks for them.
    """
    with archive.catalog.read() as db:
        families = Duplicates(db, filters, similar).drop_in_families(retrieval.families(db, filters))
        chosen = (family for family in families if filters.status or family[0].status == "stored")
        click.echo(f"Wrote {counted(write_xhtml(chosen, out), 'file')} to {out}.", err=True)
