"""Where govinfo keeps the U.S. Reports, and the document that each of its files becomes."""

import re
from collections.abc import Iterable
from typing import Any

from extractors.govinfo.premis import MODS
from extractors.govinfo.reports import Granule
from extractors.types import mimes
from extractors.usreports.pages.known import from_title
from harvester.crawling.source import Source
from harvester.items import ListedDocument
from harvester.sources.govinfo import addresses

COLLECTION = "USREPORTS"
_PACKAGE = re.compile(rf"{COLLECTION}-(\d{{1,3}})")


class GranuleSource(Source):
    delay = 3.0

    def is_error_page(self, url: str) -> bool:
        return addresses.is_error_page(url)


def mods_url(base_url: str, volume: int) -> str:
    return addresses.record_url(base_url, f"{COLLECTION}-{volume}", MODS)


def volumes_in(sitemap: Iterable[str]) -> set[int]:
    packages = (_PACKAGE.fullmatch(addresses.package_id(address) or "") for address in sitemap)
    return {int(package[1]) for package in packages if package}


def listed_granule(base_url: str, volume: int, granule: Granule) -> ListedDocument:
    """The address is put on `base_url`, since a mirror's copy of MODS still leads to govinfo."""
    place = granule.file or f"pdf/{granule.id}.pdf"
    metadata: dict[str, Any] = {"volume": volume, "granule_class": granule.kind}
    if page := granule.first_page:
        metadata |= {
            "citation": f"{volume} U.S. {page}",
            "first_page": int(page) if page.isdecimal() else page,
            "page_position": granule.position,
            "case_name": from_title(granule.title).name or granule.title,
        }
    if granule.argued:
        metadata["argued"] = granule.argued
    return ListedDocument(
        key=granule.id,
        url=addresses.file_url(base_url, f"{COLLECTION}-{volume}", place),
        expected_type=mimes.PDF,
        name=place.rpartition("/")[2],
        title=granule.title or None,
        date=granule.decided or None,
        metadata=metadata,
    )
