"""Tables for people, and JSON lines for programs."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NoReturn

import click

from harvester.errors import Exit
from harvester.records import json_line


def print_json(objects: Iterable[Mapping[str, Any]]) -> None:
    """UTF-8, whatever the locale."""
    sys.stdout.flush()
    for each in objects:
        sys.stdout.buffer.write(json_line(dict(each)).encode(errors="replace") + b"\n")
    sys.stdout.buffer.flush()


def print_table(headings: Sequence[str], rows: Iterable[Iterable[object]], title: str | None = None) -> None:
    """Numbers are set flush right. Nothing is cut short, so that an id can be copied."""
    table = [list(row) for row in rows]
    if not table:
        return
    is_number = [any(isinstance(cell, int | float) for cell in column) for column in zip(*table, strict=True)]
    texts = [list(headings), *([_text(cell) for cell in row] for row in table)]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    if title:
        click.secho(f"\n{title}", bold=True)
    for number, row in enumerate(texts):
        cells = zip(row, widths, is_number, strict=True)
        line = "  ".join(cell.rjust(width) if right else cell.ljust(width) for cell, width, right in cells)
        click.secho(line.rstrip(), dim=True if number == 0 else None)


def finish(problems: Sequence[str], summary: str) -> NoReturn:
    """Both go to standard error. Any problem gives the exit status that asks for attention."""
    for line in (*problems, summary):
        click.echo(line, err=True)
    sys.exit(Exit.NEEDS_ATTENTION if problems else Exit.OK)


def _text(cell: object) -> str:
    if cell is None:
        return ""
    return f"{cell:,}" if isinstance(cell, int) else " ".join(str(cell).split())
