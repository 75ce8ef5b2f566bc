"""What an address alone can tell."""

import re
from urllib.parse import unquote, urljoin, urlsplit, urlunsplit

from w3lib.url import safe_url_string

from extractors.listings.model import Kind
from extractors.types.registry import type_for_extension

_PAGE_ENDINGS = {"html", "htm", "shtml", "xhtml"}
_OTHER_ENDINGS = re.compile(
    r"png|jpe?g|gif|bmp|webp|svg|ico|css|js|json|rss|atom|ics|vcf|exe|dmg|msi|apk|woff2?"
    r"|mp[34g]|m4[av]|wav|wm[av]|mov|avi|ogg|webm|flv|asx|ram"
)
_SESSION_IN_PATH = re.compile(r";(?:jsessionid|sid|phpsessid)=[^/]*|/\((?:[A-Z]\(\w+\))+\)", re.I)
# A short `session` or `sid` is more likely a legislature's session, or a story's number.
_PASSING_PARAMETER = re.compile(
    r"(?:phpsessid|jsessionid|aspsessionid\w*|sess(?:ion)?_?id|cfid|cftoken|utm_\w+|fbclid|gclid)=.*"
    r"|(?:sid|sess|session)=(?=.*[a-z])(?=.*\d)[a-z0-9-]{16,}",
    re.I,
)


def resolve(base: str, href: str) -> str | None:
    """As a browser would, and without the fragment. None unless it is a web address."""
    path, mark, query = re.sub(r"[\t\r\n]", "", href).strip().partition("#")[0].partition("?")
    try:
        url = safe_url_string(urljoin(base, path.replace("\\", "/") + mark + query))
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return None
    return url.partition("#")[0] if is_web and "@" not in parts.netloc else None


def identity(url: str) -> str:
    """The address without what differs from visit to visit, such as a session id."""
    parts = urlsplit(url)
    query = "&".join(pair for pair in parts.query.split("&") if not _PASSING_PARAMETER.fullmatch(pair))
    path = _SESSION_IN_PATH.sub("", parts.path) or "/"
    return urlunsplit((parts.scheme, parts.netloc.lower(), path, query, ""))


def site_of(url: str) -> str:
    return urlsplit(url).netloc.lower().removeprefix("www.")


def shape_of(url: str) -> str:
    """Equal for addresses that differ only in their numbers, and in the values of their queries."""
    parts = urlsplit(identity(url))
    path = "/".join("*" if re.search(r"\d", step) else step for step in parts.path.split("/"))
    pairs = (pair.partition("=") for pair in parts.query.split("&") if pair)
    names = "&".join(sorted({f"{name}=*" if equals else "*" for name, equals, _ in pairs}))
    return f"{parts.netloc}{path}?{names}".rstrip("?")


def kind_by_ending(url: str) -> Kind:
    path = _SESSION_IN_PATH.sub("", urlsplit(url).path)
    _, dot, ending = unquote(path).strip().lower().rpartition("/")[2].rpartition(".")
    if not dot or ending == "xml":
        return "doubtful"
    if ending in _PAGE_ENDINGS:
        return "page"
    if _OTHER_ENDINGS.fullmatch(ending):
        return "other"
    return "file" if type_for_extension(ending) else "doubtful"
