"""`harvester export jsonl`."""

import click

from harvester.archive import Archive
from harvester.archive.records import retrieval
from harvester.archive.records.filters import Filters
from harvester.cli._archive import archive_option, filter_options, primary_option, search_option
from harvester.cli._output import print_json
from harvester.cli.read.export._duplicates import Duplicates, similar_option, unique_option
from harvester.exports.documents.jsonl import as_objects


@click.command()
@click.option("--pages", is_flag=True, help="Add each record's pages.")
@click.option("--text", is_flag=True, help="Add each record's text, as one string.")
@unique_option
@similar_option
@filter_options
@primary_option
@archive_option
@search_option
def command(
    archive: Archive, filters: Filters, pages: bool, text: bool, unique: bool, similar: float | None
) -> None:
    """Print every record as one line of JSON."""
    with archive.catalog.read() as db:
        records = retrieval.records(db, filters, with_pages=pages or text, unique=unique)
        print_json(as_objects(Duplicates(db, filters, similar).drop(records), pages=pages, text=text))
