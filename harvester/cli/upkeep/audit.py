"""`harvester audit`."""

import sys
from dataclasses import asdict

import click
from rich.console import Console
from rich.progress import Progress

from harvester.archive import Archive
from harvester.archive.audit import log
from harvester.archive.audit.checking import audit
from harvester.archive.audit.log import Audit
from harvester.cli._archive import archive_option
from harvester.cli._options import json_option
from harvester.cli._output import print_json, print_table
from harvester.errors import Exit
from harvester.summary import readable_size


@click.command()
@click.option("--log", is_flag=True, help="Show the audits made so far, and make none.")
@json_option
@archive_option
def command(archive: Archive, log: bool, as_json: bool) -> None:
    """Rehash every original, and check the catalog and its index.

    Names each damaged, missing, unreadable or orphaned file, and exits with 3 if it finds anything. Damage is
    marked, so that the next crawl repairs it. It is safe beside a running crawl.
    """
    if log:
        _show_log(archive, as_json)
        return
    result = _audit_with_progress(archive)
    if as_json:
        print_json(map(asdict, result.findings))
    else:
        for finding in result.findings:
            subject = " ".join(filter(None, [finding.file, ", ".join(finding.ids)]))
            click.echo(f"{finding.kind}: {subject}\n  {finding.advice}".encode(errors="replace").decode())
    click.echo(
        f"Rehashed {result.files:,} files, {readable_size(result.bytes)}: {_outcome(result)}.", err=True
    )
    if archive.catalog.is_read_only:
        click.echo("The archive is read-only, so nothing was mended or logged.", err=True)
    if result.unsettled:
        click.echo(f"{result.unsettled:,} more may belong to a running crawl, and were not judged.", err=True)
    sys.exit(Exit.NEEDS_ATTENTION if result.findings else Exit.OK)


def _audit_with_progress(archive: Archive) -> Audit:
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as progress:
        task = progress.add_task("Rehashing", total=None)
        return audit(archive, lambda done, total: progress.update(task, completed=done, total=total))


def _show_log(archive: Archive, as_json: bool) -> None:
    with archive.catalog.read() as db:
        logged = log.latest(db)
    if as_json:
        print_json(map(asdict, logged))
    elif logged:
        rows = ([each.started_at, each.files, readable_size(each.bytes), _outcome(each)] for each in logged)
        print_table(["Began", "Files", "Size", "Found"], rows)
    else:
        click.echo("This archive has not been audited.", err=True)


def _outcome(result: Audit) -> str:
    words = {"catalog": "wrong in the catalog", "index": "wrong index", "text": "with altered text"}
    found = (f"{count:,} {words.get(kind, kind)}" for kind, count in result.counts.items())
    return ", ".join(found) or "all is intact"
