"""Searchable PDFs: invisible words over pages that stay as they are."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from extractors.errors import ExtractionError
from extractors.files import replacing
from extractors.model import Page
from extractors.options import Limits
from extractors.searchable.overlay import lay_words_over
from extractors.searchable.pictures import Embedded, embed_page, write_pictures
from extractors.tasks import explain
from extractors.types import mimes
from extractors.workers.ordering import map_in_order
from extractors.workers.pool import LocalPool


def write_searchable(
    file: Path, mime: str, pages: Sequence[Page], out: Path, pool: LocalPool, limits: Limits, scratch: Path
) -> None:
    """`file` is a PDF or holds pictures, and `pages` are all of its pages, as they were read."""

    def embed(page: Page) -> Embedded:
        try:
            return pool.submit(embed_page, file.absolute(), mime, page.number, limits).result()
        except Exception as error:
            raise ExtractionError(f"Page {page.number}: {explain(error)}") from error

    if mime != mimes.PDF:
        pdf = scratch / "pictures.pdf"
        write_pictures(map_in_order(embed, pages, pool.workers), len(pages), pdf)
    else:
        pdf = file
    with replacing(out) as draft:
        if boxes := {page.number: page.boxes for page in pages if page.boxes and page.text}:
            try:
                pool.submit(lay_words_over, pdf.absolute(), boxes, draft.absolute()).result()
            except Exception as error:
                raise ExtractionError(explain(error)) from error
        else:
            shutil.copyfile(pdf, draft)


def lacks_boxes(page: Page) -> bool:
    """Archives of format 1 have the text of OCR without the places of its words."""
    return page.method == "none" or (page.method == "ocr" and bool(page.text) and not page.boxes)


def missing_words(pages: Sequence[Page]) -> list[str]:
    """A message, if any page of the PDF lacks its words."""
    if not (count := sum(map(lacks_boxes, pages))):
        return []
    return [f"Pages that needed OCR and got none: {count:,}. `harvester doctor` shows whether OCR works."]
