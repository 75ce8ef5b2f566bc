"""A document as anydoc reads it. It alone works out the numbers of list items."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, Literal

from extractors.errors import ExtractionError, LimitError, UnsupportedError
from extractors.formats import paged_types
from extractors.formats.containers.unpacking import LOCKED, Unpacker
from extractors.text.blocks import Block, Heading, Item, Paragraph, Table, flatten
from extractors.text.looks import Look, without_marks
from extractors.text.numerals import to_roman
from extractors.types.registry import extension_for

Numbering = Callable[[Paragraph, str], Paragraph]


class NumberedReading:
    def __init__(self, data: bytes, kind: Literal["doc"] | None = None) -> None:
        """Without a `kind`, anydoc opens the file once more to tell it."""
        self.links: list[str] = []
        # Every paragraph, those in tables too, without its number.
        self.paragraphs: list[str] = []
        # For each text, what it is each time that it occurs. A heading holds only its number.
        self._roles: dict[str, deque[Heading | Item | None]] = defaultdict(deque)
        self._item: Item | None = None
        document = _convert(data, kind)
        self._assets = document.assets
        notes = [block for note in document.notes for block in note.blocks]
        self.blocks = list(self._blocks([*document.blocks, *notes]))

    def numbered(self, paragraph: Paragraph, text: str) -> Paragraph:
        """Another parser's paragraph, with its number and its place in a list. They must come in order.

        It is found by `text`, which is as the file has it.
        """
        roles = self._roles.get(squeeze(text))
        role = roles.popleft() if roles else None
        if role is None:
            return paragraph
        own = paragraph if isinstance(paragraph, str) else paragraph.text
        if isinstance(paragraph, Heading):
            return replace(paragraph, text=flatten([role]) + own)
        return _with_text(role, own)

    def unpack_pictures(self, unpacker: Unpacker) -> None:
        """For a document without text, which is usually pasted scans: as members, they get OCR."""
        for number, asset in enumerate(self._assets, 1):
            if asset.media_type in paged_types():
                unpacker.add_bytes(f"picture-{number}{extension_for(asset.media_type)}", asset.data)

    def _blocks(self, blocks: Iterable[Any]) -> Iterator[Block]:
        for block in blocks:
            kind = block.kind
            if kind == "list":
                yield from self._list(block.list)
            elif kind == "table":
                yield Table([[self._cell(slot.cell) for slot in row] for row in block.table.grid])
            elif kind == "block_quote":
                yield from self._blocks(block.blocks)
            elif (text := block.text or self._inline(block.content or ())).strip():
                yield self._paragraph(text, block.level if kind == "heading" else None)

    def _list(self, found: Any) -> Iterator[Block]:
        outer = self._item
        for position, item in enumerate(found.items, found.start):
            label = "" if found.marker == "bullet" else item.marker_label or _label(found.marker, position)
            self._item = Item("", outer.depth + 1 if outer else 1, label and f"{label} ")
            yield from self._blocks(item.blocks)
        self._item = outer and Item("", outer.depth, continues=True)

    def _cell(self, cell: Any) -> str:
        return flatten(self._blocks(cell.blocks)) if cell else ""

    def _paragraph(self, text: str, level: int | None) -> Paragraph:
        role: Heading | Item | None = self._item
        if level:
            role = Heading(self._item.label if self._item else "", level)
            # A heading comes with its number already in its text.
            first, _, rest = text.partition(" ")
            if rest and not first.isalpha():
                self._roles[squeeze(rest)].append(Heading(f"{first} ", level))
        self._item = self._item and Item("", self._item.depth, continues=True)
        self.paragraphs.append(text)
        self._roles[squeeze(text)].append(role)
        return _with_text(role, text) if role else text

    def _inline(self, inlines: Iterable[Any]) -> str:
        parts = []
        for inline in inlines:
            kind = inline.kind
            if kind == "link":
                self.links.append(inline.target.value)
                parts.append(self._inline(inline.content))
            elif kind == "text" and inline.style.strike:
                parts.append(Look(struck=True).mark(inline.text))
            else:
                parts.append("\n" if kind == "line_break" else inline.text or "")
        return "".join(parts)


def unnumbered(paragraph: Paragraph, text: str) -> Paragraph:
    """Stands in for `NumberedReading.numbered` where there is no such reading."""
    return paragraph


def squeeze(text: str) -> str:
    """Without white space, marks and hyphens, on which parsers differ."""
    # Taking out the plain spaces first leaves `split` few pieces to make.
    text = "".join(text.replace(" ", "").split()).replace("-", "")
    return text if text.isascii() else without_marks(text).replace("\xad", "").replace("\u2011", "")


def _with_text(role: Heading | Item, text: str) -> Heading | Item:
    if isinstance(role, Heading):
        return Heading(role.text + text, role.level)
    return Item(role.text + text, role.depth, role.label, role.continues)


def _convert(data: bytes, kind: Literal["doc"] | None) -> Any:
    import anydoc

    try:
        return anydoc.to_document(data, kind)
    except anydoc.EncryptedError as error:
        raise UnsupportedError(LOCKED) from error
    except anydoc.ResourceLimitError as error:
        raise LimitError(f"The file is past its parser's fixed limit, {error.limit}.") from error
    except anydoc.ConvertError as error:
        raise ExtractionError(
            f"The file is damaged, or of a variant that cannot be read: {error}."
        ) from error


def _label(style: str, position: int) -> str:
    label = str(position)
    if style.endswith("alpha") and 0 < position < 4000:
        repeats, letter = divmod(position - 1, 26)
        label = chr(ord("a") + letter) * (repeats + 1)
    elif style.endswith("roman") and 0 < position < 4000:
        label = to_roman(position)
    return f"{label.upper() if style.startswith('upper') else label}."
