"""Reads a committee's page as it stands in a browser, once scripts have filled it."""

import re
from dataclasses import dataclass

from parsel import Selector

from extractors.text.markup import text_of
from harvester.sources.govinfo.addresses import package_id
from harvester.sources.govinfo.listings import Entry, ShapeError, iso_date

HEADINGS = "#ind-com-browse .panel-heading[data-href]"

_PANEL_PATH = re.compile(r"/collection/([^/]+)(?:/congress/(\d{1,3}))?/?$")


@dataclass(frozen=True, slots=True)
class Row:
    package: str
    heading: str
    dateline: str
    # By the text of the button: PDF, Text, XML, Details.
    links: dict[str, str]

    @property
    def entry(self) -> Entry:
        return Entry(self.package, self.heading or None, iso_date(self.dateline))


@dataclass(frozen=True, slots=True)
class Panel:
    collection: str
    congress: int | None
    rows: list[Row]
    # It shows rows, further panels or "No results found". Otherwise nobody knows what it holds.
    loaded: bool
    has_panels: bool


def panel_address(path: str) -> tuple[str, int | None]:
    """The collection and the Congress in a heading's data-href."""
    match = _PANEL_PATH.search(path)
    if not match:
        raise ShapeError(f"a panel has the unfamiliar address {path!r}")
    return match[1], int(match[2]) if match[2] else None


def parse_committee_page(page: str) -> list[Panel]:
    selector = Selector(page, type="html")
    headings = selector.css(HEADINGS)
    if not headings and not selector.css("#ind-com-browse .alert-info"):
        raise ShapeError("the page shows no panels")
    return [_panel(heading) for heading in headings]


def _panel(heading: Selector) -> Panel:
    # Panel ids collide, so the body is found by its place.
    body = heading.xpath("following-sibling::*[contains(@class, 'panel-collapse')][1]")
    loaded = bool(body.css("table.table, .panel-heading, .alert-info"))
    has_panels = bool(body.css(".panel-heading"))
    rows = [] if has_panels else [_row(cell) for cell in body.css("table.table td")]
    return Panel(*panel_address(heading.attrib["data-href"]), rows, loaded, has_panels)


def _row(cell: Selector) -> Row:
    links = {text_of(link.root): link.attrib["href"] for link in cell.css("a.btn-format[href]")}
    package = next(filter(None, map(package_id, [links.get("Details", ""), *links.values()])), None)
    if not package:
        raise ShapeError(f"the row {text_of(cell.root)[:80]!r} links to no package")
    heading, dateline = (
        " ".join(text_of(each.root) for each in cell.css(path)) for path in ("p > b", "p > em")
    )
    return Row(package, heading, dateline, links)
