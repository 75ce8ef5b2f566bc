"""A run of pages, marked up with their styles, footnotes and citations, and written as they were printed."""

from collections.abc import Callable, Sequence
from html import escape
from typing import NamedTuple

from extractors.usreports.model import Leaf
from harvester.derived.cases.marked import Anchor, Marked
from harvester.derived.cases.typography.footnotes import Footnotes

# From some pages to the anchors of their citations: in their bodies, and in their notes. These are places in
# the texts as they are when joined by one character, since a citation may run from one page to the next.
Link = Callable[[Sequence[Leaf]], tuple[list[Anchor], list[Anchor]]]


class Page(NamedTuple):
    """What every form of the text is written from. Whatever is to be linked is added to `anchors`."""

    leaf: Leaf
    body: Marked
    notes: Marked


def anchor(page: int) -> str:
    return f"p{page}"


def mark_up(leaves: Sequence[Leaf], link: Link) -> list[Page]:
    footnotes = Footnotes(leaves)
    pages = [
        Page(
            leaf,
            Marked(leaf.body, list(leaf.body_styles), marks),
            Marked(leaf.notes, list(leaf.note_styles), numbers),
        )
        for leaf, marks, numbers in zip(leaves, footnotes.marks, footnotes.numbers, strict=True)
    ]
    in_bodies, in_notes = link(leaves)
    _share_out(in_bodies, [page.body for page in pages])
    _share_out(in_notes, [page.notes for page in pages])
    return pages


def render_pages(pages: Sequence[Page]) -> str:
    return "".join(map(_as_printed, pages))


def pin_attribute(leaf: Leaf) -> str:
    """The page's number in a citation. In a slip, that is not the number of its anchor."""
    return f' data-pin="{escape(leaf.label)}"' if leaf.label else ""


def _share_out(anchors: list[Anchor], texts: list[Marked]) -> None:
    """`anchors` are places in the texts as they are when joined by one character."""
    start = 0
    for each in texts if anchors else ():
        each.anchors += Marked(anchors=anchors).part(start, start + len(each.text)).anchors
        start += len(each.text) + 1


def _as_printed(page: Page) -> str:
    leaf = page.leaf
    if leaf.number:
        name = anchor(leaf.number)
        counted = "PDF page" if leaf.section == "slip" else "Page"
        top = (
            f'<div class="page" value="{leaf.number}">\n'
            f'<a class="pin" id="{name}" href="#{name}" aria-label="Link to page {leaf.number}"'
            f"{pin_attribute(leaf)}></a>\n"
            f'<p class="pnum">{counted} {leaf.number}</p>'
        )
    else:
        top = f'<div class="plate">\n<p class="pnum">Unnumbered page: see PDF page {leaf.pdf_page}</p>'
    head = (
        f'<span class="head">{Marked(leaf.head, list(leaf.head_styles)).html()}</span>\n\n'
        if leaf.head
        else ""
    )
    below = f'<pre class="notes">{page.notes.html()}</pre>\n' if leaf.notes else ""
    return f"{top}\n<pre>{head}{page.body.html()}</pre>\n{below}</div>\n"
