"""`harvester search`."""

import re
from dataclasses import asdict
from itertools import pairwise

import click

from harvester.archive import Archive, derivations
from harvester.archive.derivations import Match
from harvester.archive.records.filters import Filters
from harvester.archive.results.hit import Hit
from harvester.cli._archive import archive_option, filter_options, search_in, subjects_on, warn_if_outdated
from harvester.cli._options import json_option
from harvester.cli._output import print_json
from harvester.plural import counted


class _SearchCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`-qualified` is a word to leave out. A space in front keeps it from being taken for options."""
        marked = []
        for before, word in pairwise(["", *args]):
            is_value = before.startswith("--") and before not in ("--json", "--count")
            marked.append(f" {word}" if re.match(r"-[^-].", word) and not is_value else word)
        return super().parse_args(ctx, marked)


@click.command(cls=_SearchCommand, epilog=subjects_on("search"))
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--limit", type=click.IntRange(1, 10**9), default=20, metavar="N", help="Hits to show.  [default: 20]"
)
@click.option("--count", "only_count", is_flag=True, help="Print only the number of pages.")
@json_option
@filter_options
@archive_option
def command(
    archive: Archive, filters: Filters, query: tuple[str, ...], limit: int, only_count: bool, as_json: bool
) -> None:
    """Find the pages that hold some words.

    \b
    tax levy          both words, in any of their forms
    '"due process"'   exactly that word or phrase
    '(a OR b) NOT c'  also AND, and -c. Operators are in capitals.
    'legisl*'         any word that starts so
    tax /5 levy       within five words of each other
    Blackstnoe~       the word, or one that is a slip or two away
    """
    typed = " ".join(query)
    with archive.catalog.read() as db:
        warn_if_outdated(db, filters)
        found = search_in(db, typed, filters)
        if only_count:
            click.echo(found.count)
            return
        # What is derived comes first, but leaves half the room to pages. Its names know no operators.
        room = limit - min(found.count, limit // 2)
        matches = derivations.matches(db, typed, filters, room) if found.query.is_plain else []
        hits = found.best(limit - len(matches))
    if as_json:
        print_json([*(match.fields for match in matches), *map(asdict, hits)])
        return
    for match in matches:
        _print_match(match)
    for hit in hits:
        _print_hit(hit)
    if not hits and not matches:
        click.echo("Nothing was found. Try fewer words, or fewer filters.", err=True)
    elif found.count > len(hits):
        click.echo(f"Showing {len(hits):,} of {counted(found.count, 'page')}. --limit shows more.", err=True)


def _print_match(match: Match) -> None:
    click.echo(f"{click.style(match.title, bold=True)}, {match.citation}")
    click.secho(f"  {match.place}", dim=True)
    click.echo(f"  {match.summary}\n")


def _print_hit(hit: Hit) -> None:
    printed = f" (printed as {hit.label})" if hit.label and hit.label != str(hit.page) else ""
    if hit.part and hit.part_has_pages:
        heading = click.style(hit.part[0].upper() + hit.part[1:], bold=True)
        click.echo(f"{heading}, at {hit.label}" if hit.label else heading)
        click.secho(f"  {hit.id}, page {hit.page}{printed}", dim=True)
    else:
        click.echo(f"{click.style(hit.title or hit.id, bold=True)}, page {hit.page}{printed}")
        click.secho(f"  {hit.id}, in {hit.part}" if hit.part else f"  {hit.id}", dim=True)
    snippet = hit.snippet
    for start, end in reversed(hit.highlights):
        snippet = snippet[:start] + click.style(snippet[start:end], fg="yellow", bold=True) + snippet[end:]
    click.echo(f"  {snippet}\n")
