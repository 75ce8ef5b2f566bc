"""Marked-up text: plain text, with its styles and links kept beside it until it is written as HTML."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import NamedTuple

from extractors.text.styles import Style, Styled, styles_within
from extractors.usreports.model import LOWER, SUPERSCRIPTS

_TAGS: dict[Style, tuple[str, str]] = {
    "italic": ("<i>", "</i>"),
    "small-caps": ('<span class="sc">', "</span>"),
    "reduced": ("<small>", "</small>"),
}
_RAISED = re.compile(f"[{SUPERSCRIPTS}][{SUPERSCRIPTS}]*")


class Anchor(NamedTuple):
    """An `<a>` around `text[start:stop]`, which may be empty. Its attributes are HTML, and so escaped."""

    start: int
    stop: int
    attributes: str


@dataclass(slots=True)
class Marked:
    """`styles` are in order. `anchors` may be in any; of two that overlap, the later one is left out."""

    text: str = ""
    styles: Sequence[Styled] = ()
    anchors: list[Anchor] = field(default_factory=list)

    def part(self, start: int, stop: int) -> "Marked":
        anchors = [
            Anchor(max(first, start) - start, min(end, stop) - start, attributes)
            for first, end, attributes in self.anchors
            if first < stop and (end > start or first == start)
        ]
        return Marked(self.text[start:stop], styles_within(self.styles, start, stop), anchors)

    def html(self) -> str:
        text, done = self.text, 0
        pieces, tags = [], []
        for place, tag in self._tags():
            pieces.append(text[done:place])
            tags.append(tag)
            done = place
        pieces.append(text[done:])
        parts = [""] * (len(pieces) + len(tags))
        parts[::2], parts[1::2] = escape("\0".join(pieces), quote=False).split("\0"), tags
        return _RAISED.sub(lambda digits: f"<sup>{digits[0].translate(LOWER)}</sup>", "".join(parts))

    def _tags(self) -> Iterator[tuple[int, str]]:
        """A style that crosses the edge of an anchor is closed there, and opened again."""
        edges = _edges(self.anchors)
        end = (len(self.text) + 1, "")
        edge, tag = next(edges, end)
        for start, stop, style in self.styles:
            opening, closing = _TAGS[style]
            while start < stop:
                while edge <= start:
                    yield edge, tag
                    edge, tag = next(edges, end)
                yield start, opening
                start = min(stop, edge)
                yield start, closing
        if tag:
            yield edge, tag
            yield from edges


def _edges(anchors: Iterable[Anchor]) -> Iterator[tuple[int, str]]:
    done = 0
    for start, stop, attributes in sorted(anchors):
        if start >= done:
            yield start, f"<a {attributes}>"
            yield stop, "</a>"
            done = stop
