"""EPUB books, as one page: their text has no fixed pages."""

from pathlib import Path

from extractors.errors import ExtractionError, UnsupportedError
from extractors.formats.containers.unpacking import Unpacker
from extractors.formats.contents import make_content
from extractors.formats.html import links_in, parse_xhtml
from extractors.formats.office.package import Package, open_package, resolve
from extractors.formats.office.properties import xml_facts
from extractors.model import Content
from extractors.options import ReadOptions
from extractors.text.blocks import Block, make_page
from extractors.text.markup import Element, decode_markup, text_of
from extractors.text.web.visible import visible_blocks


def read(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    unpacker = Unpacker(scratch, options.limits)
    blocks: list[Block] = []
    links: list[str] = []
    with open_package(file, options.limits) as package:
        name = _contents_file(package)
        contents = package.xml(name)
        for chapter in _chapters(package, name, contents):
            root = parse_xhtml(decode_markup(package.read(chapter)))
            blocks += visible_blocks(root)
            links += links_in(root)
        if not blocks:
            package.unpack_pictures(unpacker)
    facts = {
        **xml_facts(contents, title="title", created="date", subject="subject", publisher="publisher"),
        **xml_facts(contents, language="language"),
        "author": "; ".join(map(text_of, contents.iter("{*}creator"))),
        "modified": text_of(contents.find(".//{*}meta[@property='dcterms:modified']")),
    }
    return make_content([make_page(blocks, options.layout)], options, facts, links, unpacker.members)


def _contents_file(package: Package) -> str:
    named = [root.get("full-path", "") for root in package.xml("META-INF/container.xml").iter("{*}rootfile")]
    for name in named + [name for name in package.names if name.endswith(".opf")]:
        if package.read(name):
            return name
    raise ExtractionError("The book is damaged: it has no list of its chapters.")


def _chapters(package: Package, name: str, contents: Element) -> list[str]:
    """In reading order."""
    items = {item.get("id"): item for item in contents.iter("{*}item")}
    listed = (items.get(reference.get("idref")) for reference in contents.iter("{*}itemref"))
    chapters = dict.fromkeys(
        resolve(name, item.get("href", ""))
        for item in listed
        if item is not None
        and ("ml" in item.get("media-type", "html") or "text/" in item.get("media-type", ""))
    )
    # Free books list their fonts here too, which is no lock on the text.
    locked = package.xml("META-INF/encryption.xml").iter("{*}CipherReference")
    if any(resolve("", reference.get("URI", "")) in chapters for reference in locked):
        raise UnsupportedError("The book is locked by DRM. Supply a copy without it.")
    return list(chapters)
