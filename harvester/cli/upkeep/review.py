"""`harvester review`."""

from collections.abc import Callable
from dataclasses import asdict, astuple, replace
from functools import wraps
from typing import Any, Literal

import click

from harvester import values
from harvester.archive import Archive, decisions, derivations
from harvester.archive.db.catalog import Db
from harvester.archive.derivations import Derivation, Flag
from harvester.archive.records import changes
from harvester.archive.records.filters import Filters
from harvester.archive.review import ocr_requests, queue, undoing
from harvester.archive.review.queue import Matter, Selection
from harvester.cli._archive import archive_option, filter_options, subjects_on
from harvester.cli._options import Command, Parsed, json_option
from harvester.cli._output import print_json, print_table
from harvester.errors import UsageError
from harvester.plural import counted

_NEXT_STEP = "`harvester crawl worker` carries this out."


@click.group()
def command() -> None:
    """See and settle what awaits a person."""


def _selection_options(subcommand: Command) -> Command:
    @click.argument("ids", nargs=-1, metavar="[ID]...")
    @click.option("--reason", metavar="WORDS", help="Only those whose reason has these words.")
    @click.option("--host", metavar="HOST", help="Only those from this host.")
    @filter_options
    @archive_option
    @wraps(subcommand)
    def with_selection(ids: tuple[str, ...], reason: str, host: str, filters: Filters, **others: Any) -> Any:
        return subcommand(selection=Selection(filters=filters, ids=ids, reason=reason, host=host), **others)

    return with_selection


_all_option = click.option("--all", "everything", is_flag=True, help="Act on all that awaits review.")


@command.command("list", epilog=subjects_on("review list"))
@click.option("--each", is_flag=True, help="One line for each document, instead of groups.")
@json_option
@_selection_options
def list_(archive: Archive, selection: Selection, each: bool, as_json: bool) -> None:
    """List failed and quarantined documents, grouped by reason and host; and what is flagged."""
    with archive.catalog.read() as db:
        flags = {one: _flags(db, one, selection) for one in derivations.registry()}
        if as_json:
            print_json(map(_as_dict, queue.matters(db, selection)))
            print_json(asdict(flag) for found in flags.values() for flag in found)
            return
        if not (groups := queue.groups(db, selection)):
            click.echo("No document has failed or is in quarantine.")
        elif each or selection.ids:
            rows = ((one.id, one.status, one.attempts, one.reason) for one in queue.matters(db, selection))
            print_table(["Id", "Status", "Attempts", "Reason"], rows)
        else:
            print_groups(groups)
        if not selection.ids and (gone := changes.count_gone_and_kept(db, selection.filters)):
            click.echo(f"Gone from the source, and kept: {gone:,}. `harvester changes` lists them.", err=True)
    for derivation, found in flags.items():
        print_table(["Id", "Status", "Reason"], map(astuple, found), derivation.review_heading)


@command.command(epilog=subjects_on("review release"))
@_all_option
@_selection_options
def release(archive: Archive, selection: Selection, everything: bool) -> None:
    """Accept quarantined files as what their content says; or, by id, what is flagged."""
    _refuse_empty(selection, everything)
    if settled := _settle_flags(archive, "release", selection):
        click.echo(settled)
        return
    if not selection.ids:
        selection = replace(selection, filters=replace(selection.filters, status=("quarantined",)))
    click.echo(f"Released {_decide(archive, selection, queue.release)}. {_NEXT_STEP}")


@command.command(epilog=subjects_on("review reject"))
@_all_option
@_selection_options
def reject(archive: Archive, selection: Selection, everything: bool) -> None:
    """Keep documents out of the collection, and fetch them no more; or, by id, reject what is flagged."""
    _refuse_empty(selection, everything)
    if settled := _settle_flags(archive, "reject", selection):
        click.echo(settled)
        return
    click.echo(f"Rejected {_decide(archive, selection, queue.reject)}.")


@command.command()
@_all_option
@_selection_options
def retry(archive: Archive, selection: Selection, everything: bool) -> None:
    """Give documents a fresh set of attempts."""
    _refuse_empty(selection, everything)
    click.echo(f"Queued {_decide(archive, selection, queue.retry)}. {_NEXT_STEP}")


@command.command()
@click.argument("record_id", metavar="ID")
@click.argument("pages", type=Parsed("pages", values.numbers))
@archive_option
def ocr(archive: Archive, record_id: str, pages: list[int]) -> None:
    """Ask for OCR of some pages, such as 3 or 3-5,9."""
    with archive.catalog.write() as db:
        ocr_requests.add(db, record_id, pages)
    click.echo(f"Queued {len(pages):,} for OCR. {_NEXT_STEP}")


@command.command()
@click.option("--limit", type=click.IntRange(1, 10**9), default=50, metavar="N", help="Decisions to show.")
@json_option
@archive_option
def log(archive: Archive, limit: int, as_json: bool) -> None:
    """List people's decisions, latest first."""
    with archive.catalog.read() as db:
        rows = [
            (each.pk, each.made_at, each.kind, each.subject, each.undone_at)
            for each in decisions.latest(db, limit)
        ]
    if as_json:
        print_json(
            dict(zip(["number", "made_at", "kind", "id", "undone_at"], row, strict=True)) for row in rows
        )
    elif rows:
        print_table(["Number", "Made", "Decision", "About", "Undone"], rows)
    else:
        click.echo("Nothing has been decided yet.")


@command.command()
@click.argument("numbers", type=Parsed("numbers", values.numbers))
@archive_option
def undo(archive: Archive, numbers: list[int]) -> None:
    """Take back decisions, by their numbers in the log."""
    with archive.catalog.write() as db:
        undone = [undoing.undo(db, number) for number in reversed(numbers)]
    for decision in undone:
        click.echo(f"Undone: {decision.kind} {decision.subject}")


def print_groups(groups: list[queue.Group], title: str | None = None) -> None:
    rows = ((group.count, group.status, group.host, group.reason, group.example) for group in groups)
    print_table(["Count", "Status", "Host", "Reason", "Example"], rows, title)


def _refuse_empty(selection: Selection, everything: bool) -> None:
    if selection == Selection() and not everything:
        raise UsageError("Say which: give ids, --reason, --host or a filter, or else --all.")


def _decide(archive: Archive, selection: Selection, decide: Callable[[Db, Matter], int]) -> str:
    with archive.catalog.write() as db:
        matters = list(queue.matters(db, selection))
        if unknown := set(selection.ids) - {matter.id for matter in matters}:
            raise UsageError(
                f"{min(unknown)} does not await review. `harvester review list --each` shows what does."
            )
        for matter in matters:
            decide(db, matter)
    return counted(len(matters), "document")


def _flags(db: Db, derivation: Derivation, selection: Selection) -> list[Flag]:
    if selection.host is not None:
        return []
    words = (selection.reason or "").lower()
    found = [flag for flag in derivation.flags(db, selection.filters) if words in flag.reason.lower()]
    return [flag for flag in found if flag.id in selection.ids] if selection.ids else found


def _settle_flags(
    archive: Archive, verdict: Literal["release", "reject"], selection: Selection
) -> str | None:
    """None unless the selection names flags of one derivation, and nothing else."""
    if ids := list(dict.fromkeys(selection.ids)):
        with archive.catalog.write() as db:
            for derivation in derivations.registry():
                if settled := derivation.settle(db, verdict, ids):
                    return settled
    return None


def _as_dict(matter: Matter) -> dict[str, Any]:
    return {name: value for name, value in asdict(matter).items() if name not in ("entry_pk", "is_member")}
