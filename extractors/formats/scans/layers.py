"""What ALTO and hOCR share."""

from collections.abc import Iterable

from extractors.model import Page
from extractors.ocr.hyphens import join_broken_words, mark_breaks


def layer_page(number: int, paragraphs: Iterable[str], label: str | None) -> Page:
    text = "\n\n".join(filter(None, paragraphs))
    return Page(number, join_broken_words(mark_breaks(text)), label, "ocr-layer")
