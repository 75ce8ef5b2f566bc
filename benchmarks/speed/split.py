"""The row of `harvester split`."""

import html
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shlex import quote

from benchmarks.speed.measuring import HARVESTER
from benchmarks.speed.race import Agreement, Race, Row, same_words

_VOLUME = "scotus/volumes/502bv.pdf"
# Its opinions and orders, counted from 0: what `split` writes out as text.
_CASE_PAGES = slice(158, 1035)


@contextmanager
def split(data: Path, scratch: Path) -> Iterator[Race]:
    file = quote(str(data / _VOLUME))
    yield Race(
        work="`split`, a bound volume",
        ours=f"{HARVESTER} split {file} --out cases",
        peer_name="`pdftotext -layout`",
        peer=f"pdftotext -layout {file} -",
        target=1.1,
        compare=_same_cases,
    )


def _same_cases(ours: Path, peer: Path) -> Agreement:
    documents = "".join(file.read_text("utf-8") for file in ours.glob("cases/US/*/*_*.html"))
    text = " ".join(re.findall(r"<pre.*?</pre>", documents, re.S))
    pages = (peer / "stdout").read_text("utf-8").split("\f")[_CASE_PAGES]
    # The first line of each page is the typesetter's.
    theirs = " ".join(page.lstrip().partition("\n")[2] for page in pages)
    return same_words(html.unescape(re.sub(r"<[^>]*>", "", text)), theirs, 0.99)


ROWS: dict[str, Row] = {"split": split}
