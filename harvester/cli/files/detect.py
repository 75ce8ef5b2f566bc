import sys
from typing import BinaryIO

import click

from harvester.cli._options import json_option
from harvester.cli.files._files import emit, gather_inputs, input_options, progress, report
from harvester.config import load_config
from harvester.errors import Exit
from harvester.local.files import detect_inputs
from harvester.records import Record, json_line

_FIELDS = ("id", "name", "mime", "type_claims", "reason")


@click.command()
@input_options
@json_option
def command(paths: tuple[str, ...], files_from: BinaryIO | None, as_json: bool) -> None:
    """Tell each file's type by its content.

    Folders are searched. A name that promises another type is pointed out.
    """
    inputs = gather_inputs(paths, files_from)
    status = Exit.OK
    with load_config().open_pool() as pool, progress(len(inputs), prints_data=True) as advance:
        for record in detect_inputs(inputs, pool):
            emit((_as_json(record) if as_json else _as_line(record)) + "\n")
            if record.reason:
                report(f"failed: {record.id}: {record.reason}")
                status = Exit.NEEDS_ATTENTION
            advance()
    sys.exit(status)


def _as_json(record: Record) -> str:
    values = record.as_dict(pages=False)
    return json_line({field: values[field] for field in _FIELDS})


def _as_line(record: Record) -> str:
    from extractors.types.claims import disagreement

    mismatch = record.mime and disagreement(record.type_claims)
    return "\t".join(filter(None, (record.id, record.mime or "unreadable", mismatch)))
