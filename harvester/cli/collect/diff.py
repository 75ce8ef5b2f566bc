"""`harvester diff`."""

import sys
from dataclasses import asdict
from itertools import groupby

import click

from extractors.text.comparing.differences import Difference
from harvester.archive import Archive, comparing
from harvester.archive.records import retrieval
from harvester.cli._archive import archive_option, find_record
from harvester.cli._options import json_option
from harvester.cli._output import print_json
from harvester.errors import Exit, UsageError
from harvester.plural import counted
from harvester.records import top_level_id


@click.command()
@click.argument("record_id", metavar="ID")
@click.argument("numbers", nargs=-1, type=int, metavar="[VERSION VERSION]")
@json_option
@archive_option
def command(archive: Archive, record_id: str, numbers: tuple[int, ...], as_json: bool) -> None:
    """Show the words that differ between two versions of a document, by default the last two.

    Words that went are shown as [-these-], and words that came as {+these+}.
    """
    if len(numbers) not in (0, 2):
        raise UsageError("Name two versions, such as 1 3, or none.")
    with archive.catalog.read() as db:
        # A member's versions are its container's.
        record = find_record(db, top_level_id(record_id), with_pages=True)
        old, new = comparing.choose(retrieval.history(db, record.id), record.id, numbers)
    with archive.config.open_pool() as pool:
        compared = comparing.compare(archive, pool, record, old, new)
    if record_id != record.id and record_id not in compared.found:
        with archive.catalog.read() as db:
            find_record(db, record_id)
    found = {
        id_: its
        for id_, its in compared.found.items()
        if id_ == record_id or id_.startswith(f"{record_id}!/")
    }
    for id_, its in found.items():
        if as_json:
            print_json({"id": id_, **asdict(each)} for each in its)
        else:
            _print_by_page(its, "" if id_ == record_id else f"{id_}, ")
    count = sum(map(len, found.values()))
    outcome = counted(count, "difference") if count else "no word differs"
    click.echo(
        f"From version {old.number} ({old.captured_at}) to {new.number} ({new.captured_at}): {outcome}.",
        err=True,
    )
    for gap in compared.gaps:
        click.echo(gap, err=True)
    sys.exit(Exit.NEEDS_ATTENTION if compared.gaps else Exit.OK)


def _print_by_page(found: list[Difference], member: str) -> None:
    for page, its in groupby(found, lambda each: each.page):
        click.secho(f"{member}page {page}" if member else f"Page {page}", bold=True)
        for each in its:
            removed = click.style(f"[-{each.removed}-]", fg="red") if each.removed else ""
            added = click.style(f"{{+{each.added}+}}", fg="green") if each.added else ""
            click.echo("  " + " ".join(filter(None, [each.before, removed, added, each.after])))
