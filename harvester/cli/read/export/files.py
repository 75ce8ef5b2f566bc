"""`harvester export files`."""

from pathlib import Path

import click

from harvester.archive import Archive
from harvester.archive.records.filters import Filters
from harvester.cli._archive import archive_option, filter_options, search_option
from harvester.cli._options import out_option
from harvester.cli._output import finish
from harvester.exports.files import write_files
from harvester.plural import counted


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
    finish(problems, f"Wrote {counted(written, 'file')} to {out}.")
