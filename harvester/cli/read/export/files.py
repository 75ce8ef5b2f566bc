"""`harvester export files`."""

import sys
from pathlib import Path

import click

from harvester.archive import Archive
from harvester.archive.records.filters import Filters
from harvester.cli._archive import archive_option, filter_options, search_option
from harvester.cli._options import out_option
from harvester.errors import Exit
from harvester.exports.files import write_files


@click.command()
@out_option()
@filter_options
@archive_option
@search_option
def command(archive: Archive, filters: Filters, out: Path) -> None:
    """Copy the originals out, under readable names.

    Quarantined and failed files are left out, unless --status asks for them.
    """
    written, problems = write_files(archive, filters, out)
    for problem in problems:
        click.echo(problem, err=True)
    click.echo(f"Wrote {written:,} files to {out}.", err=True)
    sys.exit(Exit.NEEDS_ATTENTION if problems else Exit.OK)
