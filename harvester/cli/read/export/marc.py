"""`harvester export marc`."""

from pathlib import Path

import click

from harvester.archive import Archive
from harvester.archive.records.filters import Filters
from harvester.cli._archive import archive_option, filter_options, search_option, warn_if_outdated
from harvester.cli._options import out_option
from harvester.cli._output import finish
from harvester.plural import counted


@click.command()
@out_option("The file to write: MARCXML if it ends in .xml, and else ISO 2709 in UTF-8.", is_file=True)
@filter_options
@archive_option
@search_option
def command(archive: Archive, filters: Filters, out: Path) -> None:
    """Write a MARC 21 record for each paper and each opinion.

    For a monthly load: --added-since 31d.
    """
    from harvester.exports.marc.writing import write_marc

    with archive.catalog.read() as db:
        warn_if_outdated(db, filters, "cases")
    written, problems = write_marc(archive, filters, out)
    finish(problems, f"Wrote {counted(written, 'record')} to {out}.")
