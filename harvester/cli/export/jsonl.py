"""`harvester export jsonl`."""

import click

from harvester.archive import Archive
from harvester.archive.records import retrieval
from harvester.archive.records.filters import Filters
from harvester.cli._archive import archive_option, filter_options, primary_option
from harvester.cli._output import print_json
from harvester.exports.jsonl import as_objects


@click.command()
@click.option("--pages", is_flag=True, help="Add each record's pages.")
@click.option("--text", is_flag=True, help="Add each record's text, as one string.")
@click.option("--unique", is_flag=True, help="Leave out a record whose text an earlier one has.")
@filter_options
@primary_option
@archive_option
def command(archive: Archive, filters: Filters, pages: bool, text: bool, unique: bool) -> None:
    """Print every record as one line of JSON."""
    with archive.catalog.read() as db:
        records = retrieval.records(db, filters, with_pages=pages or text, unique=unique)
        print_json(as_objects(records, pages=pages, text=text))
