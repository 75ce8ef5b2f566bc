import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from harvester.cli._options import Parsed, out_option, reading_options
from harvester.config import Config
from harvester.errors import Exit

if TYPE_CHECKING:
    from harvester.triage.run import Outcome, Request

_EXISTING = click.Path(exists=True, path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_MOST_ALARMS_SHOWN = 20


def _parse_handle(text: str) -> str:
    from harvester.exports.dspace import parse_handle

    return parse_handle(text)


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=_EXISTING)
@out_option("The folder of results. Use the same one in every round.")
@click.option("--departments", metavar="CSV", type=_FILE, help="Columns: department, handle.")
@click.option("--marc", multiple=True, type=_FILE, help="Records in ISO 2709 or MARCXML. May be repeated.")
@click.option(
    "--placements", metavar="CSV", type=_FILE, help="Columns: id, and department, handle or access."
)
@click.option(
    "--also-collection", type=Parsed("handle", _parse_handle), help="A collection that every item joins too."
)
@click.option(
    "--imported",
    metavar="MAPFILE",
    multiple=True,
    type=_EXISTING,
    help="Leave out the items in this map file, or folder of them. May be repeated.",
)
@click.option(
    "--phrase", "phrases", multiple=True, help="More words that precede a department. May be repeated."
)
@click.option(
    "--distance",
    type=click.IntRange(0, 5),
    default=2,
    show_default=True,
    help="OCR errors allowed in a phrase.",
)
@click.option(
    "--pages",
    type=click.IntRange(1, 50),
    default=8,
    show_default=True,
    help="The most pages to read of each.",
)
@reading_options
def command(config: Config, **arguments: Any) -> None:
    """Sort theses into departments, and package them for DSpace.

    PATH is a PDF or text file, or a folder of them. The import commands go to standard output.
    """
    from harvester.triage.run import Request, triage

    request = Request(**arguments)
    outcome = triage(request, config)
    for line in _summary(outcome, request):
        click.echo(line, err=True)
    for line in outcome.commands:
        click.echo(line)
    if outcome.alarms:
        sys.exit(Exit.NEEDS_ATTENTION)


def _summary(outcome: "Outcome", request: "Request") -> Iterator[str]:
    out, counts = request.out, Counter(thesis.status for thesis in outcome.theses)
    for alarm in outcome.alarms[:_MOST_ALARMS_SHOWN]:
        yield f"Warning: {alarm}"
    if len(outcome.alarms) > _MOST_ALARMS_SHOWN:
        yield f"Warnings not shown: {len(outcome.alarms) - _MOST_ALARMS_SHOWN:,}."
    if outcome.other_files:
        yield f"Files left alone, being neither .pdf nor .txt: {outcome.other_files:,}."
    held = f"+ {counts['held']:,} held " if counts["held"] else ""
    yield (
        f"Theses: {len(outcome.theses):,} = {counts['placed']:,} placed + {counts['unplaced']:,} unplaced "
        f"{held}+ {counts['imported']:,} imported before. See {out / 'triage.csv'}."
    )
    yield from _on_restrictions(outcome, out)
    if request.marc:
        problems = Counter(problem["problem"] for problem in outcome.marc_problems)
        yield (
            f"MARC records: {outcome.records:,}. Files with no record: {problems['file without record']:,}. "
            f"Records with no file: {problems['record without file']:,}. See {out / 'marc.csv'}."
        )
    elif outcome.commands:
        yield "No --marc was given, so each item has only its file's name for a title."
    if not outcome.has_handles:
        sheet = request.departments or out / "departments.csv"
        yield f"Next, fill in the handles in {sheet}, and run this again."
    elif counts["unplaced"]:
        yield f"To place the rest, open {out / 'review.html'}."
    if outcome.commands:
        yield "To import, set EPERSON to the e-mail address of a DSpace administrator, and run:"


def _on_restrictions(outcome: "Outcome", out: Path) -> Iterator[str]:
    from extractors.theses.restrictions import is_sales_note
    from harvester.triage.batches import HELD_BATCHES

    restricted = Counter(thesis.status for thesis in outcome.theses if thesis.restriction)
    if restricted["held"]:
        yield (
            f"Held for a restriction or embargo: {restricted['held']:,}. They are in {out / HELD_BATCHES}, "
            "which no command below imports. "
            f"To let one go, type open as its access in {out / 'placements.csv'}."
        )
    if restricted["imported"]:
        yield f"Restricted, but imported before: {restricted['imported']:,}. Check their access in DSpace."
    records = (thesis.record for thesis in outcome.theses if thesis.status == "placed" and thesis.record)
    if noted := sum(any(map(is_sales_note, record.access_notes)) for record in records):
        yield f"Not held, as their MARC 506 only limits what ProQuest itself offers or sells: {noted:,}."
