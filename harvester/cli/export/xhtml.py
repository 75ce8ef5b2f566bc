"""`harvester export xhtml`."""

from pathlib import Path

import click

from extractors.files import replacing
from harvester.archive import Archive
from harvester.archive.records import retrieval
from harvester.archive.records.filters import Filters
from harvester.cli._archive import archive_option, filter_options
from harvester.exports.naming import Namer
from harvester.exports.xhtml import as_xhtml


@click.command()
@click.option(
    "--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder to fill."
)
@filter_options
@archive_option
def command(archive: Archive, filters: Filters, out: Path) -> None:
    """Write an XHTML file for each document, with its members inside.

    Documents that are not stored are left out, unless --status asks for them.
    """
    out.mkdir(parents=True, exist_ok=True)
    namer, written = Namer(), 0
    with archive.catalog.read() as db:
        for family in retrieval.families(db, filters):
            if filters.status or family[0].status == "stored":
                with replacing(out / namer.path_for(family[0], ".xhtml")) as draft:
                    draft.write_bytes(as_xhtml(family).encode())
                written += 1
    click.echo(f"Wrote {written:,} files to {out}.", err=True)
