"""govinfo's addresses and package ids."""

import re
from datetime import date, timedelta
from urllib.parse import parse_qs, quote, unquote, urlsplit

BASE_URL = "https://www.govinfo.gov"
COMMITTEE_INDEX = "/browse/committee"
LISTINGS = "/wssearch/browsecommittee"

_HOSTS = {"govinfo.gov", "www.govinfo.gov", "gpo.gov", "www.gpo.gov"}
_ID = r"[A-Z][A-Za-z0-9]*-[A-Za-z0-9][A-Za-z0-9_.-]*?"
_PACKAGE_PATH = re.compile(
    rf"/(?:content/pkg|app/details|metadata/(?:pkg|granule)|fdsys/(?:pkg|granule))/({_ID})(?:\.zip)?(?:/|$)"
)
_FDSYS_ACTION = re.compile(r"/fdsys/(?:\w+/)?(?:pagedetails|getpackage)\.action")
_COLLECTION_AND_CONGRESS = re.compile(r"(?:GPO-)?([A-Z]+)-(?:(\d{1,3})(?=[A-Za-z]))?")


def is_package_id(text: object) -> bool:
    return isinstance(text, str) and len(text) <= 200 and re.fullmatch(_ID, text) is not None


def package_id(url: str) -> str | None:
    """The package that a content, details, metadata or FDsys address belongs to, whatever its host."""
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return None
    found = None
    if match := _PACKAGE_PATH.match(unquote(parts.path)):
        found = match[1]
    elif _FDSYS_ACTION.match(parts.path):
        found = parse_qs(parts.query).get("packageId", [""])[0]
    return found if is_package_id(found) else None


def is_govinfo(url: str) -> bool:
    return urlsplit(url).hostname in _HOSTS


def is_one_file(url: str) -> bool:
    """An address that works today, and gives a single file of a package."""
    return re.search(r"/content/pkg/[^/]+/\w+/.|/metadata/(?:pkg|granule)/", urlsplit(url).path) is not None


def is_error_page(url: str) -> bool:
    """govinfo answers for whatever it lacks with a redirect to this page, which has status 200."""
    return urlsplit(url).path.rstrip("/").endswith("/error")


def collection_of(package: str) -> str | None:
    match = _COLLECTION_AND_CONGRESS.match(package)
    return match[1] if match else None


def congress_of(package: str) -> int | None:
    match = _COLLECTION_AND_CONGRESS.match(package)
    return int(match[2]) if match and match[2] else None


def congress_on(day: date) -> int:
    """A Congress begins on 3 January of an odd year."""
    return ((day - timedelta(days=2)).year - 1789) // 2 + 1


def first_year_of(congress: int) -> int:
    return 1787 + 2 * congress


def zip_url(base_url: str, package: str) -> str:
    return f"{base_url}/content/pkg/{package}.zip"


def file_url(base_url: str, package: str, place: str) -> str:
    return f"{base_url}/content/pkg/{package}/{quote(place)}"


def record_url(base_url: str, package: str, name: str) -> str:
    return f"{base_url}/metadata/pkg/{package}/{name}"


def listing_url(base_url: str, committee: str, *panel: str | int) -> str:
    """`panel` is a collection and a Congress, only a collection, or nothing."""
    chamber, slug = committee.split("-", 1)
    levels = zip(("collection", "congress"), panel, strict=False)
    path = f"/chamber/{chamber}/committee/{slug}" + "".join(f"/{name}/{value}" for name, value in levels)
    return f"{base_url}{LISTINGS}{path}?fetchChildrenOnly=1"


def committee_url(base_url: str, committee: str) -> str:
    return f"{base_url}/committee/{committee}"


def sitemap_index_url(base_url: str, collection: str) -> str:
    return f"{base_url}/sitemap/{collection}_sitemap_index.xml"


def sitemap_url(base_url: str, listed: str) -> str:
    """Only the name is taken, so that a mirror's copy of an index does not lead back to govinfo."""
    return f"{base_url}/sitemap/{listed.rpartition('/')[2]}"
