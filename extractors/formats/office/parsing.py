"""A Microsoft Office file's pages, from two parsers.

office-oxide finds the structure. anydoc adds list numbers and what the first has missed, and stands in
when the first fails.
"""

import json
from itertools import pairwise

from office_oxide import Document, OfficeOxideError

from extractors.errors import ExtractionError, UnsupportedError
from extractors.formats.containers.unpacking import LOCKED
from extractors.formats.office import workbooks
from extractors.formats.office.numbered import NumberedReading, squeeze, unnumbered
from extractors.formats.office.sections import Node, Pages, SectionWalker
from extractors.text.blocks import flatten
from extractors.types import mimes
from extractors.types.registry import format_of

_WORKBOOKS = (mimes.XLS, mimes.XLSX, mimes.XLSB)


def parse_office(
    data: bytes, mime: str, thorough: bool = True, for_headings: bool = False
) -> tuple[Pages, list[str]]:
    """The pages and links. Unless `thorough`, the second parser is called only for lists, for a
    lack of text, or `for_headings`.
    """
    extension = "xlsx" if mime == mimes.XLSB else format_of(mime).extensions[0]
    try:
        document = Document.from_bytes(data, extension)  # type: ignore[arg-type]
    except OfficeOxideError as error:
        if "encrypt" in str(error).lower() or "password" in str(error).lower():
            raise UnsupportedError(LOCKED) from error
        only = NumberedReading(data)
        return [(None, only.blocks)], only.links
    is_workbook = mime in _WORKBOOKS
    if is_workbook and workbooks.is_large(document):
        return workbooks.large_sheets(document), []
    # In a .doc file, office-oxide takes any short line for a heading; in a workbook, the labels of charts.
    has_headings = mime != mimes.DOC and not is_workbook
    structure = document.to_ir_json()
    sections = json.loads(structure)["sections"]
    if not (thorough or for_headings) and '"type":"list"' not in structure:
        walker = SectionWalker(unnumbered, has_headings)
        pages = _pages(walker, sections, mime)
        if has_text(pages):
            return pages, walker.links
    second = second_reading(data, mime)
    walker = SectionWalker(second.numbered if second and not is_workbook else unnumbered, has_headings)
    pages = _pages(walker, sections, mime) or [(None, [])]
    if second and is_workbook:
        workbooks.show_as_formatted(pages, second.blocks)
    elif second and (thorough or not has_text(pages)):
        _add_missing(pages, [text for text in second.paragraphs if squeeze(text) not in walker.misread])
    return pages, walker.links + (second.links if second else [])


def second_reading(data: bytes, mime: str) -> NumberedReading | None:
    try:
        return NumberedReading(data, "doc" if mime == mimes.DOC else None)
    except UnsupportedError:
        raise
    except ExtractionError:
        return None


def has_text(pages: Pages) -> bool:
    return any(flatten([block]).strip() for _, blocks in pages for block in blocks)


def _pages(walker: SectionWalker, sections: list[Node], mime: str) -> Pages:
    if mime in (mimes.DOC, mimes.DOCX):
        return [(None, walker.document(sections))]
    named = mime in _WORKBOOKS
    return [(section.get("title") if named else None, walker.page(section)) for section in sections]


def _add_missing(pages: Pages, paragraphs: list[str]) -> None:
    """A paragraph that only the second parser found joins the page of the one before it."""
    texts = [squeeze(flatten(blocks)) for _, blocks in pages]
    whole = "".join(texts)
    page = place = 0
    for paragraph in paragraphs:
        wanted = squeeze(paragraph)
        # Both parsers go in much the same order, so the search starts where the last one ended.
        if (found := texts[page].find(wanted, place)) >= 0:
            place = found
        elif wanted in whole:
            page = next((n for n in [*range(page, len(pages)), *range(page)] if wanted in texts[n]), page)
            place = max(texts[page].find(wanted), 0)
        elif _is_new(paragraph, whole):
            pages[page][1].append(paragraph)


def _is_new(paragraph: str, known: str) -> bool:
    """False for known text that differs in a detail, such as a number, a field or a symbol."""
    words = paragraph.split()[:13]
    pairs = [squeeze(first + second) for first, second in pairwise(words)] or words
    return any(map(str.isalpha, paragraph)) and sum(pair in known for pair in pairs) * 2 < len(pairs)
