"""`harvester changes`."""

from dataclasses import asdict

import click

from harvester.archive import Archive
from harvester.archive.records import changes
from harvester.archive.records.filters import Filters
from harvester.cli._archive import archive_option, filter_options
from harvester.cli._options import json_option
from harvester.cli._output import print_json, print_table


@click.command()
@json_option
@filter_options
@archive_option
def command(archive: Archive, filters: Filters, as_json: bool) -> None:
    """List what is new, revised, or gone from its source, the latest first.

    A crawl with refresh=1 finds the last two. Here --added-since applies to the time of the change.
    """
    with archive.catalog.read() as db:
        found = changes.latest(db, filters)
        if as_json:
            print_json(map(asdict, found))
        elif rows := [(each.at, each.change, each.id) for each in found]:
            print_table(["At", "Change", "Id"], rows)
        else:
            click.echo("Nothing that passes the filters has changed.", err=True)
