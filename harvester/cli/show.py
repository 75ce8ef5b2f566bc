"""`harvester show`."""

import json
from dataclasses import asdict

import click

from harvester import values
from harvester.archive import Archive
from harvester.archive.db.catalog import Db
from harvester.archive.records import retrieval
from harvester.archive.records.filters import Filters
from harvester.cli._archive import archive_option, find_record, warn_if_outdated
from harvester.cli._options import Parsed, json_option
from harvester.cli._output import print_json, print_table
from harvester.derived.cases.corrections import FIELDS, typed_form
from harvester.derived.cases.store import citations, lookup, splits, texts
from harvester.derived.cases.store.lookup import HeldCase
from harvester.errors import UsageError
from harvester.records import Record


@click.command()
@click.argument("record_id", metavar="ID")
@click.option(
    "--page", "numbers", type=Parsed("pages", values.numbers), help="Print these pages' text: 3 or 3-5."
)
@json_option
@archive_option
def command(archive: Archive, record_id: str, numbers: list[int] | None, as_json: bool) -> None:
    """Show a record, with its versions and members; or a case, with its text."""
    with archive.catalog.read() as db:
        if held := lookup.get(db, record_id):
            warn_if_outdated(db, derivation="cases")
            _print_case(db, held, numbers, as_json)
            return
        record = find_record(db, record_id, with_pages=as_json or bool(numbers))
        if numbers and numbers[-1] > record.page_count:
            raise UsageError(f"{record.id} has {record.page_count} pages, and no page {numbers[-1]}.")
        record.pages = [page for page in record.pages if not numbers or page.number in numbers]
        versions = retrieval.history(db, record.id)
        if as_json:
            print_json([record.as_dict() | {"versions": [asdict(version) for version in versions]}])
        elif numbers:
            click.echo(record.text)
        else:
            _print_fields(record)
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


def _print_case(db: Db, held: HeldCase, numbers: list[int] | None, as_json: bool) -> None:
    """`numbers` are printed pages here, or the PDF pages of a slip."""
    case = held.case
    if numbers and not case.first_page <= numbers[0] <= numbers[-1] <= case.last_page:
        raise UsageError(f"{case.id} has pages {case.first_page} to {case.last_page}.")
    leaves = splits.leaves(db, held.document_pk, (case.first_page, case.last_page))
    chosen = (leaf for leaf in leaves if not numbers or leaf.number in numbers)
    text = "\n\n".join(part for leaf in chosen for part in (leaf.head, leaf.body, leaf.notes) if part)
    fields = {"case_id": case.id, "citation": case.citation, "document": held.document_id} | typed_form(case)
    fields["stage"] = case.stage
    history = texts.others(db, case, held.document_pk)
    cited_by = citations.cited_by(db, case, Filters())
    if as_json:
        exact = {name: getattr(case, name) for name in FIELDS}
        if case.is_slip:
            exact |= {"first_page": None, "last_page": None}
        earlier = [{"stage": each.stage, "document": each.document_id} for each in history]
        print_json(
            [fields | exact | {"history": earlier, "cited_by": [each.id for each in cited_by], "text": text}]
        )
        return
    fields["history"] = "; ".join(f"{each.document_id} ({each.stage})" for each in history)
    for name, value in fields.items():
        if value and not numbers:
            click.echo(f"{click.style(f'{name:<17}', dim=True)} {value}")
    if not numbers:
        rows = (
            (each.id, each.title, each.citation, "" if each.is_slip else str(each.page)) for each in cited_by
        )
        print_table(["Id", "Case", "Citation", "At page"], rows, "Cited by")
    click.echo(f"\n{text}")


def _print_fields(record: Record) -> None:
    fields = record.as_dict(pages=False)
    fields["links"] = len(record.links)
    lines = {name: value for name, value in fields.items() if not isinstance(value, dict)}
    lines |= {f"{witness} claims": claim for witness, claim in fields["type_claims"].items()}
    for name, value in [*lines.items(), *record.metadata.items()]:
        if value not in (None, [], "", 0):
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            click.echo(f"{click.style(f'{name:<17}', dim=True)} {text}")
