"""Where the Supreme Court's site lists its volumes, and what their files' names say."""

import re
from urllib.parse import unquote, urlsplit

from parsel import Selector

from extractors.types import mimes
from harvester import values
from harvester.items import ListedDocument

SITE = "https://www.supremecourt.gov"
LISTING = "/opinions/USReports.aspx"
OLD_LISTING = "/opinions/boundvolumes.aspx"
_FILE_NAMES = {
    "bound volume": re.compile(r"(?P<volume>\d{1,3})bv(?:[_-].*)?"),
    "preliminary print": re.compile(r"(?P<volume>\d{1,3})us(?P<part>\d)pp(?:[_-].*)?"),
    "scan": re.compile(r"usreports-(?P<volume>\d{1,3})(?:[_-].*)?"),
}
_LINK_TEXT = re.compile(r"\s*Vol(?:ume|\.)\s*(?P<volume>\d{1,3})\b(?:\W+Part\s*(?P<part>\d))?", re.I)


def volume_at(url: str, link_text: str = "") -> ListedDocument | None:
    """A file whose name is of no known shape is still a volume if its link says so."""
    if not values.is_web_address(url):
        return None
    name = unquote(urlsplit(url).path.rpartition("/")[2])
    key = name.lower().removesuffix(".pdf")
    by_name = ((edition, pattern.fullmatch(key)) for edition, pattern in _FILE_NAMES.items())
    edition, match = next((each for each in by_name if each[1]), ("volume", _LINK_TEXT.match(link_text)))
    if not match:
        return None
    numbers = {field: int(number) for field, number in match.groupdict().items() if number}
    part = f", Part {numbers['part']} (preliminary print)" if "part" in numbers else ""
    return ListedDocument(
        key=key,
        url=url,
        expected_type=mimes.PDF,
        name=name,
        title=f"United States Reports, Volume {numbers['volume']}{part}",
        metadata={**numbers, "edition": "preliminary print" if part else edition},
    )


def pdf_links(page: Selector) -> list[tuple[str, str]]:
    """The address and the text of each."""
    links = ((each.attrib["href"].strip(), each.xpath("string()").get("")) for each in page.css("a[href]"))
    return [(address, text) for address, text in links if ".pdf" in address.lower()]
