"""Where the lines of a PDF start, which the text of its pages does not show."""

from collections import defaultdict, deque
from collections.abc import Sequence
from pathlib import Path

from extractors.formats.pdf.document import open_pdf
from extractors.formats.pdf.native.page import ERASED, LINE, TextPage
from extractors.formats.pdf.text import mend
from extractors.hearings.lines import Positions
from extractors.model import Page

# A line is known by its first letters, as a word that was broken at its end has since been joined.
_KEY_LENGTH = 24


def read_positions(file: Path, pages: Sequence[Page]) -> Positions:
    """Pages that OCR read have none."""
    positions = {}
    with open_pdf(file) as pdf:
        for page in pages:
            if page.method == "text" and page.text:
                with pdf.text_page(page.number) as source:
                    starts = _line_starts(source)
                keys = map(_key, page.text.split("\n"))
                positions[page.number] = [starts[key].popleft() if starts[key] else None for key in keys]
    return positions


def _line_starts(source: TextPage) -> dict[str, deque[float]]:
    mend(source)
    starts: dict[str, deque[float]] = defaultdict(deque)
    for line in LINE.finditer(source.chars):
        if key := _key(source.text(*line.span())):
            first = line.end() - len(line[0].replace(ERASED, " ").lstrip())
            starts[key].append(source.origin(first)[0])
    return starts


def _key(line: str) -> str:
    return "".join(filter(str.isalnum, line))[:_KEY_LENGTH]
