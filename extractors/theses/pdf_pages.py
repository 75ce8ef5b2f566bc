"""The steps on a thesis's PDF that run in a worker process."""

import io
from pathlib import Path
from tempfile import TemporaryDirectory

from extractors import tasks
from extractors.formats import paged_format_for
from extractors.model import Page
from extractors.options import Limits, ReadOptions
from extractors.types.mimes import PDF

_PICTURE_WIDTH = 720


def read_first_pages(file: Path, count: int, options: ReadOptions) -> list[Page]:
    """The text layers alone: OCR is left to the caller, who may not need it."""
    with TemporaryDirectory() as scratch:
        page_count = paged_format_for(PDF).outline(file, PDF, options, Path(scratch)).page_count
    return tasks.read_pages(file, PDF, range(1, min(count, page_count) + 1), options)[0]


def picture_of(file: Path, number: int, limits: Limits) -> bytes:
    """A grey JPEG, as a review may hold thousands."""
    image = paged_format_for(PDF).render_page(file, number, _PICTURE_WIDTH, limits)
    jpeg = io.BytesIO()
    image.convert("L").save(jpeg, "JPEG", quality=60)
    return jpeg.getvalue()
