"""`harvester export bagit`."""

from pathlib import Path

import click

from harvester.archive import Archive
from harvester.archive.records.filters import Filters
from harvester.cli._archive import archive_option, filter_options, search_option
from harvester.cli._options import out_option
from harvester.cli._output import finish
from harvester.exports.bag import write_bag
from harvester.plural import counted
from harvester.summary import readable_size


@click.command()
@out_option("A new or empty folder.")
@filter_options
@archive_option
@search_option
def command(archive: Archive, filters: Filters, out: Path) -> None:
    """Write a BagIt bag of the originals, with their records and pages.

    Quarantined and failed files have only their record in it, unless --status asks for them.
    """
    payload = write_bag(archive, filters, out)
    finish(
        [f"{problem} The bag has only its record." for problem in payload.problems],
        f"Wrote a bag of {counted(payload.records, 'record')} and {counted(payload.originals, 'original')}, "
        f"{readable_size(payload.bytes)}, to {out}.",
    )
