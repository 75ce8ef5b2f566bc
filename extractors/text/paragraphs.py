"""Tells paragraphs in text that has its printed lines and no blank ones, as a PDF's has."""

import re
from collections.abc import Iterator

# A footnote's mark may follow.
_ENDS_SENTENCE = re.compile(r"""[.:!?][”’"')\]]*\^?\d{0,3}$""")
_ENDS_IN_ABBREVIATION = re.compile(r"\b(?:[A-Zv]|Nos?|pp?|Mr?s|[DM]r|St)\.$")
# A line is judged by its neighbours, as footnotes and quotations have other widths than the text.
_NEIGHBOURS = 4
_LEAST_WIDTH = 30


def split_paragraphs(text: str) -> Iterator[str]:
    """A paragraph whose last line is full runs into the next."""
    lines, start = text.split("\n"), 0
    for number in range(len(lines) - 1):
        if _ends_paragraph(lines, number):
            yield "\n".join(lines[start : number + 1])
            start = number + 1
    yield "\n".join(lines[start:])


def _ends_paragraph(lines: list[str], number: int) -> bool:
    line, following = lines[number].strip(), lines[number + 1].strip()
    if following[:1].islower():
        return False
    nearby = sorted(map(len, lines[max(number - _NEIGHBOURS, 0) : number + _NEIGHBOURS + 1]))
    width = max(nearby[len(nearby) * 2 // 3], _LEAST_WIDTH)
    # How full the line would be with the next word. Mending a broken word has moved its end a line up.
    moved_up = max(len(lines[number - 1]) - width, 0) if number else 0
    filled = (moved_up + len(f"{line} {following.partition(' ')[0]}")) / width
    if _ENDS_SENTENCE.search(line) and not _ENDS_IN_ABBREVIATION.search(line):
        return filled < 0.95 or (following.isupper() and len(following) < 0.6 * width)
    is_heading = line.isupper() and not following.isupper()
    return filled < (0.95 if is_heading else 0.6)
