"""Word, Excel and PowerPoint, old and new."""

from collections.abc import Iterator
from pathlib import Path

from extractors.errors import UnsupportedError
from extractors.formats.containers.unpacking import LOCKED, Unpacker
from extractors.formats.contents import Facts, make_content
from extractors.formats.office.embedded import unpack_object, unpack_part
from extractors.formats.office.ole import Storage, open_compound
from extractors.formats.office.package import Package, open_package
from extractors.formats.office.parsing import has_text, parse_office, second_reading
from extractors.formats.office.properties import summary_facts, xml_facts
from extractors.formats.office.sections import Pages
from extractors.formats.office.slides import margins_of_notes
from extractors.formats.office.word97 import WordHeader
from extractors.formats.office.workbooks import with_empty_sheets
from extractors.model import Content
from extractors.options import ReadOptions
from extractors.text.blocks import make_page
from extractors.types import mimes


def read(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    if mime == mimes.LOCKED_OFFICE:
        raise UnsupportedError(LOCKED)
    if mime == mimes.OLE:
        # The directory is often at the end, so a cut-off Word file has this type too, and must fail.
        open_compound(file.read_bytes())
        raise UnsupportedError(f"Files of type {mime} are not supported.")
    unpacker = Unpacker(scratch, options.limits)
    if mime in (mimes.DOC, mimes.XLS, mimes.PPT):
        data = file.read_bytes()
        storage = open_compound(data)
        pages, links = _read_compound(storage, data, mime, unpacker)
        facts = {} if options.text_only else summary_facts(storage)
    else:
        with open_package(file, options.limits) as package:
            pages, links, facts = _read_package(package, file.read_bytes(), mime, unpacker)
    made = [
        make_page(blocks, options.layout, number, label) for number, (label, blocks) in enumerate(pages, 1)
    ]
    return make_content(made, options, facts, links, unpacker.members)


def _read_compound(storage: Storage, data: bytes, mime: str, unpacker: Unpacker) -> tuple[Pages, list[str]]:
    word = WordHeader(storage)
    if word.is_locked:
        raise UnsupportedError(LOCKED)
    # The second parser would double the cost of a Word file, and adds only numbers to one.
    pages, links = parse_office(data, mime, thorough=mime != mimes.DOC or word.numbers_headings())
    for number, folder in enumerate(_objects(storage), 1):
        unpack_object(f"object-{number}", folder, unpacker)
    if not has_text(pages) and not unpacker.members and (second := second_reading(data)):
        second.unpack_pictures(unpacker)
    return pages, links


def _objects(storage: Storage) -> Iterator[Storage]:
    yield from storage.folders("mbd")
    for pool in storage.folders("objectpool"):
        yield from pool.folders()


def _read_package(
    package: Package, data: bytes, mime: str, unpacker: Unpacker
) -> tuple[Pages, list[str], Facts]:
    pages, links = parse_office(data, mime)
    if mime == mimes.PPTX:
        for (_, blocks), margins in zip(pages, margins_of_notes(package), strict=False):
            blocks += [text for text in margins if text not in blocks]
    elif mime == mimes.XLSX:
        pages = with_empty_sheets(pages, package)
    for name in package.names:
        if "/embeddings/" in name and not name.endswith(".rels"):
            unpack_part(name.rpartition("/")[2], package.read(name), unpacker)
    if not has_text(pages) and not unpacker.members:
        package.unpack_pictures(unpacker)
    tags = {key: key for key in ("title", "subject", "keywords", "created", "modified")}
    core = package.related("", "core-properties") or "docProps/core.xml"
    return pages, links, xml_facts(package.xml(core), author="creator", **tags)
