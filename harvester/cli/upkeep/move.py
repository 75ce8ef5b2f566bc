"""`harvester move`."""

import sys

import click

from harvester.archive.moving.move import move
from harvester.cli._archive import archive_flag
from harvester.config import load_config
from harvester.errors import Exit


@click.command()
@archive_flag
def command(folder: str | None) -> None:
    """Move an archive to PostgreSQL, or its originals to S3 or a shared folder.

    It copies from the archive's folder to where HARVESTER_DATABASE_URL and HARVESTER_STORE_URL point, and
    checks every row and file of the copy. The folder keeps all that it has. If the command is stopped, run
    it again.
    """
    config = load_config(overrides={"HARVESTER_ARCHIVE": folder})
    moved = move(config, lambda line: click.echo(line, err=True))
    if config["HARVESTER_DATABASE_URL"]:
        done = "was copied, and every row agrees" if moved.catalog else "is in the database already"
        click.echo(f"The catalog {done}.")
    if config["HARVESTER_STORE_URL"]:
        click.echo(
            f"{moved.originals.total():,} originals are intact in the store: "
            f"{moved.originals['copied']:,} copied, and {moved.originals['found']:,} there already."
        )
    for sha256 in moved.lost:
        click.echo(f"Damaged or missing, and so not copied: {sha256}")
    if moved.lost:
        click.echo("`harvester audit` names their documents, and queues them for repair.")
        sys.exit(Exit.NEEDS_ATTENTION)
