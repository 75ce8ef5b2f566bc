"""Picks out the runs of lines that may be a table, from the prose around and beside them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from extractors.tables.model import Area, Drawing, Rule
from extractors.tables.phrases import CAPTION, NOTE, Line, Phrase, lines_of
from extractors.text.layout import Word

# In ems.
_WIDEST_STEP = 3.6
_NARROWEST_PROSE = 11
_FEWEST_LINES_OF_PROSE = 3
_TALLEST_ROW = 12


def regions(words: Sequence[Word], drawing: Drawing) -> Iterator[list[Line]]:
    lines = lines_of(words, drawing.upright)
    if sum(len(line.phrases) > 1 for line in lines) < 2:
        return
    paragraphs = [each for each in _paragraphs(lines) if not _is_cell(Area.around(each), each, drawing.level)]
    prose = {word for paragraph in paragraphs for word in paragraph}
    areas = [Area.around(paragraph) for paragraph in paragraphs]
    for run in _runs(lines_of((word for word in words if word not in prose), drawing.upright), drawing.level):
        beside = [area for area in areas if area.bottom < run[0].baseline and area.top > run[-1].baseline]
        if not beside:
            yield run
            continue
        # What stands above or below that prose is part of its column.
        rest = [
            word
            for line in run
            for phrase in line.phrases
            if not any(area.left - 1 < phrase.centre < area.right for area in beside)
            for word in phrase.words
        ]
        yield from _runs(lines_of(rest, drawing.upright), drawing.level)


def _paragraphs(lines: Sequence[Line]) -> Iterator[list[Word]]:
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
            elif _is_long(phrase):
                stacks.append([phrase])
                growing.append(stacks[-1])
    for stack in stacks:
        running_on = sum(phrase.words[0].text[0].islower() for phrase in stack[1:])
        if len(stack) >= _FEWEST_LINES_OF_PROSE and 2 * running_on >= len(stack) - 1:
            yield [word for phrase in stack for word in phrase.words]


def _is_long(phrase: Phrase) -> bool:
    return len(phrase.words) > 3 and phrase.right - phrase.left > _NARROWEST_PROSE * phrase.words[0].size


def _follows(stack: list[Phrase], phrase: Phrase) -> bool:
    last, size = stack[-1], phrase.words[0].size
    indent = 4 * size if len(stack) == 1 else 1
    return (
        abs(last.left - phrase.left) < indent and last.words[0].baseline - phrase.words[0].baseline > size / 2
    )


def _is_cell(area: Area, words: list[Word], rules: Sequence[Rule]) -> bool:
    """Whether a paragraph lies between rules that are close to it, and run on far to its side."""
    size = words[0].size
    over = [
        rule
        for rule in rules
        if rule.start - size < area.left < area.right < rule.end + size
        and rule.end - rule.start > area.right - area.left + 5 * size
    ]
    reach = _TALLEST_ROW * size
    return any(0 < rule.at - area.top < reach for rule in over) and any(
        0 < area.bottom - rule.at < reach for rule in over
    )


def _runs(lines: Sequence[Line], rules: Sequence[Rule]) -> Iterator[list[Line]]:
    run: list[Line] = []
    for line in lines:
        is_text = bool(CAPTION.match(line.text) or NOTE.match(line.text))
        if run and (is_text or _are_parted(run[-1], line, rules) or _repeats_head(run, line)):
            yield from _between_texts(run)
            run = []
        if not is_text:
            run.append(line)
    yield from _between_texts(run)


def _are_parted(above: Line, line: Line, rules: Sequence[Rule]) -> bool:
    """By a wide space, or by the last rule of one table and the first of another."""
    between = [r.at for r in rules if line.middle < r.at < above.middle and r.covers(line.left, line.right)]
    if between and max(between) - min(between) > line.size:
        return True
    return above.baseline - line.baseline > (_WIDEST_STEP + bool(between)) * max(line.size, above.size)


def _repeats_head(run: list[Line], line: Line) -> bool:
    if len(run) < 4 or run[-1].baseline - line.baseline < 1.8 * line.size:
        return False
    return line.text in (run[0].text, run[1].text, run[2].text) and not line.phrases[-1].is_figure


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
