"""Italics and small capitals, kept beside a plain text as the places where they start and stop."""

from collections.abc import Iterable
from typing import Literal

# A font of small capitals gives them as lower case. Where there is none, capitals are "reduced" in size.
Style = Literal["italic", "small-caps", "reduced"]
Styled = tuple[int, int, Style]


def styles_within(styles: Iterable[Styled], start: int, stop: int) -> list[Styled]:
    """Those of `text[start:stop]`."""
    return [
        (max(first, start) - start, min(end, stop) - start, style)
        for first, end, style in styles
        if first < stop and end > start
    ]
