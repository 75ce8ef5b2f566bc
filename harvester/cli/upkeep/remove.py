"""`harvester remove`."""

import shlex
import sys

import click

from harvester.archive import Archive
from harvester.archive.db.locations import DATABASE, STORE
from harvester.archive.records.filters import Filters
from harvester.archive.removal import erasing, withdrawing
from harvester.archive.removal.withdrawing import Target
from harvester.cli._archive import archive_option, filter_options
from harvester.errors import Exit, HarvesterError, UsageError
from harvester.plural import counted

_NAMED = 10


@click.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--erase", is_flag=True, help="Also delete their bytes and text, for good.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@filter_options
@archive_option
def command(archive: Archive, ids: tuple[str, ...], filters: Filters, erase: bool, yes: bool) -> None:
    """Withdraw documents from the collection: those named, or those that pass the filters.

    Their members and all that is derived from them go too, and no crawl brings them back.
    `harvester review undo` does, unless they were erased.
    """
    if not ids and filters == Filters():
        raise UsageError("Say which documents: give their ids, or a filter.")
    with archive.catalog.read() as db:
        targets = withdrawing.targets(db, ids, filters)
        if not ids and (left := withdrawing.count_members_left(db, filters)):
            click.echo(f"Left alone: {counted(left, 'member')} whose container does not pass.", err=True)
    if not erase:
        targets = [each for each in targets if each.status != "withdrawn"]
    if not targets:
        click.echo("Nothing to do: no such document is in the collection.")
        return
    if not yes:
        _ask(targets, erase)
    if erase:
        _erase(archive, targets)
    else:
        _withdraw(archive, targets)


def _ask(targets: list[Target], erase: bool) -> None:
    click.echo(_some([f"{each.id}  {each.title or ''}".rstrip() for each in targets]), err=True)
    what = counted(len(targets), "document")
    question = f"Erase {what}? This cannot be undone." if erase else f"Withdraw {what}?"
    try:
        is_agreed = click.confirm(question, err=True)
    except click.Abort:
        raise HarvesterError("Nothing was removed. To remove without being asked, add --yes.") from None
    if not is_agreed:
        raise HarvesterError("Nothing was removed.")


def _withdraw(archive: Archive, targets: list[Target]) -> None:
    with archive.catalog.write() as db:
        # A colleague may have been quicker.
        current = withdrawing.targets(db, [each.id for each in targets], Filters())
        made = [withdrawing.withdraw(db, each) for each in current if each.status != "withdrawn"]
    click.echo(f"Withdrew {counted(len(made), 'document')}.")
    if made:
        numbers = f"{made[0]}-{made[-1]}" if len(made) > 1 else made[0]
        click.echo(f"`harvester review undo {numbers}` takes that back.")


def _erase(archive: Archive, targets: list[Target]) -> None:
    click.echo("Erasing, and rewriting the catalog. Crawls wait until that is done.", err=True)
    remains = erasing.erase(archive, targets)
    click.echo(
        f"Erased {counted(len(targets), 'document')}. The id and address of each stay, as a tombstone."
    )
    if remains.sharers:
        click.echo(f"Other records have some of the same bytes, and keep them:\n{_some(remains.sharers)}")
    if remains.backups:
        click.echo(f"These backups still hold the text. Delete them yourself:\n{_some(remains.backups)}")
    click.echo("Your own backups, bags and exports from before now still hold what was erased.")
    if archive.config[DATABASE]:
        click.echo(
            "PostgreSQL has rewritten its tables. Its write-ahead log, replicas and dumps are beyond "
            "Harvester's reach, and hold the text until they are recycled."
        )
    if "://" in (archive.config[STORE] or ""):
        click.echo("Replicas of the bucket, if it has any, may still hold the bytes.")
    if remains.is_unfinished:
        click.echo(
            "Not finished: a crawl or an export is still using what was erased. "
            f"When that has ended, finish with `harvester remove --erase {shlex.quote(targets[0].id)}`.",
            err=True,
        )
        sys.exit(Exit.NEEDS_ATTENTION)


def _some(lines: list[str]) -> str:
    more = [f"and {len(lines) - _NAMED:,} more"] if len(lines) > _NAMED else []
    return "\n".join(f"  {line}" for line in [*lines[:_NAMED], *more])
