"""`harvester export cases`."""

import sys
from pathlib import Path

import click

from harvester.archive import Archive
from harvester.archive.records.filters import Filters
from harvester.cli._archive import archive_option, filter_options, search_option, warn_if_outdated
from harvester.cli._options import form_option, out_option, pdf_option
from harvester.derived.cases.folder.writing import next_step
from harvester.errors import Exit
from harvester.exports.cases import write_cases


@click.command()
@out_option("The folder of cases. Volumes that it holds stay.")
@pdf_option
@form_option
@filter_options
@archive_option
@search_option
def command(archive: Archive, filters: Filters, out: Path, pdf: bool, flowing: bool | None) -> None:
    """Write the cases of the U.S. Reports, as `harvester split` does.

    The filters choose whole volumes: --where volume=502.
    """
    with archive.catalog.read() as db:
        warn_if_outdated(db, filters, "cases")
    tallies, problems = write_cases(archive, filters, out, with_pdfs=pdf, flowing=flowing)
    for line in (*tallies, *problems):
        click.echo(line, err=True)
    if tallies:
        click.echo(next_step(out), err=True)
    else:
        click.echo("No cases were chosen. `harvester crawl scotus` brings them into the archive.", err=True)
    sys.exit(Exit.NEEDS_ATTENTION if problems else Exit.OK)
