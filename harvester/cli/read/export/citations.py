"""`harvester export citations`."""

from itertools import chain
from typing import Any

import click

from harvester.archive import Archive
from harvester.archive.records.filters import Filters
from harvester.cli._archive import archive_option, filter_options, warn_if_outdated
from harvester.cli._output import print_json
from harvester.derived.cases.store import citations, lookup


@click.command()
@filter_options
@archive_option
def command(archive: Archive, filters: Filters) -> None:
    """Print each case's citations of the U.S. Reports, one to a line of JSON.

    The filters choose the cases that cite.
    """
    with archive.catalog.read() as db:
        warn_if_outdated(db, filters, "cases")
        chosen = citations.made_by(db, lookup.passes(filters))
        if first := next(chosen, None):
            print_json(map(_as_object, chain([first], chosen)))
        else:
            click.echo("No citations were chosen. `harvester crawl scotus` brings in cases.", err=True)


def _as_object(held: citations.HeldCitation) -> dict[str, Any]:
    return {
        "from": held.citer.id,
        "page": None if held.citer.is_slip else held.citer.page,
        "cited": f"{held.mention.volume} U.S. {held.mention.page}",
        "pin": held.mention.pin,
        "to": held.to,
    }
