"""`harvester status`."""

import math
import shutil
import sys
from dataclasses import asdict
from typing import Any

import click

from harvester import values
from harvester.archive import Archive, derivations
from harvester.archive.db.catalog import Db
from harvester.archive.ledger import runs
from harvester.archive.records import totals
from harvester.archive.records.filters import Filters
from harvester.archive.review import queue
from harvester.cli._archive import archive_option, filter_options, warn_if_outdated
from harvester.cli._options import Parsed, json_option
from harvester.cli._output import print_json, print_table
from harvester.cli.upkeep.review import print_groups
from harvester.errors import Exit
from harvester.monitoring import problems_of_runs
from harvester.summary import pace_lines, readable_size, summary_line

_RUNS = _GROUPS = _PAGES = 10
_ALARMS = 5


@click.command()
@click.option("--check", is_flag=True, help="Exit with 3 if a run failed, died or is overdue.")
@click.option(
    "--max-age",
    type=Parsed("age", values.duration),
    help="Implies --check. A spider that has not run for this long, such as 1d, is overdue.",
)
@click.option("--quality", is_flag=True, help="Show the spread of page quality, and the poorest pages.")
@json_option
@filter_options
@archive_option
def command(
    archive: Archive, filters: Filters, check: bool, max_age: float | None, quality: bool, as_json: bool
) -> None:
    """Show what is held, how runs are going, and what failed and why."""
    with archive.catalog.read() as db:
        checks = check or max_age is not None
        problems = problems_of_runs(db, filters.source, max_age) if checks else []
        groups = queue.groups(db, queue.Selection(filters=filters))
        status: dict[str, Any] = {
            "archive": str(archive.folder),
            "free_bytes": shutil.disk_usage(archive.folder).free,
            "totals": [asdict(total) for total in totals.totals(db, filters)],
            "runs": [_run(db, run) for run in runs.latest(db, _RUNS, filters.source)],
            "review": [asdict(group) for group in groups],
        }
        flags = derivations.count_flags(db, filters)
        warn_if_outdated(db, filters)
        if quality:
            poorest = [asdict(page) for page in totals.poorest_pages(db, filters, _PAGES)]
            status["quality"] = asdict(totals.quality_spread(db, filters)) | {"poorest": poorest}
    if as_json:
        print_json([status | ({"problems": problems} if checks else {})])
    else:
        _print_collection(status)
        # Originals in a store elsewhere do not fill this disk.
        _print_runs(status["runs"], None if archive.config["HARVESTER_STORE_URL"] else status["free_bytes"])
        print_groups(groups[:_GROUPS], "Awaiting review (`harvester review list` has all)")
        for heading, count in flags.items():
            click.echo(f"\n{heading}: {count:,} (`harvester review list` has them).")
        if quality:
            _print_quality(status["quality"])
        if checks:
            click.echo(
                "\n" + "\n".join(f"Problem: {problem}" for problem in problems)
                if problems
                else "\nAll is well."
            )
    if problems:
        sys.exit(Exit.NEEDS_ATTENTION)


def _run(db: Db, run: runs.RunRecord) -> dict[str, Any]:
    fields = {name: value for name, value in asdict(run).items() if name not in ("pk", "scope")}
    if run.state != "running":
        fields["progress"].pop("pace", None)
    return {"number": run.pk, **fields, "alarms": runs.alarms_of(db, run.pk)}


def _print_collection(status: dict[str, Any]) -> None:
    click.echo(f"Archive {status['archive']}, with {readable_size(status['free_bytes'])} free on its disk")
    rows = ((total | {"bytes": readable_size(total["bytes"])}).values() for total in status["totals"])
    print_table(["Source", "Status", "Documents", "Members", "Pages", "Words", "Size"], rows, "Collection")
    if not status["totals"]:
        click.echo("No document is listed yet, or none passes the filters.")


def _print_runs(latest: list[dict[str, Any]], free_bytes: int | None) -> None:
    if latest:
        click.secho("\nLatest runs", bold=True)
    for run in latest:
        arguments = "".join(f" {name}={value}" for name, value in run["arguments"].items())
        ending = "" if run["exit_status"] is None else f" with status {run['exit_status']}"
        job = f", job {run['job']}" if run["job"] else ""
        click.echo(f"{run['number']:>4}  {run['spider']}{arguments}")
        click.echo(
            f"      {run['state']}{ending}; began {run['started_at']}, version {run['code_version']}{job}"
        )
        click.echo(f"      {summary_line(run['progress'])}")
        for line in pace_lines(run["progress"], free_bytes):
            click.echo(f"      {line}")
        for alarm in run["alarms"][:_ALARMS]:
            click.echo(f"      Alarm: {alarm}")
        if len(run["alarms"]) > _ALARMS:
            click.echo(f"      --json has {len(run['alarms']) - _ALARMS:,} more alarms.")


def _print_quality(quality: dict[str, Any]) -> None:
    bands, most = quality["bands"], max(*quality["bands"], 1)
    rows: list[tuple[str, int, str]] = [
        (
            f"{band / len(bands):.1f} to {(band + 1) / len(bands):.1f}",
            count,
            "#" * math.ceil(40 * count / most),
        )
        for band, count in enumerate(bands)
    ]
    rows += [("no score", quality["unscored"], ""), ("lacks OCR", quality["unread"], "")]
    print_table(["Score", "Pages", ""], rows, "Page quality")
    print_table(
        ["Id", "Page", "Method", "Score"], (page.values() for page in quality["poorest"]), "Poorest pages"
    )
