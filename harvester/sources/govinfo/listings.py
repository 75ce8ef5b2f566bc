"""Parsers for the keyless JSON and the sitemaps. Each raises ShapeError rather than find nothing."""

import html
import json
import re
from dataclasses import dataclass, field
from typing import Any

from extractors.errors import ExtractionError
from extractors.text.dates import parse_date
from extractors.text.markup import local_name, parse_xml
from harvester.sources.govinfo.addresses import is_package_id


class ShapeError(Exception):
    """An answer is not what govinfo used to send."""


@dataclass(frozen=True, slots=True)
class Entry:
    """One line of a listing. A package with several parts has several."""

    package: str
    title: str | None = None
    date: str | None = None


@dataclass(frozen=True, slots=True)
class Listing:
    entries: list[Entry] = field(default_factory=list)
    # What the listing of a whole committee offers, such as CHRG and OTHER-1; and that of a whole collection.
    panels: list[str] = field(default_factory=list)
    congresses: list[int] = field(default_factory=list)


def parse_listing(body: bytes) -> Listing:
    try:
        tree = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise ShapeError("the answer is not JSON") from error
    listing = Listing()
    for node in _children(tree):
        values = node.get("nodeValue") if isinstance(node, dict) else None
        if not isinstance(values, dict):
            raise ShapeError("an entry has no nodeValue")
        if is_package_id(values.get("packageid")):
            title, day = _text(values.get("title")), _text(values.get("publishdate"))
            listing.entries.append(Entry(values["packageid"], title, iso_date(day)))
        elif congress := _offered(values, r"congress/(\d{1,3})"):
            listing.congresses.append(int(congress))
        elif panel := _offered(values, r"collection/([A-Z][A-Z0-9-]*)"):
            listing.panels.append(panel)
        else:
            raise ShapeError("an entry has no packageid")
    return listing


def parse_sitemap(body: bytes, kind: str) -> dict[str, str | None]:
    """Each address of a `sitemapindex` or a `urlset`, with the time of its last change."""
    try:
        root = parse_xml(body)
    except ExtractionError as error:
        raise ShapeError("the answer is not XML") from error
    if local_name(root) != kind:
        raise ShapeError(f"the answer is not a sitemap's {kind}")
    return {
        address: entry.findtext("{*}lastmod", "").strip() or None
        for entry in root.iterfind("{*}*")
        if (address := entry.findtext("{*}loc", "").strip())
    }


def iso_date(text: str | None) -> str | None:
    """The first day in `October 23, 2019. `, `March 4, 11, 1997` or an ISO date."""
    if match := re.match(r"\d{4}-\d\d-\d\d", text or ""):
        return parse_date(match[0])
    match = re.search(r"([A-Z][a-z]{2})[a-z.]* (\d\d?)\b.*?(\d{4})", text or "")
    return parse_date(" ".join(match.groups())) if match else None


def _children(tree: Any) -> list[Any]:
    if tree is None or tree == []:
        return []
    if not isinstance(tree, dict):
        raise ShapeError("the answer is not a JSON object")
    children = tree.get("childNodes")
    if children and not isinstance(children, list):
        raise ShapeError("childNodes is not a list")
    # An empty Congress may leave the key out. But so would a site that had renamed it, or sent an error.
    if not children:
        for key, value in tree.items():
            if value and key != "nodeValue" and (isinstance(value, list | dict) or "error" in key.lower()):
                raise ShapeError(f"the answer has {key!r} instead of childNodes")
    return children or []


def _offered(values: dict[str, Any], level: str) -> str | None:
    for key in ("browsePath", "browsePathAlias", "browsepath"):
        if match := re.search(rf"{level}/?$", str(values.get(key))):
            return match[1]
    return None


def _text(value: Any) -> str | None:
    if not isinstance(value, str):
        return None
    return " ".join(html.unescape(value).split()) or None
