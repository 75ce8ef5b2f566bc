"""A package as the ledger knows it: the same, whoever lists it."""

from typing import Any
from urllib.parse import urlsplit

from harvester.crawling.http.addresses import is_public
from harvester.items import ListedDocument
from harvester.sources.govinfo.addresses import (
    BASE_URL,
    collection_of,
    congress_of,
    is_govinfo,
    is_one_file,
    package_id,
    zip_url,
)
from harvester.sources.govinfo.listings import Entry

SOURCE = "gpo"
ZIP = "application/zip"
COMMITTEE_PAPERS = ("CHRG", "CRPT", "CPRT")


def listed_package(base_url: str, entry: Entry, committees: list[str]) -> ListedDocument:
    return ListedDocument(
        source=SOURCE,
        key=entry.package,
        url=zip_url(base_url, entry.package),
        expected_type=ZIP,
        name=f"{entry.package}.zip",
        title=entry.title,
        date=entry.date,
        metadata=said_by_id(entry.package) | ({"committee": committees} if committees else {}),
    )


def package_at(url: str, mirror: str | None) -> ListedDocument | None:
    """The package that an address stands for. A stranger's site cannot speak for govinfo."""
    parts = urlsplit(url)
    mirror = mirror.rstrip("/") if mirror else None
    if mirror and url.startswith(f"{mirror}/"):
        base_url, package = mirror, package_id(url.removeprefix(mirror))
    elif not (package := package_id(url)):
        return None
    elif is_govinfo(url):
        base_url = mirror or BASE_URL
    elif not is_public(parts.hostname or ""):
        base_url = f"{parts.scheme}://{parts.netloc}"
    else:
        return None
    # Who links to one page of the U.S. Code does not want the whole title.
    if not package or (is_one_file(url) and collection_of(package) not in COMMITTEE_PAPERS):
        return None
    return listed_package(base_url, Entry(package), [])


def said_by_id(package: str) -> dict[str, Any]:
    """govinfo files GPO-CPRT-106sprt10 under GPO, but a reader looks for it among the prints."""
    congress = congress_of(package)
    return {"collection": collection_of(package), "congress": congress} if congress else {}
