"""Writes items in DSpace's Simple Archive Format, and reads the map files of its importer."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from lxml import etree

from extractors.errors import InputError
from extractors.text.charsets import decode
from extractors.text.markup import xml_safe
from extractors.theses.records import ThesisRecord

_HANDLE = re.compile(r"\d[\w.]*/[\w.-]+|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.ASCII | re.IGNORECASE)
_ADDRESS = re.compile(
    r"^(hdl:|https?://hdl\.handle\.net/|https?://\S+?/(handle|collections)/)", re.IGNORECASE
)

# The importer takes files of these names for its own.
RESERVED_NAME = re.compile(
    r"contents|collections|handle|relationships|license\.txt|dublin_core\.xml|metadata_.*", re.IGNORECASE
)


def parse_handle(text: str) -> str:
    """A collection's handle or UUID, which may be given as its address."""
    handle = _ADDRESS.sub("", text.strip()).rstrip("/")
    if not _HANDLE.fullmatch(handle):
        raise ValueError("a collection is named by a handle, such as 123456789/2, or by its UUID")
    return handle


def dublin_core(record: ThesisRecord | None, title: str, department: str) -> Iterator[tuple[str, str]]:
    """Fields of DSpace's stock registry alone, as any other fails the import. `title` is the last resort."""
    fields: dict[str, Sequence[str]] = {
        "title": [(record and record.title) or title],
        "type": ["Thesis"],
        "contributor.other": [department],
    }
    if record:
        fields |= {
            "contributor.author": record.authors,
            "contributor.advisor": record.advisors,
            "date.issued": [record.year],
            "publisher": [record.university],
            "description": record.notes,
            "description.abstract": [record.abstract],
            "subject": record.subjects,
            "language.iso": [record.language],
            "identifier.other": [record.control_number],
            "identifier.isbn": record.isbns,
            "rights": record.access_notes,
        }
    return ((field, value) for field, values in fields.items() for value in values if value)


def describe_item(
    folder: Path, files: Mapping[str, str], fields: Iterable[tuple[str, str]], collections: Sequence[str]
) -> None:
    """Write the three files that make an item of a folder.

    `files` has the name and description of each file. The first is the primary one, and the first
    collection owns the item.
    """
    root = etree.Element("dublin_core", schema="dc")
    for field, value in fields:
        element, _, qualifier = field.partition(".")
        etree.SubElement(root, "dcvalue", element=element, qualifier=qualifier or "none").text = xml_safe(
            value
        )
    xml = etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)
    (folder / "dublin_core.xml").write_bytes(xml)
    lines = [
        f"{name}\tbundle:ORIGINAL" + (f"\tdescription:{said}" if said else "") for name, said in files.items()
    ]
    lines[0] += "\tprimary:true"
    (folder / "contents").write_bytes("".join(f"{line}\n" for line in lines).encode())
    (folder / "collections").write_bytes("".join(f"{each}\n" for each in dict.fromkeys(collections)).encode())


def read_map_file(path: Path) -> dict[str, str]:
    """The handle that each imported item was given, by the name of its folder."""
    imported = {}
    for number, line in enumerate(decode(path.read_bytes()).splitlines(), 1):
        match line.split():
            case []:
                pass
            case [item, handle] if _HANDLE.fullmatch(handle):
                imported[item] = handle
            case _:
                raise InputError(
                    f"{path}, line {number}: expected an item's folder and its handle. "
                    "Give the file that `dspace import -m` wrote."
                )
    return imported
