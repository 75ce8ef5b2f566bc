"""`harvester ocr`."""

import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from extractors.errors import ExtractionError
from extractors.formats import paged_types
from extractors.model import Document
from extractors.ocr.languages import advice_on
from extractors.options import ReadOptions
from extractors.workers.pool import LocalPool
from harvester.cli._options import out_option, reading_options
from harvester.cli.files._files import report
from harvester.config import Config
from harvester.errors import Exit, HarvesterError
from harvester.local.inputs import Input, page_images_in
from harvester.plural import counted


@click.command()
@click.argument("source", metavar="IN", type=click.Path(exists=True, path_type=Path))
@out_option("The PDF to write.", is_file=True)
@reading_options
def command(config: Config, source: Path, out: Path) -> None:
    """Make a searchable PDF of a PDF, a picture or a folder of pictures.

    Invisible words lie over the untouched pages, and a page that has good text stays as it is. The exit
    status is 3 if a page got no OCR, or is in a language that is not installed.
    """
    if out.exists() and out.samefile(source):
        raise click.UsageError("--out names the file that is to be read. Choose another name.")
    options = replace(config.read_options, text_only=True)
    with config.open_local_pool() as pool, TemporaryDirectory(prefix="harvester-") as folder:
        # This loads while the first worker starts.
        from extractors.searchable import write_searchable

        scratch = Path(folder)
        try:
            document = _read(source, pool, options, scratch)
            mime, pages = str(document.claims.content), document.content.pages
            if document.status != "stored":
                raise ExtractionError(document.reason)
            if mime not in paged_types():
                raise ExtractionError(f"It is of type {mime}. Give a PDF, a picture or a folder of pictures.")
            write_searchable(document.file, mime, pages, out, pool, config.limits, scratch)
        except ExtractionError as error:
            raise HarvesterError(f"{source}: {error}") from error
    problems = _problems(document)
    for problem in problems:
        report(f"{source}: {problem}")
    recognized = sum(page.method == "ocr" for page in pages)
    report(f"Wrote {counted(len(pages), 'page')} to {out}; OCR read {recognized:,}.")
    sys.exit(Exit.NEEDS_ATTENTION if problems else Exit.OK)


def _read(source: Path, pool: LocalPool, options: ReadOptions, scratch: Path) -> Document:
    from extractors.reading import read_document
    from harvester.local.files import read_folder

    if not source.is_dir():
        return read_document(source, source.name, pool=pool, options=options, scratch=scratch)
    if not (pages := page_images_in(str(source))):
        raise ExtractionError("The folder holds no pictures. Name the one in which the pages lie.")
    return read_folder(Input(str(source), pages=pages), pool, options, scratch)


def _problems(document: Document) -> list[str]:
    from extractors.searchable import missing_words

    metadata = document.content.metadata
    problems = [f"page {number}: {reason}" for number, reason in metadata.get("page_errors", {}).items()]
    problems += map(advice_on, metadata.get("missing_ocr_languages", ()))
    return problems + missing_words(document.content.pages)
