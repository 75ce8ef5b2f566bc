"""`harvester export speeches`."""

import sys
from itertools import chain
from typing import Any

import click

from harvester.archive import Archive
from harvester.archive.records.filters import Filters
from harvester.cli._archive import archive_option, filter_options, search_option, warn_if_outdated
from harvester.cli._output import print_json
from harvester.derived.speeches.store import turns
from harvester.errors import Exit

_FIELDS = ("kind", "speaker", "name", "role", "text", "page")


@click.command()
@click.option("--speaker", metavar="NAME", help="Only turns whose label or name has these words.")
@filter_options
@archive_option
@search_option
def command(archive: Archive, filters: Filters, speaker: str | None) -> None:
    """Print each speech and prepared statement of the hearings as one line of JSON."""
    with archive.catalog.read() as db:
        warn_if_outdated(db, filters, "speeches")
        chosen = turns.every(db, filters, speaker)
        unread = turns.unread(db, filters)
        if first := next(chosen, None):
            print_json(map(_as_object, chain([first], chosen)))
        elif not unread:
            click.echo("No speeches were chosen. Only the transcript of a hearing has any.", err=True)
    for record_id in unread:
        click.echo(f"{record_id} could not be split into speeches.", err=True)
    if unread:
        click.echo(f"`harvester crawl reprocess -a where={turns.UNREAD}=yes` tries again.", err=True)
        sys.exit(Exit.NEEDS_ATTENTION)


def _as_object(held: turns.HeldTurn) -> dict[str, Any]:
    hearing = {"id": held.document_id, "title": held.title, "date": held.date}
    return hearing | {name: getattr(held.turn, name) for name in _FIELDS}
