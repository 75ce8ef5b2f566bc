"""`harvester corrections`."""

from functools import partial
from pathlib import Path

import click

from harvester.archive import Archive
from harvester.cli._archive import archive_option
from harvester.derived.cases.corrections import describe
from harvester.derived.cases.sheet import read_corrections
from harvester.derived.cases.store import splits


@click.group()
def command() -> None:
    """Take in a proofreader's corrections to cases."""


@command.command("import")
@click.argument("sheet", metavar="CSV", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@archive_option
def import_(archive: Archive, sheet: Path) -> None:
    """Record what was edited in a cases.csv.

    Corrections outlive reprocessing. `harvester review log` lists them, and `review undo` takes one back.
    """
    with archive.catalog.write() as db:
        made = read_corrections(sheet, partial(splits.edition, db))
        splits.record(db, made)
    for line in describe(made):
        click.echo(line, err=True)
