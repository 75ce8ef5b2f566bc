"""`harvester show`."""

import json
from dataclasses import asdict
from typing import Any

import click

from harvester import values
from harvester.archive import Archive, derivations
from harvester.archive.derivations import Shown
from harvester.archive.records import changes, retrieval
from harvester.cli._archive import archive_option, find_record, subjects_on, warn_if_outdated
from harvester.cli._options import Parsed, json_option
from harvester.cli._output import print_json, print_table
from harvester.errors import UsageError
from harvester.records import Record


@click.command(epilog=subjects_on("show"))
@click.argument("record_id", metavar="ID")
@click.option(
    "--page", "numbers", type=Parsed("pages", values.numbers), help="Print these pages' text: 3 or 3-5."
)
@json_option
@archive_option
def command(archive: Archive, record_id: str, numbers: list[int] | None, as_json: bool) -> None:
    """Show a record, with its versions and members."""
    with archive.catalog.read() as db:
        for derivation in derivations.registry():
            if shown := derivation.show(db, record_id, numbers):
                warn_if_outdated(db, derivation=derivation.name)
                _print_derived(shown, only_text=bool(numbers), as_json=as_json)
                return
        record = find_record(db, record_id, with_pages=as_json or bool(numbers))
        if numbers and numbers[-1] > record.page_count:
            raise UsageError(f"{record.id} has {record.page_count} pages, and no page {numbers[-1]}.")
        record.pages = [page for page in record.pages if not numbers or page.number in numbers]
        versions = retrieval.history(db, record.id)
        gone = {"gone_since": since} if (since := changes.gone_since(db, record.id)) else {}
        if as_json:
            print_json([record.as_dict() | gone | {"versions": [asdict(version) for version in versions]}])
        elif numbers:
            click.echo(record.text)
        else:
            _print_fields(record, gone)
            print_table(
                ["Version", "Status", "Captured", "Size", "SHA-256"],
                ((each.number, each.status, each.captured_at, each.size, each.sha256) for each in versions),
                "Versions",
            )
            members = retrieval.members(db, record.id)
            print_table(
                ["Id", "Status", "Type", "Pages"],
                ((each.id, each.status, each.mime, each.page_count) for each in members),
                "Members",
            )


def _print_derived(shown: Shown, *, only_text: bool, as_json: bool) -> None:
    if as_json:
        print_json([shown.as_json])
        return
    if not only_text:
        for name, value in shown.fields.items():
            if value:
                _print_field(name, value)
        for caption, (headings, rows) in shown.tables.items():
            print_table(headings, rows, caption)
    click.echo(f"\n{shown.text}")


def _print_fields(record: Record, more: dict[str, Any]) -> None:
    fields = record.as_dict(pages=False) | more
    fields["links"] = len(record.links)
    lines = {name: value for name, value in fields.items() if not isinstance(value, dict)}
    lines |= {f"{witness} claims": claim for witness, claim in fields["type_claims"].items()}
    for name, value in [*lines.items(), *record.metadata.items()]:
        if value not in (None, [], "", 0):
            _print_field(name, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


def _print_field(name: str, text: str) -> None:
    click.echo(f"{click.style(f'{name:<17}', dim=True)} {text}")
