"""Word, Excel and PowerPoint, old and new."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from extractors.errors import UnsupportedError
from extractors.formats.containers.unpacking import LOCKED, Unpacker
from extractors.formats.contents import Facts, make_content
from extractors.formats.office.binary import word97_rewriting
from extractors.formats.office.binary.excel97 import OldWorkbook
from extractors.formats.office.binary.word97 import WordFile
from extractors.formats.office.embedded import unpack_object, unpack_part
from extractors.formats.office.numbered import squeeze
from extractors.formats.office.ole import SIGNATURE, Storage, open_compound
from extractors.formats.office.ooxml.chunks import Chunks
from extractors.formats.office.ooxml.rewriting import rewritten
from extractors.formats.office.ooxml.smartart import smartart_by_sheet
from extractors.formats.office.package import Package, open_package
from extractors.formats.office.parsing import has_text, parse_office, second_reading
from extractors.formats.office.properties import summary_facts, xml_facts
from extractors.formats.office.sections import Pages
from extractors.formats.office.slides import comments_by_slide, margins_of_notes
from extractors.formats.office.workbooks import with_empty_sheets
from extractors.model import Content, Page
from extractors.options import ReadOptions
from extractors.text.blocks import Table, flatten, make_page
from extractors.types import mimes

_TOO_OLD = (
    "Files of Excel before version 5, and of Word before 6, are not supported. Save it in a later format."
)


def read(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    if mime == mimes.LOCKED_OFFICE:
        raise UnsupportedError(LOCKED)
    if mime == mimes.OLE:
        # The directory is often at the end, so a cut-off Word file has this type too, and must fail.
        open_compound(file.read_bytes())
        raise UnsupportedError(f"Files of type {mime} are not supported.")
    unpacker = Unpacker(scratch, options.limits)
    if mime in (mimes.DOC, mimes.XLS, mimes.PPT):
        pages, links, facts = _read_compound(file.read_bytes(), mime, options, unpacker)
    else:
        with open_package(file, options.limits) as package:
            chunks = Chunks(package, options, scratch, unpacker)
            data = rewritten(package, chunks) or file.read_bytes()
            blocks, links, facts = _read_package(package, data, mime, unpacker)
        pages, links = _make_pages(chunks.put_into(blocks), options), links + chunks.links
    return make_content(pages, options, facts, links, unpacker.members)


def _make_pages(pages: Pages, options: ReadOptions) -> list[Page]:
    markup = options.tables or not options.text_only
    return [
        make_page(blocks, options.layout, number, label, markup=markup)
        for number, (label, blocks) in enumerate(pages, 1)
    ]


def _read_compound(
    data: bytes, mime: str, options: ReadOptions, unpacker: Unpacker
) -> tuple[list[Page], list[str], Facts]:
    if not data.startswith(SIGNATURE):
        raise UnsupportedError(_TOO_OLD)
    storage = open_compound(data)
    if mime == mimes.DOC:
        pages, links = _read_old_document(storage, data, options)
    else:
        blocks, links = parse_office(data, mime)
        if mime == mimes.XLS:
            _complete_old_workbook(blocks, OldWorkbook(storage))
        else:
            _add_new(blocks, comments_by_slide(storage))
        pages = _make_pages(blocks, options)
    for number, folder in enumerate(_objects(storage), 1):
        unpack_object(f"object-{number}", folder, unpacker)
    is_blank = not any(page.text for page in pages) and not unpacker.members
    if is_blank and (second := second_reading(data, mime)):
        second.unpack_pictures(unpacker)
    return pages, links, {} if options.text_only else summary_facts(storage)


def _read_old_document(storage: Storage, data: bytes, options: ReadOptions) -> tuple[list[Page], list[str]]:
    word = WordFile(storage)
    if word.is_locked:
        raise UnsupportedError(LOCKED)
    data, stand_ins = word97_rewriting.rewritten(storage, word) or (data, {})
    # The second parser would double the cost of a Word file, and adds only numbers and headings to one.
    for_headings = not options.text_only and word.has_headings()
    blocks, links = parse_office(data, mimes.DOC, word.numbers_headings(), for_headings)
    (page,) = _make_pages(blocks, options)
    for sign, letter in stand_ins.items():
        page.text = page.text.replace(letter, sign)
        page.html = page.html and page.html.replace(letter, sign)
    return [page], links


def _complete_old_workbook(pages: Pages, workbook: OldWorkbook) -> None:
    _add_new(pages, (workbook.extras.get(name or "", []) for name, _ in pages))
    if workbook.shown:
        for _, blocks in pages:
            for index, block in enumerate(blocks):
                if isinstance(block, Table):
                    blocks[index] = Table(
                        [[workbook.shown.get(cell, cell) for cell in row] for row in block.rows]
                    )


def _add_new(pages: Pages, extras: Iterable[list[str]]) -> None:
    """Adds to each page those of its extra paragraphs that the parsers have not found."""
    for (_, blocks), texts in zip(pages, extras, strict=False):
        if texts:
            prose = (block for block in blocks if not isinstance(block, Table))
            known = squeeze(flatten(prose))
            blocks += [text for text in texts if squeeze(text) not in known]


def _objects(storage: Storage) -> Iterator[Storage]:
    yield from storage.folders("mbd")
    for pool in storage.folders("objectpool"):
        yield from pool.folders()


def _read_package(
    package: Package, data: bytes, mime: str, unpacker: Unpacker
) -> tuple[Pages, list[str], Facts]:
    pages, links = parse_office(data, mime)
    if mime == mimes.PPTX:
        _add_new(pages, margins_of_notes(package))
    elif mime == mimes.XLSX:
        pages = with_empty_sheets(pages, package)
        _add_new(pages, smartart_by_sheet(package))
    for name in package.names:
        if "/embeddings/" in name and not name.endswith(".rels"):
            unpack_part(name.rpartition("/")[2], package.read(name), unpacker)
    if not has_text(pages) and not unpacker.members:
        package.unpack_pictures(unpacker)
    tags = {key: key for key in ("title", "subject", "keywords", "created", "modified")}
    core = package.related("", "core-properties") or "docProps/core.xml"
    return pages, links, xml_facts(package.xml(core), author="creator", **tags)
