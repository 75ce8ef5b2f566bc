import sys
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import click

from harvester.cli._options import reading_options
from harvester.cli.files._files import gather_inputs, input_options
from harvester.config import Config


@click.command()
@input_options
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "xhtml", "markdown"], case_sensitive=False),
    help="What to print.  [default: text; nothing with --pages-dir or --tables-dir]",
)
@click.option("--layout", is_flag=True, help="Keep the columns and indentation of PDF pages.")
@click.option("--tables", is_flag=True, help="Find the tables on PDF pages.")
@click.option("--metadata-only", is_flag=True, help="Skip the text.")
@click.option(
    "--pages-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write a text file for each page, and pages.csv. Files finished by an earlier run are skipped.",
)
@click.option(
    "--tables-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write a CSV file for each table. Implies --tables.",
)
@click.option(
    "--metadata",
    "sheet",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A CSV file with a `file` column. Its `title`, `date` and other columns describe each file.",
)
@click.option(
    "--folders-as-documents", is_flag=True, help="Make one document of the page images in each folder."
)
@reading_options
def command(
    config: Config,
    paths: tuple[str, ...],
    files_from: BinaryIO | None,
    form: str | None,
    pages_dir: Path | None,
    tables_dir: Path | None,
    sheet: Path | None,
    folders_as_documents: bool,
    **choices: bool,
) -> None:
    """Read files page by page, with no archive.

    Folders are searched, and archives and attachments are unpacked. A file is read by its content, whatever
    its name. The path - is standard input. The exit status is 3 if any file failed.
    """
    options = replace(config.read_options, **choices)  # type: ignore[arg-type]
    if options.metadata_only and (pages_dir or tables_dir):
        flag = "--pages-dir" if pages_dir else "--tables-dir"
        raise click.UsageError(f"{flag} writes the text, which --metadata-only skips. Leave one out.")
    if tables_dir:
        options = replace(options, tables=True)
    if form in (None, "text") and not pages_dir and not options.metadata_only:
        options = replace(options, text_only=True)
    inputs = gather_inputs(
        paths, files_from, ignore=(pages_dir, tables_dir), folders_as_documents=folders_as_documents
    )
    with config.open_pool() as pool:
        # This loads while the first worker starts.
        from harvester.cli.files._extraction import extract

        form = form or (None if pages_dir or tables_dir else "text")
        sys.exit(extract(inputs, pool, options, form, pages_dir, tables_dir, sheet))
