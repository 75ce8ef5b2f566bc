"""PDF and PostScript."""

import re

from extractors.types import mimes
from extractors.types.endings import end_mark
from extractors.types.registry import Format

_HEADER = re.compile(rb"[\xef\xbb\xbf \t\r\n\0]*%PDF-\d")

FORMATS = [
    Format(
        mimes.PDF,
        ("pdf",),
        reader="extractors.formats.pdf.reader",
        paged=True,
        family="a PDF",
        aliases=("application/x-pdf", "application/acrobat", "application/vnd.pdf", "text/pdf", "text/x-pdf"),
        ending=end_mark(rb"%%EOF(?!.*\d \d+ obj)"),
        recognize=lambda head: bool(_HEADER.match(head)),
    ),
    Format(mimes.POSTSCRIPT, ("ps", "eps"), family="PostScript"),
]
