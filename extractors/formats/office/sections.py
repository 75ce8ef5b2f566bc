"""A Microsoft Office document as office-oxide reads it: in sections, with headers, footers and text boxes."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from extractors.text.blocks import Block, Table, flatten

Node = dict[str, Any]
# Each page's label and blocks.
Pages = list[tuple[str | None, list[Block]]]


class SectionWalker:
    def __init__(self, numbered: Callable[[str], str] = str) -> None:
        self.links: list[str] = []
        self._numbered = numbered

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

    def _blocks(self, nodes: Iterable[Node] | None) -> Iterator[Block]:
        for node in nodes or ():
            kind = node.get("type")
            if kind in ("paragraph", "heading"):
                yield self._numbered(self._inline(node.get("content")))
            elif kind == "table":
                yield node.get("caption") or ""
                yield self._table(node.get("rows", ()))
            elif kind == "list":
                yield from self._list(node)
            elif isinstance(content := node.get("content"), str):
                yield content
            else:
                if author := (node.get("author") or "").strip():
                    yield f"Comment by {author}:"
                yield from self._blocks(content)

    def _list(self, node: Node) -> Iterator[Block]:
        for item in node.get("items", ()):
            yield from self._blocks(item.get("content"))
            yield from self._list(item.get("nested") or {})

    def _table(self, rows: Iterable[Node]) -> Table:
        return Table.from_spans(
            (
                (flatten(self._blocks(cell.get("content"))), cell.get("col_span", 1), cell.get("row_span", 1))
                for cell in row.get("cells", ())
            )
            for row in rows
        )

    def _inline(self, nodes: Iterable[Node] | None) -> str:
        parts = []
        for node in nodes or ():
            parts.append("\n" if node["type"] == "line_break" else node.get("text", ""))
            if link := node.get("hyperlink"):
                self.links.append(link)
        return "".join(parts)
