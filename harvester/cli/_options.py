"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from harvester.config import load_config

Command = Callable[..., Any]


class Parsed(click.ParamType):  # type: ignore[type-arg]  # Older releases of click take no argument.
    """Lets a parser from `harvester.values` be an option's type."""

    def __init__(self, name: str, parse: Callable[[Any], Any]) -> None:
        self.name = name
        self._parse = parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value)
        except ValueError as error:
            self.fail(f"{value!r}: {error}.", param, ctx)


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
workers_option = click.option(
    "--workers", metavar="N", help="Processes that read files.  [default: the usable cores]"
)


def out_option(help: str = "The folder to fill.", *, is_file: bool = False) -> Callable[[Command], Command]:
    place = click.Path(file_okay=is_file, dir_okay=not is_file, path_type=Path)
    return click.option("--out", required=True, type=place, help=help)


def reading_options(command: Command) -> Command:
    """Adds --workers, --ocr and --ocr-languages, and passes the command a `config`."""

    @workers_option
    @click.option(
        "--ocr", type=click.Choice(["auto", "never", "always"]), help="Which pages get OCR.  [default: auto]"
    )
    @click.option(
        "--ocr-languages",
        metavar="CODES",
        help="Tesseract's codes, such as eng,fra.  [default: auto, each page's own]",
    )
    @wraps(command)
    def with_config(workers: str | None, ocr: str | None, ocr_languages: str | None, **others: Any) -> Any:
        flags = {"HARVESTER_WORKERS": workers, "HARVESTER_OCR": ocr, "HARVESTER_OCR_LANGUAGES": ocr_languages}
        return command(config=load_config(overrides=flags), **others)

    return with_config


# For a folder of cases.
pdf_option = click.option("--pdf", is_flag=True, help="Also write each document's pages as a PDF.")
form_option = click.option(
    "--flowing/--printed",
    default=None,
    help="Write the whole folder as paragraphs with star pages, or with the lines as printed.  "
    "[default: as the folder is; a new one is as printed]",
)
