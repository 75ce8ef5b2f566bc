"""The head of a table that has no upright rules: which lines it takes, and what each heading spans."""

import re
from collections.abc import Sequence

from extractors.tables.columns import Stretch
from extractors.tables.model import Cell, Rule
from extractors.tables.phrases import Line, Phrase

_MOST_LINES = 9
_YEAR = re.compile(r"(?:19|20)\d\d\b(?![.,]\d)")


def head_length(lines: Sequence[Line], ruled_off: Sequence[bool]) -> int:
    """`ruled_off` tells for each line whether a rule runs across the table above it."""
    top = lines[: _MOST_LINES + 1]
    is_labelled = [line.phrases[0].columns.start == 0 for line in top]
    # One line of figures may be headings, such as years, but two are data.
    data = [place for place, line in enumerate(top) if line.has_figures and is_labelled[place]]
    for place in range(1, data[1] + 1 if len(data) > 1 else len(top)):
        if ruled_off[place] and any(is_labelled[: place + 1]):
            return place
    figures = (place for place, line in enumerate(top) if line.has_figures and not _are_years(line))
    length = next((place for place in figures if any(is_labelled[: place + 1])), None)
    if length is None:
        return is_labelled.index(True) if any(is_labelled) else 0
    while length and lines[length - 1].phrases[-1].columns.start == 0:
        length -= 1
    return length


def head_cells(lines: Sequence[Line], extents: Sequence[Stretch], rules: Sequence[Rule]) -> list[Cell]:
    """A heading with none below it reaches down to the body."""
    cells: list[Cell] = []
    lowest: dict[int, Cell] = {}
    for place, line in enumerate(lines):
        is_last = place == len(lines) - 1
        for phrase in line.phrases:
            under = [] if is_last else [r for r in rules if lines[place + 1].middle < r.at < line.middle]
            span = phrase.columns if is_last else _span(phrase, line, extents, under)
            above = [lowest[column] for column in span if column in lowest]
            if above and _is_same_heading(above[0], phrase, span, rules):
                above[0].words += phrase.words
                continue
            row = max((cell.rows.stop for cell in above), default=0)
            cells.append(Cell(range(row, row + 1), span, list(phrase.words)))
            lowest |= dict.fromkeys(span, cells[-1])
    depth = max((cell.rows.stop for cell in cells), default=0)
    for cell in cells:
        if all(lowest[column] is cell for column in cell.columns):
            cell.rows = range(cell.rows.start, depth)
    return cells


def _are_years(line: Line) -> bool:
    return all(_YEAR.match(phrase.text) for phrase in line.phrases[1:] if phrase.is_figure)


def _is_same_heading(above: Cell, phrase: Phrase, span: range, rules: Sequence[Rule]) -> bool:
    top, bottom = above.words[-1].baseline, phrase.words[0].baseline
    is_parted = any(bottom < rule.at < top and rule.start < phrase.centre < rule.end for rule in rules)
    return above.columns == span and not is_parted


def _span(phrase: Phrase, line: Line, extents: Sequence[Stretch], under: Sequence[Rule]) -> range:
    """The columns that the rule under a heading runs along; or else those over whose middle it stands."""
    own = phrase.columns
    if not own.start:
        return own
    taken = [column for other in line.phrases if other is not phrase for column in other.columns]
    first = max((column + 1 for column in taken if column < own.start), default=1)
    stop = min((column for column in taken if column >= own.stop), default=len(extents))
    for rule in under:
        if rule.start < phrase.centre < rule.end:
            along = [
                at for at, (left, right) in enumerate(extents) if rule.start < (left + right) / 2 < rule.end
            ]
            if along and first <= along[0] <= own.start and own.stop <= along[-1] + 1 <= stop:
                return range(along[0], along[-1] + 1)
    left, right = extents[own.start]
    if len(own) == 1 and left <= phrase.left and phrase.right <= right:
        return own
    centred = [
        range(start, end)
        for start in range(first, own.start + 1)
        for end in range(own.stop, stop + 1)
        if abs((extents[start][0] + extents[end - 1][1]) / 2 - phrase.centre) < line.size
    ]
    # Headings of one line share the columns out among them.
    share = -(-(len(extents) - 1) // sum(other.columns.start > 0 for other in line.phrases))
    return max((span for span in centred if len(span) <= share), key=len, default=own)
