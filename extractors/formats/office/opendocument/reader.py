"""OpenDocument text, spreadsheets and presentations."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from extractors.errors import ExtractionError, LimitError, UnsupportedError
from extractors.formats.containers.unpacking import LOCKED, Unpacker
from extractors.formats.contents import make_content
from extractors.formats.office.embedded import unpack_part
from extractors.formats.office.numbered import NumberedReading, Numbering, unnumbered
from extractors.formats.office.opendocument.styles import TextStyles
from extractors.formats.office.package import Package, open_package, resolve
from extractors.formats.office.properties import xml_facts
from extractors.model import Content
from extractors.options import ReadOptions
from extractors.text.blocks import Block, Heading, Item, Paragraph, Table, flatten, make_page
from extractors.text.equations import from_mathml
from extractors.text.looks import PLAIN, Look
from extractors.text.markup import Element, attribute, local_name
from extractors.types import mimes

_SKIPPED = {"tracked-changes", "note-citation", "binary-data", "image", "date", "creator", "forms"}
# Stand-ins for what differs on each printed page, and what repeats the text beside it.
_SKIPPED_INLINE = {"page-number", "page-count", "sheet-name", "ruby-text", "number"}
_ASIDES = {"note", "annotation", "frame", "custom-shape", "g", "rect", "ellipse", "line", "caption"}
_SPACING = {"tab": "\t", "line-break": "\n"}
_ROW_GROUPS = {"table-header-rows", "table-rows", "table-row-group"}
_MOST_CELLS = 20_000_000
_META = {"title": "title", "author": "initial-creator creator", "subject": "subject", "keywords": "keyword"}


def read(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    unpacker = Unpacker(scratch, options.limits)
    with open_package(file, options.limits) as package:
        if b"encryption-data" in package.read("META-INF/manifest.xml"):
            raise UnsupportedError(LOCKED)
        content = package.xml("content.xml")
        walker = _Walker(package, unpacker, content, _numbering(file, mime, content))
        pages = [
            make_page(blocks, options.layout, number, label)
            for number, (label, blocks) in enumerate(walker.pages(content, mime), 1)
        ]
        if not any(page.text for page in pages) and not unpacker.members:
            package.unpack_pictures(unpacker)
        facts = xml_facts(package.xml("meta.xml"), created="creation-date", modified="date", **_META)
    return make_content(pages, options, facts, walker.links, unpacker.members)


def _numbering(file: Path, mime: str, content: Element) -> Numbering:
    if mime != mimes.ODS and next(content.iter("{*}list", "{*}h"), None) is not None:
        with suppress(ExtractionError):
            return NumberedReading(file.read_bytes()).numbered
    return unnumbered


class _Walker:
    def __init__(self, package: Package, unpacker: Unpacker, content: Element, numbered: Numbering) -> None:
        self.links: list[str] = []
        self._package = package
        self._unpacker = unpacker
        self._numbered = numbered
        self._objects: set[str] = set()
        styles = package.xml("styles.xml")
        self._masters = {attribute(master, "name"): master for master in styles.iter("{*}master-page")}
        self._styles = TextStyles(styles, content)

    def pages(self, content: Element, mime: str) -> Iterator[tuple[str | None, list[Block]]]:
        if mime == mimes.ODT:
            yield None, self._framed(content.iterfind("{*}body"), self._masters.values())
        styles = {attribute(style, "name"): style for style in content.iter("{*}style")}
        for sheet in content.iterfind("{*}body/{*}spreadsheet/{*}table"):
            style = styles.get(attribute(sheet, "style-name"), sheet)
            master = self._masters.get(attribute(style, "master-page-name") or "Default")
            yield attribute(sheet, "name"), self._framed([sheet], [] if master is None else [master])
        footers = {attribute(each, "name"): each.text or "" for each in content.iter("{*}footer-decl")}
        for slide in content.iterfind("{*}body/{*}presentation/{*}page"):
            master = self._masters.get(attribute(slide, "master-page-name"))
            shapes = [] if master is None else filter(_shows_on_slides, master)
            footer = footers.get(attribute(slide, "use-footer-name"), "")
            yield None, [*self._blocks([slide, *shapes]), footer]

    def _framed(self, body: Iterable[Element], masters: Iterable[Element]) -> list[Block]:
        parts = [part for master in masters for part in master if attribute(part, "display") != "false"]

        def margins(kind: str) -> Iterable[Block]:
            blocks = self._blocks(part for part in parts if local_name(part).startswith(kind))
            # "Page", with nothing after it, is all that is left of the default footer.
            return {text: block for block in blocks if (text := flatten([block]).strip()) != "Page"}.values()

        return [*margins("header"), *self._blocks(body), *margins("footer")]

    def _blocks(self, elements: Iterable[Element], depth: int = 0) -> Iterator[Block]:
        for element in elements:
            name = local_name(element)
            if name in ("p", "h"):
                asides: list[Element] = []
                yield self._paragraph(element, depth, asides)
                yield from self._blocks(asides)
            elif name in ("title", "desc"):
                yield element.text or ""
            elif name == "table":
                yield Table(self._rows(element))
                yield from self._blocks(element.iterfind("{*}shapes"))
            elif name == "frame" and (equation := self._equation(element)):
                yield equation
            elif name in ("object", "object-ole") and attribute(element, "href"):
                yield from self._object(resolve("", attribute(element, "href")))
            elif name not in _SKIPPED:
                yield from self._blocks(element, depth + 1 if name == "list" else depth)

    def _paragraph(self, element: Element, depth: int, asides: list[Element]) -> Paragraph:
        text = self._inline(element, asides, PLAIN)
        if local_name(element) == "h":
            return self._numbered(Heading(text, _count(element, "outline-level")), text)
        if any(attribute(frame, "class") == "title" for frame in element.iterancestors("{*}frame")):
            return Heading(text)
        return self._numbered(Item(text, depth) if depth else text, text)

    def _inline(self, element: Element, asides: list[Element], inherited: Look) -> str:
        look = self._styles.look_of(element, inherited)
        parts = [look.mark(_collapse(element.text))]
        for child in element:
            name = local_name(child)
            if name == "a":
                self.links.append(attribute(child, "href"))
            if name == "frame" and (equation := self._equation(child)):
                parts.append(equation)
            elif name in _ASIDES:
                asides.append(child)
            elif name == "s":
                parts.append(" " * min(_count(child, "c"), 1000))
            elif name and name not in _SKIPPED_INLINE:
                parts.append(_SPACING.get(name) or self._inline(child, asides, look))
            parts.append(look.mark(_collapse(child.tail)))
        return "".join(parts)

    def _rows(self, table: Element) -> list[list[str]]:
        rows: list[list[str]] = []
        for row in table:
            if local_name(row) in _ROW_GROUPS:
                rows += self._rows(row)
            elif local_name(row) == "table-row" and (cells := self._cells(row)):
                repeats = _count(row, "number-rows-repeated")
                _check_size((len(rows) + repeats) * len(cells))
                rows += [cells] * repeats
        return rows

    def _cells(self, row: Element) -> list[str]:
        """Blank cells are counted, not made, as a row commonly ends in thousands of them."""
        cells: list[str] = []
        blanks = 0
        for cell in row:
            repeats = _count(cell, "number-columns-repeated")
            remarks_last = sorted(cell, key=lambda child: local_name(child) == "annotation")
            if text := flatten(self._blocks(remarks_last)).strip():
                _check_size(len(cells) + blanks + repeats)
                cells += [""] * blanks + [text] * repeats
                blanks = 0
            else:
                blanks += repeats
        return cells

    def _equation(self, frame: Element) -> str:
        """Empty if the frame holds something else."""
        held = frame.find("{*}object")
        if held is None:
            return ""
        name = resolve("", attribute(held, "href"))
        root = self._package.xml(f"{name}/content.xml") if name else held.find("{*}math")
        return from_mathml(root) if root is not None and local_name(root) == "math" else ""

    def _object(self, name: str) -> Iterator[Block]:
        """An embedded OpenDocument is a folder, and is read in place. Any other object is a member."""
        if name not in self._objects:
            self._objects.add(name)
            if data := self._package.read(name):
                unpack_part(name, data, self._unpacker)
            else:
                yield from self._blocks(self._package.xml(f"{name}/content.xml").iterfind("{*}body"))


def _shows_on_slides(shape: Element) -> bool:
    """Most shapes of a master are prompts, such as "Click to edit the title"."""
    return local_name(shape) != "notes" and attribute(shape, "class") in ("", "header", "footer")


def _check_size(cells: int) -> None:
    if cells > _MOST_CELLS:
        raise LimitError(f"A table has more than {_MOST_CELLS:,} cells, the most that can be read.")


def _collapse(text: str | None) -> str:
    """Line breaks in the XML are only its own layout."""
    return " ".join(line.strip(" \t") for line in text.split("\n")) if text and "\n" in text else text or ""


def _count(element: Element, name: str) -> int:
    value = attribute(element, name)
    return int(value[:12]) if value.isdecimal() else 1
