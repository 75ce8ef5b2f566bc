"""When the text that a feed gives for an entry is worth more than the page that it links to."""

import re
from pathlib import Path

from extractors.feeds.model import Entry
from extractors.screening import PAGES, may_be_notice
from extractors.screening.gist import count_words, gist_of
from extractors.screening.notices import notice_on_page
from extractors.text.markup import decode_markup
from extractors.types.detection import detect_type

# A summary that is longer is taken for the article: RSS has one element for both.
_LONGEST_SUMMARY = 100
_BREAKS_OFF = re.compile(
    r"(\.\.\.|…)\W*$|\[(\.\.\.|…)\]|\b(read more|read the (full|rest)|continue reading)\b", re.I
)


def has_full_text(entry: Entry) -> bool:
    """A teaser must not pass for the article."""
    is_long = count_words(entry.text) > (0 if entry.has_content else _LONGEST_SUMMARY)
    return is_long and not _BREAKS_OFF.search(entry.text[-200:])


def falls_short(file: Path, charset: str | None, url: str, own_page: str) -> str:
    """Why the file is no match for the entry's own text, which is given as a page. Empty if it is."""
    mime = detect_type(file)
    if mime not in PAGES or not may_be_notice(mime, file.stat().st_size):
        return ""
    gist = gist_of(decode_markup(file.read_bytes(), charset))
    if notice := notice_on_page(gist, url):
        return notice.value
    return "It has less than half of the text." if 2 * gist.words < gist_of(own_page).words else ""
