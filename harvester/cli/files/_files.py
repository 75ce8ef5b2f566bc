"""What the commands on plain files share: their inputs, their output and their progress bar."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

import click

from harvester.cli._options import Command
from harvester.config import load_config
from harvester.local.inputs import Input, find_inputs, listed_paths


def input_options(command: Command) -> Command:
    """Adds PATH... and --files-from."""
    files_from = click.option(
        "--files-from", type=click.File("rb"), help="A list of paths, one a line; - is standard input."
    )
    return click.argument("paths", nargs=-1, metavar="PATH...")(files_from(command))


def gather_inputs(
    paths: Sequence[str],
    files_from: BinaryIO | None,
    ignore: Sequence[Path | None] = (),
    *,
    folders_as_documents: bool = False,
) -> list[Input]:
    if not paths and not files_from:
        raise click.UsageError("Name a file or a folder, or give a list with --files-from.")
    if "-" in paths and (paths.count("-") > 1 or files_from is sys.stdin.buffer):
        raise click.UsageError("Standard input can be read only once.")
    find = partial(find_inputs, ignore=ignore, folders_as_documents=folders_as_documents)
    inputs: list[Input] = []
    for path in paths:
        inputs += [_standard_input()] if path == "-" else find([path])
    return [*inputs, *find(listed_paths(files_from.read()) if files_from else ())]


def _standard_input() -> Input:
    from harvester.local.streams import saved

    file = saved(sys.stdin.buffer, "stdin", load_config().limits.max_file_size)
    return click.get_current_context().with_resource(file)


def emit(text: str) -> None:
    """Always UTF-8, whatever the locale."""
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()


def report(message: str) -> None:
    # Not click.echo, which would pass the progress bar by and write into it.
    print(message, file=sys.stderr)


@contextmanager
def progress(total: int, *, prints_data: bool) -> Iterator[Callable[[], None]]:
    """Gives the function to call after each file. There is a bar only on a terminal that shows no data."""
    if total < 2 or not sys.stderr.isatty() or (prints_data and sys.stdout.isatty()):
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Reading", total=total)
        yield lambda: bar.advance(task)
