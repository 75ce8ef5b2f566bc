"""Plain text, with or without a syntax. `types.sniffing` tells these apart."""

from functools import partial

from extractors.types import mimes
from extractors.types.endings import end_mark
from extractors.types.registry import PLAIN_TEXT, Format

_table = partial(Format, reader="extractors.formats.textual.csv", also_fits=(mimes.XLS,))

FORMATS = [
    Format(mimes.TEXT, ("txt",), reader="extractors.formats.textual.text"),
    _table(mimes.CSV, ("csv",), aliases=("text/comma-separated-values", "text/x-csv")),
    _table(mimes.TSV, ("tsv",)),
    Format(
        mimes.JSON,
        ("json",),
        reader="extractors.formats.textual.json",
        family=PLAIN_TEXT,
        aliases=("text/json",),
        ending=end_mark(rb"[\]}][\s\0]*\Z"),
    ),
    Format(
        mimes.MARKDOWN,
        ("md", "markdown"),
        reader="extractors.formats.textual.markdown",
        aliases=("text/x-markdown",),
    ),
    Format(
        mimes.LATEX,
        ("tex",),
        reader="extractors.formats.textual.latex",
        family=PLAIN_TEXT,
        aliases=("text/x-tex", "application/x-latex"),
    ),
]
