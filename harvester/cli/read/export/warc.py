"""`harvester export warc`."""

from pathlib import Path

import click

from harvester.archive import Archive
from harvester.archive.records.filters import Filters
from harvester.cli._archive import archive_option, filter_options, search_option
from harvester.cli._options import out_option
from harvester.cli._output import finish
from harvester.exports.warc import write_warc
from harvester.plural import counted


@click.command()
@out_option("The file to write, such as collection.warc.gz.", is_file=True)
@filter_options
@archive_option
@search_option
def command(archive: Archive, filters: Filters, out: Path) -> None:
    """Write every version of the originals as a web archive, in WARC 1.1.

    Quarantined and failed files are left out, unless --status asks for them.
    """
    written, problems = write_warc(archive, filters, out)
    finish(problems, f"Wrote {counted(written, 'capture')} to {out}.")
