"""Tells speech from inserted papers by the length of their lines: smaller type has more letters to a line."""

from itertools import islice, pairwise

from extractors.hearings.lines import PARAGRAPH_INDENT, Line
from extractors.hearings.paragraphs import Paragraph

_SAMPLE = 150
_FEWEST_LINES = 10
# A line of small type has room for at least this many times the letters of a line of speech.
_SMALL_MEASURE = 1.11
# A line longer than this many times the measure was never wrapped. Where many are, length says nothing.
_UNWRAPPED = 1.5
_MOST_UNWRAPPED = 0.03
# The lines of a table or an address are shorter than this, and show no size.
_LEAST_FILLED = 0.65


def mark_small_type(sitting: list[Paragraph]) -> None:
    """The measure of speech is taken from a sitting's first turns."""
    full = (line for each in sitting if each.label for line in each.lines[:-1])
    widths = sorted(map(_width, islice(full, _SAMPLE)))
    if len(widths) < _FEWEST_LINES:
        return
    # Some of them may be written answers.
    widths = [each for each in widths if each <= _SMALL_MEASURE * widths[len(widths) // 3]]
    measure = widths[len(widths) * 19 // 20]
    turns = [each for each in sitting if each.label]
    unwrapped = [each for each in turns if max(map(_width, each.lines)) > _UNWRAPPED * measure]
    if len(unwrapped) > _MOST_UNWRAPPED * len(turns):
        return
    for paragraph in sitting:
        if paragraph.form == "text" and paragraph.lines[0].indent <= PARAGRAPH_INDENT + 1:
            paragraph.is_small = _is_small(paragraph.lines, measure)


def _is_small(lines: list[Line], measure: int) -> bool | None:
    wide = sum(_width(line) > measure + 1 for line in lines)
    if wide:
        return True if 2 * wide >= len(lines) - 1 else None
    if any(_width(line) < _LEAST_FILLED * measure for line in lines[:-1]):
        return None
    # Small type would have had room for the next word.
    with_next_word = (_width(line) + 1 + len(after.text.split()[0]) for line, after in pairwise(lines))
    return False if any(width <= _SMALL_MEASURE * measure for width in with_next_word) else None


def _width(line: Line) -> int:
    return line.indent + len(line.text)
