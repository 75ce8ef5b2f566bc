"""The flowing form: paragraphs, with star pages, and each writing's footnotes after it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import groupby

from extractors.usreports.line_ends import LineEnds
from extractors.usreports.model import Leaf
from extractors.usreports.paragraphs import Block, read_blocks
from extractors.usreports.rulings.writings import find_openings
from harvester.derived.cases.marked import Anchor, Marked
from harvester.derived.cases.typography.markup import Page, anchor, pin_attribute

_ID = re.compile(r'\bid="([^"]+)"')
_GAP = re.compile("  +")
_DEEPEST = 4


def render_flowing(pages: Sequence[Page]) -> str:
    """Ask `is_measured` first: pages that an older Harvester read can only be shown as printed."""
    leaves = [page.leaf for page in pages]
    body, notes = read_blocks(leaves)
    ends = LineEnds(" ".join(text for leaf in leaves for text in (leaf.body, leaf.notes)))
    body_text = _Text(leaves, [page.body for page in pages], ends)
    note_text = _Text(leaves, [page.notes for page in pages], ends, in_notes=True)
    starts = _section_starts(leaves, body)
    sections = [body[start:stop] for start, stop in zip(starts, [*starts[1:], len(body)], strict=True)]
    parts = []
    for section, its_notes in zip(sections, _notes_by_section(pages, sections, notes), strict=True):
        parts += ["<section>\n", *body_text.html(section)]
        if section is sections[-1]:
            parts += body_text.last_pages()
        if its_notes:
            parts.append('<div class="footnotes" role="group" aria-label="Footnotes">\n')
            for note in its_notes:
                parts += ['<div class="footnote">\n', *note_text.html(note), "</div>\n"]
            parts.append("</div>\n")
            body_text.name_page_again()
        parts.append("</section>\n")
    return f'<div class="flowing">\n{"".join(parts)}</div>\n'


def flowing_stylesheet() -> str:
    return files(__package__).joinpath("flowing.css").read_text("utf-8")


def _section_starts(leaves: Sequence[Leaf], blocks: list[Block]) -> list[int]:
    """The block with which each writing starts. In a slip it has a heading, on a page that is numbered 1."""
    starts = [0]
    for index, block in enumerate(blocks[1:], 1):
        place = block.lines[0].place
        if leaves[place].section == "slip":
            opens = leaves[place].label == "1" and place != blocks[index - 1].lines[-1].place
        else:
            opens = any(find_openings(" " + "\n".join(line.text for line in block.lines[:12])))
        if opens:
            starts.append(index)
    return starts


def _notes_by_section(
    pages: Sequence[Page], sections: list[list[Block]], blocks: list[Block]
) -> list[list[list[Block]]]:
    """A note goes with its mark. One that has none goes with the end of its page."""
    starts = [(section[0].lines[0].place, section[0].lines[0].start) for section in sections[1:]]
    marks = {
        name[1]: (place, each.start)
        for place, page in enumerate(pages)
        for each in page.body.anchors
        if (name := _ID.search(each.attributes))
    }
    found: list[list[list[Block]]] = [[] for _ in sections]
    note: list[Block] = []
    for block in blocks:
        first = block.lines[0]
        if first.opens_note or not note:
            page, note = pages[first.place], []
            number = page.notes.part(first.start, first.start + 1).anchors
            name = _ID.search("".join(each.attributes for each in number))
            mark = marks.get(f"{name[1]}-mark") if name else None
            found[bisect_right(starts, mark or (first.place, len(page.body.text)))].append(note)
        note.append(block)
    return found


class _Text:
    """The bodies of a run of pages, or their notes."""

    def __init__(
        self, leaves: Sequence[Leaf], texts: list[Marked], ends: LineEnds, *, in_notes: bool = False
    ) -> None:
        self._leaves, self._texts, self._ends, self._in_notes = leaves, texts, ends, in_notes
        # The last page that has begun, and the notices that await the end of the paragraph.
        self._place = -1
        self._notices: list[str] = []
        self._is_interrupted = False

    def html(self, blocks: list[Block]) -> Iterator[str]:
        for is_quoted, run in groupby(blocks, lambda block: self._depth(block) > 0):
            html = "".join(map(self._block, run))
            yield f"<blockquote>\n{html}</blockquote>\n" if is_quoted else html

    def name_page_again(self) -> None:
        """After footnotes, the last star page that a reader saw is one of theirs."""
        self._is_interrupted = True

    def last_pages(self) -> Iterator[str]:
        """Those after the last line, which hold only a picture or the rest of a note."""
        text = Marked()
        self._turn_to(len(self._leaves) - 1, text)
        if text.text:
            yield f"<p>{text.html()}</p>\n"
        yield from self._notices

    def _depth(self, block: Block) -> int:
        """A syllabus stands in by an em without being quoted."""
        if block.shape != "prose" or block.lines[0].opens_note:
            return 0
        if block.is_small and not self._in_notes:
            return max(block.inset - 2, 0)
        return 0 if block.lines[0].left < 0.5 and block.inset < 3 else block.inset

    def _block(self, block: Block) -> str:
        text = self._joined(block)
        tag = "p"
        classes: list[str] = [block.shape] if block.shape != "prose" else []
        if block.shape == "table":
            tag = "pre"
        elif block.shape == "centred" and not self._in_notes and _is_heading(block):
            tag = "h2"
        elif block.shape == "prose":
            classes += ["hanging"] if block.indent < 0 else ["flush"] if block.indent == 0 else []
            if (depth := min(self._depth(block), _DEEPEST)) > 2:
                classes.append(f"depth-{depth}")
        if block.is_small and not self._in_notes:
            classes.append("small")
        named = f' class="{" ".join(classes)}"' if classes else ""
        notices, self._notices = "".join(self._notices), []
        # A wide table scrolls, and the keyboard must be able to reach it.
        if tag == "pre":
            named += ' tabindex="0"'
        html = text.html() if tag == "pre" else _GAP.sub(" ", text.html())
        return f"<{tag}{named}>{html}</{tag}>\n{notices}"

    def _joined(self, block: Block) -> Marked:
        text = Marked()
        if self._in_notes and (block.lines[0].opens_note or self._place < 0):
            self._place = block.lines[0].place - 1
        lines, leaf = block.lines, self._leaves[block.lines[0].place]
        if self._is_interrupted and lines[0].place == self._place and leaf.number:
            text.add(_star_page(leaf, is_target=False))
        self._is_interrupted = False
        gap = ""
        for line, following in zip(lines, [*lines[1:], None], strict=True):
            source, start = self._texts[line.place], line.start
            if block.shape == "table":
                start = source.text.rfind("\n", 0, start) + 1
                cut, next_gap = 0, "\n\n" if following and following.stands_off else "\n"
            else:
                cut, next_gap = self._ends.join(line.text, following.text) if following else (0, "")
            if line.place > self._place:
                if text.text and not gap:
                    # A word belongs to the page on which it starts.
                    start = min(line.start + len(line.text.split()[0]), line.stop - cut)
                    text.add(source.part(line.start, start))
                    gap = " "
                    if source.text.startswith(" ", start):
                        start += 1
                text.add(Marked(gap))
                self._turn_to(line.place, text)
                gap = ""
            text.add(source.part(start, line.stop - cut), gap)
            gap = next_gap
        return text

    def _turn_to(self, place: int, text: Marked) -> None:
        for leaf in self._leaves[self._place + 1 : place + 1]:
            if leaf.number and (leaf.notes or not self._in_notes):
                text.add(_star_page(leaf, is_target=not self._in_notes))
            if not self._in_notes and not (leaf.number and (leaf.body or leaf.notes)):
                what = f"Page {leaf.number} has no text" if leaf.number else "Unnumbered page"
                self._notices.append(f'<p class="pnum">{what}: see PDF page {leaf.pdf_page}</p>\n')
        self._place = place


def _star_page(leaf: Leaf, *, is_target: bool) -> Marked:
    """The first anchor shows where the page starts, and the second stands in the margin."""
    name, star, spoken = anchor(leaf.number or 0), f"*{leaf.number}", f"Page {leaf.number}"
    if leaf.section == "slip":
        # Its anchors count the file's pages, but it is cited by those of each writing.
        star, spoken = f"*{leaf.label or ''}", f"PDF page {leaf.number}"
    target = f' id="{name}"' if is_target else ""
    return Marked(
        f"{star} ",
        anchors=[
            Anchor(0, 0, f'class="turn"{target}{pin_attribute(leaf)}'),
            Anchor(0, len(star), f'class="star" href="#{name}" aria-label="{spoken}"'),
        ],
    )


def _is_heading(block: Block) -> bool:
    """Dockets, dates, verses and rows of asterisks are centred too."""
    first, text = block.lines[0], block.lines[-1].text
    if first.text.startswith(("No. ", "Nos. ")) or not any(map(str.isalnum, text)):
        return False
    return first.is_display or text[-1] not in ".,;”*]"
