"""Fits text that keeps its printed lines to the console's type, and to narrow screens."""

import re
from itertools import pairwise

from markupsafe import Markup

from extractors.ocr.hyphens import keeps_hyphen

_TAG = re.compile(r"<[^>]*>")
_LINE_END = re.compile(r"(\n *)")
_GAP = re.compile(r"(?<= )( +)")
_ENDS_SENTENCE = re.compile(r"[.:!?][”’)\]]*$")
_MID_CITATION = re.compile(r"\b(?:v|Nos?|pp?|Mrs?|U\. ?S|U\. ?S\. ?C)\.$")
_NEARBY_LINES = 30
_FULL_LINE = 35
_LONG_LINE = 68


def printed_lines(html: Markup, *, indents: bool = False) -> Markup:
    """Marks the line ends that a narrow screen may ignore, and the runs of spaces that place lines.

    With `indents`, a paragraph is known to start with one, so two lines that have none belong together.
    """
    parts = _LINE_END.split(str(html))
    lines = [_TAG.sub("", line).strip() for line in parts[::2]]
    is_flush = [False, *(end == "\n" for end in parts[1::2])]
    for number, (line, following) in enumerate(pairwise(lines)):
        before, end = parts[2 * number : 2 * number + 2]
        if not following or len(line) < _FULL_LINE or before.endswith(("</p>", "</pre>")):
            continue
        if _ends_sentence(line, following) and not (indents and is_flush[number] and is_flush[number + 1]):
            continue
        if before.endswith("-"):
            nearby = " ".join(lines[max(number - _NEARBY_LINES, 0) : number + _NEARBY_LINES])
            if not keeps_hyphen(line[:-1], following, nearby):
                before, end = before[:-1], f"-{end}"
        kind = "broken" if line.endswith(("-", "–", "—")) else "soft"
        parts[2 * number : 2 * number + 2] = before, f'<span class="{kind}">{end}</span>'
    return Markup(_GAP.sub(r'<span class="gap">\1</span>', "".join(parts)))


def _ends_sentence(line: str, following: str) -> bool:
    ending = line[-_FULL_LINE:]
    return bool(_ENDS_SENTENCE.search(ending)) and not (
        following[0].islower() or _MID_CITATION.search(ending)
    )


def has_long_lines(text: str) -> bool:
    lengths = [len(line) for line in text.splitlines()]
    return sum(length > _LONG_LINE for length in lengths) > len(lengths) / 5
