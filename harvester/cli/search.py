"""`harvester search`."""

from dataclasses import asdict
from typing import Any

import click

from harvester.archive import Archive
from harvester.archive.records.filters import Filters
from harvester.archive.search.hits import Hit, search
from harvester.cli._archive import archive_option, filter_options
from harvester.cli._options import json_option
from harvester.cli._output import print_json
from harvester.derived.cases.store import lookup
from harvester.derived.cases.store.lookup import HeldCase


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
        hits = search(db, typed, filters, limit=limit)
        # Cases come first, but leave half the room to pages.
        found = lookup.search(db, typed, filters, limit=limit - min(len(hits), limit // 2))
        hits = hits[: limit - len(found)]
        if as_json:
            print_json([*map(_case_as_hit, found), *map(asdict, hits)])
            return
        for held in found:
            _print_case(held)
        for hit in hits:
            print_hit(hit, lookup.opinion_at(db, hit.id, hit.page))
    if not hits and not found:
        click.echo("Nothing was found. Try fewer words, or fewer filters.", err=True)


def _case_as_hit(held: HeldCase) -> dict[str, Any]:
    """The hit of its first page, with the case's own fields after it."""
    case = held.case
    columns = ("citation", "kind", "first_page", "last_page", "docket", "other_dockets", "flags")
    return {
        "id": held.document_id,
        "source": held.source,
        "title": case.title,
        "date": case.decided or None,
        "page": held.pdf_page,
        "label": str(case.first_page),
        "snippet": case.caption,
        "highlights": [],
        "case_id": case.id,
        **{name: getattr(case, name) for name in columns},
    }


def _print_case(held: HeldCase) -> None:
    case = held.case
    click.echo(f"{click.style(case.title, bold=True)}, {case.citation}")
    click.secho(
        f"  {case.id} in {held.document_id}{f', page {held.pdf_page}' * bool(held.pdf_page)}", dim=True
    )
    facts: list[str] = ["order" if case.kind == "TABLE" else case.kind]
    facts += [f"No. {'; '.join([case.docket, *case.other_dockets])}"] * bool(case.docket)
    facts += [f"decided {case.decided}"] * bool(case.decided)
    click.echo(f"  {', '.join(facts)}{''.join(f'; to check: {flag}' for flag in case.flags)}\n")


def print_hit(hit: Hit, within: HeldCase | None = None) -> None:
    printed = f" (printed as {hit.label})" if hit.label and hit.label != str(hit.page) else ""
    click.echo(f"{click.style(hit.title or hit.id, bold=True)}, page {hit.page}{printed}")
    case = f", in {within.case.title}, {within.case.citation}" if within else ""
    click.secho(f"  {hit.id}{case}", dim=True)
    snippet = hit.snippet
    for start, end in reversed(hit.highlights):
        snippet = snippet[:start] + click.style(snippet[start:end], fg="yellow", bold=True) + snippet[end:]
    click.echo(f"  {snippet}\n")
