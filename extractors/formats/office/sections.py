"""A Microsoft Office document as office-oxide reads it: in sections, with headers, footers and text boxes."""

from collections.abc import Iterable, Iterator
from typing import Any

from extractors.formats.office.numbered import Numbering, squeeze
from extractors.text.blocks import Block, Heading, Item, Paragraph, Table, flatten
from extractors.text.looks import Look, Shift, without_marks
from extractors.text.symbol_fonts import is_symbol_font

Node = dict[str, Any]
# Each page's label and blocks.
Pages = list[tuple[str | None, list[Block]]]

_SHIFTS: dict[str | None, Shift] = {"superscript": "raised", "subscript": "lowered"}
# Most runs have none of these.
_LINKS_AND_LOOKS = frozenset({"hyperlink", "strikethrough", "vertical_align", "font_name"})


class SectionWalker:
    def __init__(self, numbered: Numbering, has_headings: bool) -> None:
        self.links: list[str] = []
        # Paragraphs in symbol fonts, as a parser that ignores fonts reads them.
        self.misread: set[str] = set()
        self._numbered = numbered
        self._has_headings = has_headings

    def document(self, sections: list[Node]) -> list[Block]:
        """All sections as one flow, in which each header and footer stands once."""
        body = [block for section in sections for block in self._blocks(section.get("elements"))]
        return [*self._margins(sections, "header"), *body, *self._margins(sections, "footer")]

    def page(self, section: Node) -> list[Block]:
        """A slide or a sheet."""
        notes = section.get("speaker_notes") or []
        return [*self.document([section]), *([notes] if isinstance(notes, str) else self._blocks(notes))]

    def _margins(self, sections: list[Node], kind: str) -> list[Block]:
        parts = (part for section in sections for key, part in section.items() if key.endswith(kind) and part)
        blocks = (block for part in parts for block in self._blocks(part.get("content")))
        return list({flatten([block]): block for block in blocks}.values())

    def _blocks(self, nodes: Iterable[Node] | None, depth: int = 0) -> Iterator[Block]:
        for node in nodes or ():
            kind = node.get("type")
            if kind in ("paragraph", "heading"):
                yield self._paragraph(node, depth)
            elif kind == "table":
                yield node.get("caption") or ""
                yield self._table(node.get("rows", ()))
            elif kind == "list":
                yield from self._list(node, depth + 1)
            elif isinstance(content := node.get("content"), str):
                yield content
            else:
                if author := (node.get("author") or "").strip():
                    yield f"Comment by {author}:"
                yield from self._blocks(content)

    def _list(self, node: Node, depth: int) -> Iterator[Block]:
        for item in node.get("items", ()):
            yield from self._blocks(item.get("content"), depth)
            if nested := item.get("nested"):
                yield from self._list(nested, depth + 1)

    def _table(self, rows: Iterable[Node]) -> Table:
        return Table.from_spans(
            (
                (flatten(self._blocks(cell.get("content"))), cell.get("col_span", 1), cell.get("row_span", 1))
                for cell in row.get("cells", ())
            )
            for row in rows
        )

    def _paragraph(self, node: Node, depth: int) -> Paragraph:
        runs = node.get("content") or ()
        text = stored = "".join(map(_stored_text, runs))
        if not all(map(_LINKS_AND_LOOKS.isdisjoint, runs)):
            self.links += [run["hyperlink"] for run in runs if run.get("hyperlink")]
            if any(map(_has_look, runs)):
                text = "".join(_look_of(run).mark(_stored_text(run)) for run in runs)
                if without_marks(text) != stored:
                    self.misread.add(squeeze(stored))
        if node["type"] == "heading" and self._has_headings:
            return self._numbered(Heading(text, node.get("level", 1)), stored)
        return self._numbered(Item(text, depth) if depth else text, stored)


def _stored_text(run: Node) -> str:
    return "\n" if run["type"] == "line_break" else str(run.get("text", ""))


def _has_look(run: Node) -> bool:
    return (
        "strikethrough" in run
        or run.get("vertical_align") in _SHIFTS
        or is_symbol_font(run.get("font_name") or "")
    )


def _look_of(run: Node) -> Look:
    return Look(
        run.get("strikethrough", False), _SHIFTS.get(run.get("vertical_align")), run.get("font_name") or ""
    )
