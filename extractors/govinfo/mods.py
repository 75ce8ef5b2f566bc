"""MODS, the catalogue record that GPO publishes with each package."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import unquote

from lxml import etree

from extractors.errors import ExtractionError
from extractors.text.markup import Element, local_name, parse_xml, text_of

_NAMESPACE = "http://www.loc.gov/mods/v3"
_CHAMBERS = {"H": "house", "S": "senate", "J": "joint"}
_BILL_TYPES = {
    "HR": "H.R.",
    "HRES": "H. Res.",
    "HJRES": "H.J. Res.",
    "HCONRES": "H. Con. Res.",
    "S": "S.",
    "SRES": "S. Res.",
    "SJRES": "S.J. Res.",
    "SCONRES": "S. Con. Res.",
}
_NUMBERED_SERIES = {"SHRG": "S. Hrg.", "SRPT": "S. Rept.", "HRPT": "H. Rept."}
_ISO_DATE = re.compile(r"\d{4}(-\d\d){0,2}")
_PACKAGE_FILE = re.compile(r"/pkg/[^/]+/([^?#]+)")

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class CommitteeMention:
    chamber: str | None
    authority_id: str | None
    # The fullest first.
    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Description:
    """What MODS says of a package, or of one of its parts."""

    title: str | None
    date: str | None
    metadata: dict[str, Any]
    committees: tuple[CommitteeMention, ...]
    # Places in the package's folder, such as pdf/CRPT-112hrpt38-pt1.pdf.
    files: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Mods:
    package_id: str | None
    # Its lists (files, committees, witnesses...) take in those of the parts.
    package: Description
    # A package that is not divided is its own single part.
    parts: tuple[Description, ...]


@dataclass(frozen=True, slots=True)
class CatalogueFacts:
    """What only a library's catalogue wants to know of a package."""

    # That of GPO's own catalogue record.
    number: str | None = None
    jacket: str | None = None
    publisher: str | None = None
    # As MARC's code, such as eng.
    language: str | None = None
    pages: int | None = None
    # Each address with its label.
    links: tuple[tuple[str | None, str], ...] = ()


def read_catalogue_facts(data: bytes) -> CatalogueFacts:
    root = [parse_xml(data)]
    pages = re.search(r"(\d{1,6}) p", _first(root, "m:physicalDescription/m:extent") or "")
    addresses = _find(root, "m:location/m:url | m:relatedItem[@type='constituent']/m:location/m:url")
    labels = {text_of(each): each.get("displayLabel") for each in addresses}
    return CatalogueFacts(
        number=_first(root, "m:identifier[@type='ILS system id']"),
        jacket=_first(root, "m:extension/m:jacketId"),
        publisher=_first(root, "m:originInfo/m:publisher"),
        language=_first(root, "m:language/m:languageTerm[@type='code']"),
        pages=int(pages[1]) if pages else None,
        links=tuple((label, address) for address, label in labels.items()),
    )


def read_mods(data: bytes) -> Mods:
    root = parse_xml(data)
    if root.tag != f"{{{_NAMESPACE}}}mods":
        raise ExtractionError(f"not a MODS record: its root element is <{local_name(root)}>")
    constituents = _find([root], ".//m:relatedItem[@type='constituent']")
    return Mods(
        package_id=_first([root], "m:recordInfo/m:recordIdentifier", "m:extension/m:accessId"),
        package=_describe([root], lists_from=[root, *constituents]),
        parts=tuple(_describe_part(part, root) for part in constituents or [root]),
    )


def path_in_package(address: str) -> str | None:
    """Where the file at a govinfo or FDsys address lies in its package's folder."""
    match = _PACKAGE_FILE.search(address)
    if not match:
        return None
    path = unquote(match[1].strip())
    return None if {"", ".", ".."} & set(path.split("/")) else path


def _describe_part(part: Element, root: Element) -> Description:
    described = _describe([part, root], lists_from=[part])
    inherited = _describe([root], lists_from=[root])
    # An undivided package has its part's fields after its own, in the same elements.
    own = {
        "granule": _last(part, "m:extension/m:accessId"),
        "granule_class": _last(part, "m:extension/m:granuleClass"),
        "part": _last(part, "m:titleInfo/m:partName") or _last(part, "m:extension/m:heading"),
        "citation": _last(part, "m:identifier[@type='preferred citation']"),
    }
    return Description(
        title=described.title,
        date=described.date or inherited.date,
        metadata=inherited.metadata | described.metadata | _without_blanks(own),
        committees=described.committees or inherited.committees,
        files=described.files,
    )


def _describe(nodes: list[Element], lists_from: list[Element]) -> Description:
    """A single value comes from the first of `nodes` that has one.

    No path here searches the whole tree, which also holds the titles and Congresses of cited bills and laws.
    """
    committees = _unique(map(_committee, _find(lists_from, "m:extension/m:congCommittee")))
    held = _unique(filter(None, map(_date, _texts(lists_from, "m:extension/m:heldDate"))))
    issued = _date(_first(nodes, "m:originInfo/m:dateIssued", "m:extension/m:dateIssued"))
    subcommittees = _find(lists_from, "m:extension/m:congCommittee/m:subCommittee")
    metadata = {
        "collection": _first(nodes, "m:extension/m:collectionCode"),
        "congress": _number(_first(nodes, "m:extension/m:congress")),
        "session": _number(_first(nodes, "m:extension/m:session")),
        "chamber": (_first(nodes, "m:extension/m:chamber") or "").lower(),
        "committee_names": _unique(each.names[0] for each in committees if each.names),
        "committee_ids": _unique(each.authority_id for each in committees if each.authority_id),
        "subcommittees": _names(subcommittees),
        "dates_held": held,
        "date_issued": issued,
        "witnesses": _unique(_texts(lists_from, "m:extension/m:witness")),
        "members": _names(_find(lists_from, "m:extension/m:congMember")),
        "bills": _unique(filter(None, map(_bill, _find(lists_from, "m:extension/m:bill")))),
        "sudoc": _first(nodes, "m:classification[@authority='sudocs']"),
        "citation": _citation(nodes),
    }
    addresses = _texts(lists_from, "m:location/m:url[@access='raw object']")
    return Description(
        title=_first(nodes, "m:titleInfo[not(@type)]/m:title", "m:titleInfo/m:title"),
        date=issued or min(held, default=None),
        metadata=_without_blanks(metadata),
        committees=tuple(committees),
        files=tuple(_unique(filter(None, map(path_in_package, addresses)))),
    )


def _citation(nodes: list[Element]) -> str | None:
    given = _first(nodes, "m:identifier[@type='preferred citation']", "m:extension/m:preferredCitation")
    kind, congress, number = (_first(nodes, f"m:extension/m:{f}") for f in ("docClass", "congress", "number"))
    if not given and kind in _NUMBERED_SERIES and congress and number:
        return f"{_NUMBERED_SERIES[kind]} {congress}-{number}"
    return given


def _committee(element: Element) -> CommitteeMention:
    names = _texts([element], "m:name[@type='authority-standard']") + _texts([element], "m:name")
    return CommitteeMention(
        chamber=_CHAMBERS.get(element.get("chamber", "")[:1].upper()),
        authority_id=element.get("authorityId", "").lower() or None,
        names=tuple(_unique(names)),
    )


def _names(elements: list[Element]) -> list[str]:
    """For each, the authority's form of its name if there is one, else the name as printed."""
    paths = ("m:name[@type='authority-fnf' or @type='authority-standard']", "m:name")
    return _unique(filter(None, (_first([element], *paths) for element in elements)))


def _bill(element: Element) -> str | None:
    kind, number = element.get("type", "").upper(), element.get("number")
    return f"{_BILL_TYPES.get(kind, kind)} {number}" if kind and number else None


def _date(text: str | None) -> str | None:
    match = _ISO_DATE.match(text or "")
    return match[0] if match else None


def _number(text: str | None) -> int | None:
    return int(text) if text and re.fullmatch(r"\d{1,4}", text) else None


def _find(nodes: list[Element], path: str) -> list[Element]:
    search: Any = etree.XPath(path, namespaces={"m": _NAMESPACE})
    return [found for node in nodes for found in search(node)]


def _texts(nodes: list[Element], path: str) -> list[str]:
    return [text for found in _find(nodes, path) if (text := text_of(found))]


def _first(nodes: list[Element], *paths: str) -> str | None:
    return next((text for node in nodes for path in paths for text in _texts([node], path)), None)


def _last(node: Element, path: str) -> str | None:
    return next(reversed(_texts([node], path)), None)


def _unique(values: Iterable[T]) -> list[T]:
    return list(dict.fromkeys(values))


def _without_blanks(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}
