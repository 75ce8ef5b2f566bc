"""Sets words on a grid of characters, so that columns and indentation survive as plain text."""

from collections.abc import Iterable
from itertools import pairwise
from statistics import median
from typing import NamedTuple

_WIDEST_PAGE = 1000
# A file may give its type a size of next to nothing.
_FINEST = 0.001
_MOST_BLANK_LINES = 3


class Word(NamedTuple):
    """In any unit of length, with y growing upwards."""

    text: str
    left: float
    right: float
    baseline: float
    size: float


def lay_out(words: Iterable[Word]) -> str:
    rows = [_phrases(row) for row in in_rows(words)]
    phrases = [phrase for row in rows for phrase in row]
    if not phrases:
        return ""
    margin = min(phrase.left for phrase in phrases)
    pitch = max(_pitch(rows), (max(phrase.left for phrase in phrases) - margin) / _WIDEST_PAGE, _FINEST)
    baselines = [median(phrase.baseline for phrase in row) for row in rows]
    leading = max(1.2 * median(phrase.size for phrase in phrases), _FINEST)
    lines = []
    for row, baseline, above in zip(rows, baselines, [baselines[0], *baselines], strict=False):
        lines += [""] * min(int((above - baseline) / leading - 0.7), _MOST_BLANK_LINES)
        lines.append(_line(row, margin, pitch))
    return "\n".join(lines)


def in_rows(words: Iterable[Word]) -> list[list[Word]]:
    """From the top down. The words of a row are in no order."""
    rows: list[list[Word]] = []
    for word in sorted(words, key=lambda word: -word.baseline):
        # Half a line's grace keeps a footnote's mark in its line.
        if rows and rows[-1][0].baseline - word.baseline <= 0.5 * max(word.size, rows[-1][0].size):
            rows[-1].append(word)
        else:
            rows.append([word])
    return rows


def _phrases(row: list[Word]) -> list[Word]:
    """Words with ordinary gaps between them are placed as one."""
    phrases: list[Word] = []
    for word in sorted(row, key=lambda word: word.left):
        if phrases and word.left - phrases[-1].right < 0.9 * word.size:
            last = phrases.pop()
            larger = max(last, word, key=lambda each: each.size)
            word = larger._replace(text=f"{last.text} {word.text}", left=last.left, right=word.right)
        phrases.append(word)
    return phrases


def _pitch(rows: list[list[Word]]) -> float:
    """The width of a grid cell: within reason, so narrow that each phrase ends before the next column."""
    phrases = [phrase for row in rows for phrase in row]
    long = [phrase for phrase in phrases if len(phrase.text) > 3] or phrases
    widths = sorted((phrase.right - phrase.left) / len(phrase.text) for phrase in long)
    # Two spaces part the phrases, and rounding may take one more.
    room = [(right.left - left.left) / (len(left.text) + 3) for row in rows for left, right in pairwise(row)]
    return max(min([widths[len(widths) // 10], *room]), 0.6 * widths[len(widths) // 2], 0)


def _line(row: list[Word], margin: float, pitch: float) -> str:
    line = ""
    for phrase in row:
        column = round((phrase.left - margin) / pitch)
        line = (f"{line}  " if line else "").ljust(column) + phrase.text
    return line
