"""The bounds at which a walk leaves the parts of a site that have no end. Each is met with a warning."""

import logging
import re
from collections import Counter
from datetime import date
from urllib.parse import urlsplit

from extractors.listings.addresses import shape_of
from harvester.sources.site.recent import Recent
from harvester.sources.site.store.pages import Page

logger = logging.getLogger(__name__)

LONGEST_ADDRESS = 2000
MOST_REPEATS_IN_PATH = 3
MOST_BARREN_PAGERS = 20
# Where the pages themselves are kept, they are of some use.
MOST_BARREN_PAGERS_KEPT = 1000
MOST_COPIES = 20
MOST_BARREN_VIEWS = 60
MOST_YEARS_AHEAD = 5

_CALENDAR = re.compile(
    r"calend[ae]r|(?<!\d)(?:1[89]|2\d)\d\d[-/][01]?\d(?!\d)|[?&]\w*(?:date|day|week|month|year)\w*=", re.I
)
_YEAR = re.compile(r"(?<![\w.-])(2\d{3})[-/][01]?\d(?!\d)|year=(2\d{3})(?!\d)", re.I)
_FILTERS_OF_A_SEARCH = 3


class Traps:
    def __init__(self, *, keeps_pages: bool) -> None:
        self._most_barren = MOST_BARREN_PAGERS_KEPT if keeps_pages else MOST_BARREN_PAGERS
        self._copies = Recent[int]()
        # By the shape of their addresses: the views in a row that had nothing new.
        self._barren_views = Recent[int]()
        self._warned = Recent[bool]()

    def allows(self, page: Page) -> bool:
        if len(page.url) > LONGEST_ADDRESS:
            return self._refuse(page.host, page.url, f"it is longer than {LONGEST_ADDRESS} characters")
        if page.reason in ("named", "mapped"):
            return True
        steps = Counter(step for step in urlsplit(page.url).path.split("/") if step and not step.isdigit())
        if max(steps.values(), default=0) > MOST_REPEATS_IN_PATH:
            return self._refuse(
                page.host, page.url, f"its path repeats itself over {MOST_REPEATS_IN_PATH} times"
            )
        if page.barren >= self._most_barren:
            why = f"{self._most_barren} pages of its listing in a row had nothing new"
            return self._refuse(shape_of(page.url), page.url, why)
        year = _YEAR.search(page.url) if page.reason == "continues" else None
        if year and int(year[1] or year[2]) > date.today().year + MOST_YEARS_AHEAD:
            return self._refuse(shape_of(page.url), page.url, f"it is over {MOST_YEARS_AHEAD} years ahead")
        if (view := view_of(page.url)) and self._barren_views.get(view, 0) >= MOST_BARREN_VIEWS:
            why = f"{MOST_BARREN_VIEWS} pages of this calendar or search in a row had nothing new"
            return self._refuse(view, page.url, why)
        return True

    def is_endless_copy(self, page: Page, fingerprint: str) -> bool:
        self._copies[fingerprint] = copies = self._copies.get(fingerprint, 0) + 1
        if copies > MOST_COPIES:
            why = f"the same page came under {MOST_COPIES} addresses, perhaps with a session id"
            self._refuse(fingerprint, page.url, why)
        return copies > MOST_COPIES

    def note_visit(self, page: Page, *, had_news: bool) -> None:
        if view := view_of(page.url):
            self._barren_views[view] = 0 if had_news else self._barren_views.get(view, 0) + 1

    def _refuse(self, trap: str, url: str, why: str) -> bool:
        if f"{trap} {why}" not in self._warned:
            self._warned[f"{trap} {why}"] = True
            logger.warning("The walk ends at %s, which seems to be a trap: %s.", url[:200], why)
        return False


def view_of(url: str) -> str | None:
    """What the views of one calendar, or of one search with many filters, have in common."""
    parts = urlsplit(url)
    if parts.query.count("=") >= _FILTERS_OF_A_SEARCH:
        return shape_of(url).partition("?")[0] + "?"
    return shape_of(url) if _CALENDAR.search(f"{parts.path}?{parts.query}") else None
