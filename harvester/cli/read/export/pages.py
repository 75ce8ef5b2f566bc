"""`harvester export pages`."""

import hashlib
from pathlib import Path

import click

from harvester.archive import Archive
from harvester.archive.records import retrieval
from harvester.archive.records.filters import Filters
from harvester.cli._archive import archive_option, filter_options, primary_option, search_option
from harvester.cli._options import out_option
from harvester.cli.read.export._duplicates import Duplicates, similar_option
from harvester.exports.folders.pages import PageFolder
from harvester.records import Record


@click.command()
@out_option()
@similar_option
@filter_options
@primary_option
@archive_option
@search_option
def command(archive: Archive, filters: Filters, out: Path, similar: float | None) -> None:
    """Write a text file for each page, and pages.csv.

    Documents that an earlier export wrote to the folder are written again only if they have changed.
    """
    documents = pages = 0
    with PageFolder(out) as folder, archive.catalog.read() as db:
        records = (record for family in retrieval.families(db, filters) for record in family)
        for record in filter(lambda each: each.pages, Duplicates(db, filters, similar).drop(records)):
            if not folder.holds(record.id, stamp := _stamp(record)):
                folder.write(record.id, stamp, [record])
            documents, pages = documents + 1, pages + len(record.pages)
        others = len(folder) - documents
    click.echo(f"{out} has {pages:,} pages of the {documents:,} chosen documents.", err=True)
    if others:
        click.echo(
            f"It also has {others:,} documents from earlier runs. To leave them out, use an empty folder.",
            err=True,
        )


def _stamp(record: Record) -> str:
    return hashlib.sha256(repr((record.date, record.pages)).encode()).hexdigest()
