"""Tells a document from what a site sends in its place: an error page, a challenge, a wall or a shell."""

from dataclasses import dataclass
from pathlib import Path

from extractors.screening.gist import gist_of
from extractors.screening.notices import Notice, notice_in_message, notice_on_page
from extractors.screening.walls import Suspect, suspect
from extractors.text.markup import decode_markup
from extractors.types import mimes

PAGES = (mimes.HTML, mimes.XHTML)
# In bytes. Nothing larger is a notice.
_LARGEST = dict.fromkeys(PAGES, 4 * 1024**2) | {mimes.JSON: 1000, mimes.XML: 1000, mimes.TEXT: 200}


@dataclass(frozen=True, slots=True)
class Screening:
    notice: Notice | None = None
    # For a page that only its likes can show to be a wall.
    suspect: Suspect | None = None


def may_be_notice(mime: str | None, size: int) -> bool:
    return 0 < size <= _LARGEST.get(mime or "", 0)


def screen(file: Path, mime: str, charset: str | None, url: str, headline: str | None) -> Screening:
    """`url` is the address that was asked for, and `headline` what its listing calls the document."""
    text = decode_markup(file.read_bytes(), charset)
    if mime not in PAGES:
        return Screening(notice_in_message(text))
    gist = gist_of(text)
    if notice := notice_on_page(gist, url):
        return Screening(notice)
    return Screening(suspect=suspect(url, headline, gist.title, "\n".join(gist.lines)))
