"""Takes out what print shops add to a page. Wording alone never condemns a line: its place must fit too."""

import re
from collections.abc import Iterator

from extractors.formats.pdf.mending.orientation import axes_of
from extractors.formats.pdf.native.page import LINE, TextPage
from extractors.ocr.hyphens import LINE_END_HYPHEN

Span = tuple[int, int]

# Printers' marks lie within this many points of the paper's edge, where no body text does.
_MARGIN = 48
_GPO_FOOTER = re.compile(r"VerDate [^\r\n]*\b(?:Jkt|Frm) [^\r\n]*")
# The great braces of a report's first page, from a font of ornaments.
_GPO_BRACES = re.compile(r'(?<!\S)" ! ?')
_TIME = re.compile(r":\d\d:\d\d")
_TIMESTAMP = re.compile(r"\d\d-\d\d-\d\d \d\d:\d\d:\d\d")
# A volume of U.S. Reports and a part of it, as in 502us1$$1Z, 557US2, 502ordnote and Job: 557REP.
_JOB = re.compile(r"\b\d{3}[A-Za-z][A-Za-z$][\w$]|PGT\b|\b(?:Job|Unit): \$?\w+ .*\[")
_WATERMARK = re.compile("Page Proof Pending Publication")
_SMALLEST_WATERMARK = 18


def erase_stamps(page: TextPage) -> None:
    for start, stop in [*_gpo_marks(page), *_typesetting_lines(page), *_watermarks(page)]:
        page.erase(start, stop + 2 if page.chars.startswith("\r\n", stop) else stop)


def _gpo_marks(page: TextPage) -> Iterator[Span]:
    """The VerDate footer; and, across it in the margins, the operator's name and those of inserted files."""
    for footer in _GPO_FOOTER.finditer(page.chars):
        if not _in_margin(page, footer.start()):
            continue
        yield footer.span()
        if '" !' in page.chars:
            yield from (braces.span() for braces in _GPO_BRACES.finditer(page.chars))
        along = axes_of(page, footer.start())
        for line in LINE.finditer(page.chars, footer.end()):
            if axes_of(page, line.start()) != along and _in_margin(page, line.start(), line.end() - 1):
                yield line.span()


def _typesetting_lines(page: TextPage) -> Iterator[Span]:
    chars = page.chars
    searched = 0
    while time := _TIME.search(chars, searched):
        start = max(chars.rfind(end, searched, time.start()) + 1 for end in ("\n", LINE_END_HYPHEN))
        line = LINE.match(chars, max(start, searched))
        assert line
        if _TIMESTAMP.search(line[0]) and _JOB.search(line[0]) and _in_margin(page, line.start()):
            yield line.span()
        searched = line.end()


def _watermarks(page: TextPage) -> Iterator[Span]:
    for mark in _WATERMARK.finditer(page.chars):
        if page.font_size(mark.start()) >= _SMALLEST_WATERMARK:
            yield mark.span()


def _in_margin(page: TextPage, *indexes: int) -> bool:
    left, bottom, right, top = page.bounds
    points = map(page.origin, indexes)
    return all(min(x - left, right - x, y - bottom, top - y) < _MARGIN for x, y in points)
