"""Marks the words that were searched for, in text that stays text."""

from collections.abc import Iterable

from markupsafe import Markup


def marked(text: str, spans: Iterable[tuple[int, int]], target: int | None = None) -> Markup:
    """The mark that starts at `target` can be linked to."""
    parts, done = [], 0
    for start, end in spans:
        mark = Markup('<mark id="hit">{}</mark>' if start == target else "<mark>{}</mark>")
        parts += [text[done:start], mark.format(text[start:end])]
        done = end
    return Markup().join([*parts, text[done:]])
