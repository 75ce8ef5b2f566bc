"""Marked-up text: plain text, with its styles and links kept beside it until it is written as HTML."""

import re
from collections.abc import Iterable, Iterator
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
    styles: list[Styled] = field(default_factory=list)
    anchors: list[Anchor] = field(default_factory=list)

    def part(self, start: int, stop: int) -> "Marked":
        anchors = [
            Anchor(max(first, start) - start, min(end, stop) - start, attributes)
            for first, end, attributes in self.anchors
            if first < stop and (end > start or first == start)
        ]
        return Marked(self.text[start:stop], styles_within(self.styles, start, stop), anchors)

    def add(self, other: "Marked", gap: str = "") -> None:
        """A style or a link that ends this text and starts the other goes on across the gap."""
        end, shift = len(self.text), len(self.text) + len(gap)
        self.text += gap + other.text
        for start, stop, style in other.styles:
            goes_on = bool(self.styles) and not start and self.styles[-1][1:] == (end, style)
            self.styles.append((self.styles.pop()[0] if goes_on else start + shift, stop + shift, style))
        for start, stop, attributes in sorted(other.anchors):
            goes_on = bool(self.anchors) and not start and self.anchors[-1][1:] == (end, attributes)
            first = self.anchors.pop().start if goes_on else start + shift
            self.anchors.append(Anchor(first, stop + shift, attributes))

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
        markup = "".join(parts)
        if not any(map(markup.__contains__, SUPERSCRIPTS)):
            return markup
        return _RAISED.sub(lambda digits: f"<sup>{digits[0].translate(LOWER)}</sup>", markup)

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
