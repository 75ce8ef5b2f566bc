"""Whole files that stand in a docx file's text (altChunk). Report generators put HTML or RTF there."""

import re
from dataclasses import replace
from pathlib import Path

from extractors.errors import ExtractionError
from extractors.formats import format_for, paged_types
from extractors.formats.containers.unpacking import Unpacker
from extractors.formats.office.package import Package
from extractors.formats.office.sections import Pages
from extractors.options import ReadOptions
from extractors.text.blocks import Block, flatten
from extractors.text.markup import parse_html
from extractors.text.web.visible import visible_blocks
from extractors.types.detection import detect_type
from extractors.types.registry import type_for_extension

_PLACE = re.compile("\ufde0([0-9]+)")


class Chunks:
    def __init__(self, package: Package, options: ReadOptions, scratch: Path, unpacker: Unpacker) -> None:
        self.links: list[str] = []
        self._package = package
        self._options = replace(options, charset=None, article=False)
        self._scratch = scratch
        self._unpacker = unpacker
        self._files = Unpacker(scratch, options.limits)
        self._blocks: list[list[Block]] = []

    def text_for(self, name: str, in_body: bool) -> str:
        """In the body, a mark that `put_into` replaces. In a table's cell or a margin, the bare text."""
        try:
            blocks = self._read(name)
        except ExtractionError as problem:
            self._unpacker.add_problem(name, problem)
            return ""
        self._blocks.append(blocks)
        return f"\ufde0{len(self._blocks) - 1}" if in_body else flatten(blocks)

    def put_into(self, pages: Pages) -> Pages:
        if not self._blocks:
            return pages
        return [(label, [new for old in blocks for new in self._in_place_of(old)]) for label, blocks in pages]

    def _in_place_of(self, block: Block) -> list[Block]:
        place = _PLACE.fullmatch(flatten([block]))
        return self._blocks[int(place[1])] if place else [block]

    def _read(self, name: str) -> list[Block]:
        self._files.add_bytes(name, self._package.read(name))
        file = self._files.members[-1].file
        # Word goes by the name too, and a fragment of HTML may open with plain words.
        mime = type_for_extension(name.rpartition(".")[2].lower()) or detect_type(file)
        if mime in paged_types():
            self._unpacker.members.append(self._files.members[-1])
            return []
        content = format_for(mime).read(file, mime, self._options, self._scratch)
        self.links += content.links
        self._unpacker.members += content.members
        blocks: list[Block] = []
        for page in content.pages:
            blocks += visible_blocks(parse_html(page.html)) if page.html else [page.text]
        return blocks
