"""Takes out text that is printed twice in one place, to look bold or to cast a shadow.

PDFium itself drops only a copy that follows at once and lies almost exactly on the first.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

from extractors.formats.pdf.native.page import ERASED, LINE, TextPage
from extractors.ocr.hyphens import LINE_END_HYPHEN

Seen = dict[tuple[str, int], list[tuple[float, float, int]]]

# The start of a line whose letters or words are doubled.
_STUTTER = re.compile(r"\n(?:(\S) ?(?=\1 ?(\S) ?\2)|(\S++) (?=\3\s))")
_WORD = re.compile(r"\S+")
# The spaces and line ends of what was erased.
_DEBRIS = re.compile(rf"(?<![^\s{LINE_END_HYPHEN}])(?:{ERASED}+ *)+")
_EMPTIED_LINE = re.compile(rf"(?<![^\n{LINE_END_HYPHEN}]){ERASED}+\r\n")
# In points.
_FURTHEST = 3
_BAND = 8
# As shares of a letter's width, and of its height.
_SHIFT_ACROSS = 0.55
_SHIFT_DOWN = 0.15


def erase_overprint(page: TextPage) -> None:
    if not any(_are_close(page, *pair) for pair in _repeats(page.chars)):
        return
    seen: Seen = defaultdict(list)
    lines = list(LINE.finditer(page.chars))
    chars = list(page.chars)
    for line in lines:
        for index in _copies_in(page, line, lines, seen):
            chars[index] = ERASED
    page.chars = _EMPTIED_LINE.sub(_erased, _DEBRIS.sub(_erased, "".join(chars)))


def _copies_in(page: TextPage, line: re.Match[str], lines: list[re.Match[str]], seen: Seen) -> Iterator[int]:
    words = [range(*word.span()) for word in _WORD.finditer(page.chars, *line.span())]
    originals = {
        at: first for word in words for at in word if (first := _original(page, at, seen)) is not None
    }
    if 3 * len(originals) < sum(map(len, words)) or len(originals) < 2:
        # Texts that merely cross each other may share a letter by chance.
        yield from (at for word in words if len(word) > 2 and originals.keys() >= set(word) for at in word)
    elif min(originals.values()) >= line.start():
        yield from originals
    else:
        # A second layer of text may be spaced a little differently, so its words are compared too.
        numbers = {bisect_right(lines, first, key=re.Match.start) - 1 for first in originals.values()}
        under = "".join(_letters(lines[number][0]) for number in sorted(numbers) if lines[number] is not line)
        for word in words:
            if originals.keys() >= set(word) or _letters(page.chars[word.start : word.stop]) in under:
                yield from word


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _erased(match: re.Match[str]) -> str:
    return ERASED * len(match[0])


def _repeats(chars: str) -> Iterator[tuple[int, int]]:
    """Where a line, or the start of one, is and comes again."""
    for stutter in _STUTTER.finditer(f"\n{chars}"):
        yield stutter.start(), stutter.end() - 1
    lines = chars.split("\r\n")
    for line in lines:
        if line[:4] in line[4:] and (again := line.find(line[: len(line) // 2], 2)) > 0:
            start = chars.find(line)
            yield start, start + again
    if len(set(map(str.strip, lines))) == len(lines):
        return
    latest: dict[str, int] = {}
    start = 0
    for line in lines:
        if text := line.strip():
            if text in latest:
                yield latest[text], start
            latest[text] = start
        start += len(line) + 2


def _are_close(page: TextPage, first: int, second: int) -> bool:
    (x, y), (other_x, other_y) = page.origin(first), page.origin(second)
    return abs(x - other_x) < _FURTHEST and abs(y - other_y) < _FURTHEST


def _original(page: TextPage, index: int, seen: Seen) -> int | None:
    """The index of the same character in the same place. One that has none is noted in `seen`."""
    char, box = page.chars[index].replace(LINE_END_HYPHEN, "-"), page.box(index)
    x, y = page.origin(index)
    band = round(y / _BAND)
    across, down = _SHIFT_ACROSS * box.width, _SHIFT_DOWN * box.height
    for near in (band - 1, band, band + 1):
        for left, height, first in seen.get((char, near), ()):
            # The letters of one glyph, such as "ff", share its place.
            if abs(x - left) < across and abs(y - height) < down and (index - first > 1 or x != left):
                return first
    seen[char, band].append((x, y, index))
    return None
