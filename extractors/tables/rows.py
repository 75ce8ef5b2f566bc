"""Tells a line that starts a row from one that goes on with the cells above it."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from extractors.tables.columns import Stretch
from extractors.tables.phrases import LIST_MARK, Line

# In ems, from baseline to baseline. Closer lines stand side by side; further ones share no cell.
_BESIDE = 0.85
_WIDEST_LEADING = 1.5
_BLANK_LINE = 1.8
_OPEN_ENDS = (",", "-", "/", "&", " and", " or", " of", " the", " for", " to", " in", " by", " with")


def rows_of(lines: Sequence[Line], extents: Sequence[Stretch]) -> list[list[Line]]:
    """Of lines that no rule parts. Their phrases know their columns."""
    steps = [above.baseline - line.baseline for above, line in pairwise(lines) if _has_values(line)]
    usual_step = median(steps) if steps else 0
    rows = [[lines[0]]]
    for line, following in zip(lines[1:], [*lines[2:], None], strict=False):
        if _goes_on(rows[-1], line, following, extents, usual_step):
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows


def is_stack(lines: Sequence[Line]) -> bool:
    """Whether the lines between two rules are rows of figures, not one row of cells with several lines."""
    if len(lines) < 2:
        return False
    filled = {phrase.columns.start for line in lines for phrase in line.phrases}
    figures = Counter(
        phrase.columns.start for line in lines for phrase in line.phrases[1:] if phrase.is_figure
    )
    labels = sum(_is_labelled(line, figures) for line in lines)
    return labels > 1 and 2 * sum(count > 1 for count in figures.values()) >= len(filled) - 1


def spaced_rows(lines: Sequence[Line]) -> list[list[Line]]:
    """Between two rules, a row of text ends only at a blank line that the next label follows."""
    rows = [[lines[0]]]
    for above, line in pairwise(lines):
        first = line.phrases[0]
        is_new = _has_values(line) and not first.columns.start and not first.text[0].islower()
        before = _repeated_line(rows[-1], line) or above
        if is_new and before.baseline - line.baseline > _BLANK_LINE * line.size:
            rows.append([])
        rows[-1].append(line)
    return rows


def _repeated_line(row: Sequence[Line], line: Line) -> Line | None:
    """The row's last label, if `line` opens every cell anew. The blank line is then the one under that."""
    labelled = [each for each in row if not each.phrases[0].columns.start]
    if not labelled or len(line.phrases) < 3 or any(phrase.text[0].islower() for phrase in line.phrases):
        return None
    return labelled[-1] if len(line.phrases) >= max(len(each.phrases) for each in row) else None


def _is_labelled(line: Line, figures: Counter[int]) -> bool:
    """The rest of a label, beside the errors of the estimates above, starts no second row."""
    first, *values = line.phrases
    return first.columns.start not in figures and any(not value.text.startswith("(") for value in values)


def _has_values(line: Line) -> bool:
    return line.phrases[-1].columns.start > 0


def _opens(line: Line) -> bool:
    return line.phrases[-1].text[0].isupper()


def _goes_on(
    row: list[Line], line: Line, following: Line | None, extents: Sequence[Stretch], usual_step: float
) -> bool:
    step = row[-1].baseline - line.baseline
    latest = {phrase.columns.start: phrase for above in row for phrase in above.phrases}
    pairs = [(latest.get(phrase.columns.start), phrase) for phrase in line.phrases]
    if step > _WIDEST_LEADING * line.size or any(a and a.is_figure and b.is_figure for a, b in pairs):
        return False
    if step < _BESIDE * line.size:
        return True
    above, first = pairs[0]
    if first.columns.start:
        # Without a label, it is the rest of some cells, or the figures of a label that stands above them.
        if list(latest) == [0]:
            return True
        return all(a and a.columns == b.columns and not b.is_figure and not a.is_figure for a, b in pairs)
    if above is None or first.is_figure or above.text.endswith(":"):
        return False
    is_whole = len(pairs) > 1 and len(pairs) == len(latest)
    if is_whole and above.text[0].islower():
        return False
    if first.text[0].islower() or above.text.endswith(_OPEN_ENDS):
        return not above.text[0].islower() or len(row) > 1 or len(pairs) == 1
    if first.text[0] == "(" and not LIST_MARK.fullmatch(first.words[0].text):
        return not is_whole
    if len(pairs) > 1:
        return all(a and len(a.words) > 2 and b.text[0].islower() for a, b in pairs[1:]) and _opens(row[0])
    # A label alone heads the rows below it, unless it is set as the rest of the label above.
    is_full = above.right + first.words[0].right - first.left > extents[0][1] - line.size
    heads = (
        following is not None and following.left > first.left + 1 and not following.phrases[0].columns.start
    )
    hangs = first.left > above.left + 1
    return not heads and ((is_full and hangs) or step < 0.85 * usual_step)
