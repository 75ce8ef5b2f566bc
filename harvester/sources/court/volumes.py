"""Where the Supreme Court's site lists its volumes, and what their files' names say."""

import re
from urllib.parse import unquote, urlsplit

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


def volume_at(url: str) -> ListedDocument | None:
    name = unquote(urlsplit(url).path.rpartition("/")[2])
    key = name.lower().removesuffix(".pdf")
    for edition, pattern in _FILE_NAMES.items():
        if values.is_web_address(url) and (match := pattern.fullmatch(key)):
            numbers = {field: int(number) for field, number in match.groupdict().items()}
            part = f", Part {numbers['part']} (preliminary print)" if "part" in numbers else ""
            return ListedDocument(
                key=key,
                url=url,
                expected_type="application/pdf",
                name=name,
                title=f"United States Reports, Volume {numbers['volume']}{part}",
                metadata={**numbers, "edition": edition},
            )
    return None
