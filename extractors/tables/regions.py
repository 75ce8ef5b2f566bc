"""Picks out the runs of lines that may be a table, from the prose around and beside them."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import pairwise, product

from extractors.tables.model import Area, Drawing, Rule
from extractors.tables.phrases import CAPTION, NOTE, Line, Phrase, lines_of
from extractors.text.layout import Word

# In ems.
_WIDEST_STEP = 3.6
_NARROWEST_PROSE = 11
_TALLEST_ROW = 12
_FEWEST_LINES_OF_PROSE = 3
# In points.
_NARROWEST_FRAME = 100
_MOST_FRAMES = 20


def regions(words: Sequence[Word], drawing: Drawing) -> Iterator[list[Line]]:
    frames = _frames(drawing.level)
    for frame in frames:
        level = [word for word in words if frame.bottom < word.baseline < frame.top]
        inside = {word for word in level if frame.left < (word.left + word.right) / 2 < frame.right}
        if 0 < len(inside) < len(level) and _stands_alone(inside, level, frame, frames):
            yield from _regions([word for word in level if word in inside], drawing)
            words = [word for word in words if word not in inside]
    yield from _regions(words, drawing)


def _frames(rules: Sequence[Rule]) -> list[Area]:
    """Where three or more long rules have the same ends. The largest comes first."""
    stacks: dict[tuple[int, int], list[Rule]] = {}
    for rule in rules:
        if rule.end - rule.start > _NARROWEST_FRAME:
            start, end = round(rule.start / 3), round(rule.end / 3)
            near = product((start, start - 1, start + 1), (end, end - 1, end + 1))
            stacks.setdefault(next((key for key in near if key in stacks), (start, end)), []).append(rule)
    frames = [
        Area(stack[0].start, min(stack).at, stack[0].end, max(stack).at)
        for stack in stacks.values()
        if len(stack) > 2
    ]
    return nlargest(_MOST_FRAMES, frames, key=lambda frame: frame.size)


def _stands_alone(inside: set[Word], level: list[Word], frame: Area, frames: list[Area]) -> bool:
    """Whether what is beside a frame is something else, and not more columns of the same rows."""
    outside = [word for word in level if word not in inside]
    if any(word.left < frame.right - 1 and word.right > frame.left + 1 for word in outside):
        return False
    if any(_paragraphs(lines_of(outside))):
        return True
    others = [
        each for each in frames if each != frame and each.bottom < frame.top and each.top > frame.bottom
    ]
    if others and not any(each.overlap(frame) for each in others):
        return _has_labels(inside)
    own = {round(word.baseline) for word in inside}
    shared = own.intersection(round(word.baseline) for word in outside)
    return len(shared) < (0.45 if others else 0.6) * len(own)


def _has_labels(words: Iterable[Word]) -> bool:
    """Rules may be broken between the columns of one table."""
    lines = lines_of(words)
    return 2 * sum(line.has_figures and not line.phrases[0].is_figure for line in lines) > len(lines)


def _regions(words: Sequence[Word], drawing: Drawing) -> Iterator[list[Line]]:
    lines = lines_of(words, drawing.upright)
    if sum(len(line.phrases) > 1 for line in lines) < 2:
        return
    prose = [phrase for each in _paragraphs(lines) if not _is_cell(each, drawing.level) for phrase in each]
    if prose:
        taken = {word for phrase in prose for word in phrase.words}
        lines = lines_of((word for word in words if word not in taken), drawing.upright)
    for run in _runs(lines, drawing.level):
        beside = [each for each in prose if run[-1].baseline <= each.words[0].baseline <= run[0].baseline]
        if len(beside) < _FEWEST_LINES_OF_PROSE:
            yield run
            continue
        # What stands above or below that prose is part of its column.
        rest = [
            word
            for line in run
            for phrase in line.phrases
            if 2 * sum(each.left - 1 < phrase.centre < each.right for each in beside) <= len(beside)
            for word in phrase.words
        ]
        yield from _runs(lines_of(rest, drawing.upright), drawing.level)


def _paragraphs(lines: Sequence[Line]) -> Iterator[list[Phrase]]:
    """Stacks of long phrases, many of which start in the middle of a sentence."""
    stacks: list[list[Phrase]] = []
    growing: list[list[Phrase]] = []
    for line in lines:
        growing = [
            stack
            for stack in growing
            if stack[-1].words[0].baseline - line.baseline < 2.5 * line.size and _is_long(stack[-1])
        ]
        for phrase in line.phrases:
            if stack := next((each for each in growing if _follows(each, phrase)), None):
                stack.append(phrase)
            elif _is_long(phrase) and not (phrase is line.phrases[0] and _has_only_figures(line)):
                stacks.append([phrase])
                growing.append(stacks[-1])
    for stack in stacks:
        running_on = sum(phrase.words[0].text[0].islower() for phrase in stack[1:])
        if len(stack) >= _FEWEST_LINES_OF_PROSE and 2 * running_on >= len(stack) - 1:
            yield stack


def _is_long(phrase: Phrase) -> bool:
    return len(phrase.words) > 3 and phrase.right - phrase.left > _NARROWEST_PROSE * phrase.words[0].size


def _has_only_figures(line: Line) -> bool:
    return len(line.phrases) > 1 and all(phrase.is_figure for phrase in line.phrases[1:])


def _follows(stack: list[Phrase], phrase: Phrase) -> bool:
    last, size = stack[-1], phrase.words[0].size
    indent = 4 * size if len(stack) == 1 else 1
    return (
        abs(last.left - phrase.left) < indent and last.words[0].baseline - phrase.words[0].baseline > size / 2
    )


def _is_cell(paragraph: list[Phrase], rules: Sequence[Rule]) -> bool:
    """Whether a paragraph lies between rules that are close to it, and run on far to its side."""
    area = Area.around([word for phrase in paragraph for word in phrase.words])
    size = paragraph[0].words[0].size
    over = [
        rule
        for rule in rules
        if rule.start - size < area.left < area.right < rule.end + size
        and rule.end - rule.start > area.right - area.left + 5 * size
    ]
    reach = _TALLEST_ROW * size
    heights = [rule.at for rule in over]
    return any(area.bottom < y < area.top + reach for y in heights) and any(
        area.bottom - reach < y < area.top for y in heights
    )


def _runs(lines: Sequence[Line], rules: Sequence[Rule]) -> Iterator[list[Line]]:
    run: list[Line] = []
    for line in lines:
        is_text = bool(CAPTION.match(line.text) or NOTE.match(line.text))
        if run and (is_text or _are_parted(run[-1], line, rules)):
            yield from _between_texts(run)
            run = []
        elif start := _start_of_new_head(run, line):
            yield from _between_texts(run[:start])
            run = run[start:]
        if not is_text:
            run.append(line)
    yield from _between_texts(run)


def _are_parted(above: Line, line: Line, rules: Sequence[Rule]) -> bool:
    """By a wide space, or by the last rule of one table and the first of another."""
    first, stop = (bisect_left(rules, each.middle, key=lambda rule: rule.at) for each in (line, above))
    between = [rule.at for rule in rules[first:stop] if rule.covers(line.left, line.right)]
    if between and max(between) - min(between) > line.size:
        return True
    widest = _WIDEST_STEP + 1 if between else _WIDEST_STEP
    return above.baseline - line.baseline > widest * max(line.size, above.size)


def _start_of_new_head(run: list[Line], line: Line) -> int | None:
    """Where the next table starts, if `line` shows that headings follow the figures after a space."""
    if len(run) < 3 or line.has_figures:
        return None
    is_repeated = any(line.text == first.text for first in run[:3]) and line.left > run[-1].left
    if len(line.phrases) < 2 and not is_repeated:
        return None
    recent = range(max(len(run) - 6, 1), len(run))
    last = max(
        (place for place in recent if run[place].has_figures and run[place - 1].has_figures), default=0
    )
    if not last or any(len(each.phrases) > 1 for each in run[last + 1 :]):
        return None
    lines = [*run, line]
    step, start = max((lines[at - 1].baseline - lines[at].baseline, at) for at in range(last + 1, len(lines)))
    usual = run[last - 1].baseline - run[last].baseline
    return start if step > max(1.8 * line.size, 1.3 * usual) else None


def _between_texts(lines: list[Line]) -> Iterator[list[Line]]:
    """A line that runs unbroken over most of the columns is text between two tables."""
    parted = [line for line in lines if len(line.phrases) > 1]
    if len(parted) < 2:
        return
    left, right = min(line.left for line in parted), max(line.right for line in parted)
    gaps = [(a.right, b.left) for line in parted for a, b in pairwise(line.phrases)]
    run: list[Line] = []
    for line in [*lines, None]:
        if line and not _is_text(line, gaps, left, right):
            run.append(line)
        else:
            if sum(len(each.phrases) > 1 for each in run) > 1:
                yield run
            run = []


def _is_text(line: Line, gaps: list[tuple[float, float]], left: float, right: float) -> bool:
    phrase = max(line.phrases, key=lambda each: each.right - each.left)
    if len(line.phrases) > 2 or len(phrase.words) < 6 or phrase.left > left + (right - left) / 6:
        return False
    bridged = sum(phrase.left < start and end < phrase.right for start, end in gaps)
    return 2 * bridged > len(gaps)
