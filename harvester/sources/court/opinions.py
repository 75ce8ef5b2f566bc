"""The Court's lists of the opinions of each Term. Their columns vary, and are read by their headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from parsel import Selector

from extractors.text.dates import parse_date
from extractors.text.markup import text_of
from extractors.types import mimes
from extractors.usreports.dockets import find_dockets
from harvester.items import ListedDocument

# By the kind of opinion. The list of those in chambers has all Terms on one page.
LISTS = {
    "slip": "/opinions/slipopinion/{:02}",
    "in-chambers": "/opinions/in-chambers.aspx",
    "orders": "/opinions/relatingtoorders/{:02}",
}
_NEEDED = {"date", "docket", "name"}
# A report of what a revision changed.
_DIFF = re.compile("diff", re.I)


@dataclass(frozen=True, slots=True)
class Row:
    name: str
    dockets: list[str]
    decided: str | None
    # Only the list that has all Terms says it here.
    term: int | None
    # The current text, if the row links to one.
    link: str | None


def list_path(kind: str, term: int) -> str:
    return LISTS[kind].format(term % 100)


def stated_term(page: Selector) -> int | None:
    """The page's <meta> title can name another year."""
    year = page.css("span[id$=lblListTitle]").xpath("string()").re_first(r"\d{4}")
    return int(year) if year else None


def is_list(page: Selector) -> bool:
    """A Term that has just opened may have no table yet."""
    has_table = any(set(_headings(row)) >= _NEEDED for row in page.css("tr"))
    return has_table or (stated_term(page) is not None and not page.css("td a[href*='.pdf']"))


def read_rows(page: Selector) -> Iterator[Row]:
    headings: list[str] = []
    for row in page.css("tr"):
        headings = _headings(row) or headings
        cells = dict(zip(headings, row.xpath("td"), strict=False))
        if cells.keys() >= _NEEDED:
            yield _row(cells)


def listed_opinion(url: str, row: Row, kind: str, term: int) -> ListedDocument:
    """Older files have no tag in their names, and a docket can come up again, so the key has the Term."""
    name = unquote(urlsplit(url).path.rpartition("/")[2])
    return ListedDocument(
        key=f"{term}-{''.join(name.lower().split()).removesuffix('.pdf')}",
        url=url,
        expected_type=mimes.PDF,
        name=name,
        title=row.name or None,
        date=row.decided,
        metadata={"term": term, "list": kind, "dockets": row.dockets},
    )


def _headings(row: Selector) -> list[str]:
    return [text_of(cell.root).lower() for cell in row.xpath("th")]


def _row(cells: dict[str, Selector]) -> Row:
    links = (link for link in cells["name"].css("a[href]") if ".pdf" in link.attrib["href"].lower())
    link = next((each for each in links if not _DIFF.search(each.attrib["href"].rpartition("/")[2])), None)
    name = cells["name"] if link is None else link
    term = text_of(cells["term year"].root) if "term year" in cells else ""
    return Row(
        name=text_of(name.root).partition("Revisions")[0].strip(),
        dockets=find_dockets(text_of(cells["docket"].root)),
        decided=parse_date(text_of(cells["date"].root), "month", short_years=True),
        term=int(term) if term.isdecimal() else None,
        link=None if link is None else link.attrib["href"],
    )
