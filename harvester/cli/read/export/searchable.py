"""`harvester export searchable`."""

import sys
from pathlib import Path

import click

from harvester.archive import Archive
from harvester.archive.records.filters import Filters
from harvester.cli._archive import archive_option, filter_options, search_option
from harvester.cli._options import out_option
from harvester.errors import Exit
from harvester.plural import counted


@click.command()
@out_option()
@filter_options
@archive_option
@search_option
def command(archive: Archive, filters: Filters, out: Path) -> None:
    """Write each PDF and picture as a searchable PDF.

    Invisible words lie over the untouched pages. Stored OCR is not done again, and a PDF that needed none
    is copied as it is. Other types of file are left out.
    """
    from harvester.exports.searchable import write_searchable_files

    written, status = 0, Exit.OK
    with archive.config.open_local_pool() as pool:
        for is_written, problems in write_searchable_files(archive, filters, out, pool):
            if is_written:
                written += 1
            for problem in problems:
                click.echo(problem, err=True)
                status = Exit.NEEDS_ATTENTION
    click.echo(f"Wrote {counted(written, 'searchable PDF')} to {out}.", err=True)
    sys.exit(status)
