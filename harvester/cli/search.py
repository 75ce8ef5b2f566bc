"""`harvester search`."""

from collections.abc import Iterable
from dataclasses import asdict

import click

from harvester.archive import Archive, derivations
from harvester.archive.db.catalog import Db
from harvester.archive.derivations import Match
from harvester.archive.records.filters import Filters
from harvester.archive.records.hits import Hit, search
from harvester.cli._archive import archive_option, filter_options, warn_if_outdated
from harvester.cli._options import json_option
from harvester.cli._output import print_json


@click.command()
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--limit", type=click.IntRange(1, 10**9), default=20, metavar="N", help="Hits to show.  [default: 20]"
)
@json_option
@filter_options
@archive_option
def command(archive: Archive, filters: Filters, query: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Find the pages that hold some words, and cases of the U.S. Reports.

    A page must hold them all. Put a phrase in double quotes: '"judicial immunity" Mireles'.

    A case is found by its parties, citation (502 U.S. 12), docket (91-311) or date (1991-10-21).
    """
    typed = " ".join(query)
    with archive.catalog.read() as db:
        warn_if_outdated(db, filters)
        hits = search(db, typed, filters, limit=limit)
        # What is derived comes first, but leaves half the room to pages.
        room = limit - min(len(hits), limit // 2)
        matches = [one for each in derivations.registry() for one in each.search(db, typed, filters, room)]
        matches = matches[:room]
        hits = hits[: limit - len(matches)]
        if as_json:
            print_json([*(match.fields for match in matches), *map(asdict, hits)])
            return
        for match in matches:
            _print_match(match)
        for hit in hits:
            print_hit(hit, _parts_at(db, hit))
    if not hits and not matches:
        click.echo("Nothing was found. Try fewer words, or fewer filters.", err=True)


def _parts_at(db: Db, hit: Hit) -> list[str]:
    return [part for each in derivations.registry() if (part := each.part_at(db, hit.id, hit.page))]


def _print_match(match: Match) -> None:
    click.echo(f"{click.style(match.title, bold=True)}, {match.citation}")
    click.secho(f"  {match.place}", dim=True)
    click.echo(f"  {match.summary}\n")


def print_hit(hit: Hit, parts: Iterable[str] = ()) -> None:
    printed = f" (printed as {hit.label})" if hit.label and hit.label != str(hit.page) else ""
    click.echo(f"{click.style(hit.title or hit.id, bold=True)}, page {hit.page}{printed}")
    click.secho(f"  {', in '.join([hit.id, *parts])}", dim=True)
    snippet = hit.snippet
    for start, end in reversed(hit.highlights):
        snippet = snippet[:start] + click.style(snippet[start:end], fg="yellow", bold=True) + snippet[end:]
    click.echo(f"  {snippet}\n")
