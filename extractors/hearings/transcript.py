"""Splits a transcript into turns."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from extractors.hearings.detection import OPENING, may_be_transcript
from extractors.hearings.directory import named_in, read_directory
from extractors.hearings.labels import read_label
from extractors.hearings.lines import PARAGRAPH_INDENT, Positions, read_lines
from extractors.hearings.model import Turn
from extractors.hearings.names import fold
from extractors.hearings.paragraphs import QUESTIONS, STATEMENT, Paragraph, read_paragraphs
from extractors.hearings.proceedings import Proceedings
from extractors.hearings.speakers import Speakers
from extractors.hearings.type_sizes import mark_small_type
from extractors.model import Page
from extractors.types import mimes

# In volumes on appropriations, this is all that opens a sitting.
_DATE_LINE = re.compile(r"(?i)(?:Mon|Tues|Wednes|Thurs|Fri|Satur)day, \w+ \d{1,2}, \d{4}\.")
_ROOM = re.compile(r"(?i)presiding|\broom\b|pursuant to (?:call|notice|recess|other)")
# Met once, before an ordinary word, such a title opens a phrase like "General Provisions."
_PLAIN_WORD = re.compile(
    r"General|Major|Chief|Master|Under|Acting|Assistant|Justice|President|Attorney|Agent"
)
_FEWEST_TURNS_WITHOUT_OPENING = 3


def read_turns(file: Path, mime: str | None, pages: Sequence[Page]) -> list[Turn]:
    """`pages` are those of the file. A paper that is no transcript has no turns."""
    if not may_be_transcript(pages):
        return []
    if mime != mimes.PDF:
        return split_turns(pages, None if len(pages) == 1 else {})
    from extractors.hearings.positions import read_positions

    return split_turns(pages, read_positions(file, pages))


def split_turns(pages: Sequence[Page], positions: Positions | None) -> list[Turn]:
    lines = read_lines(pages, positions)
    paragraphs = list(read_paragraphs(lines))
    _read_labels(paragraphs)
    starts = _sitting_starts(paragraphs)
    if not starts:
        return []
    sittings = []
    for start, end in pairwise([*starts, len(paragraphs)]):
        mark_small_type(paragraphs[start:end])
        sittings.append(Proceedings(paragraphs[start:end]).read())
    turns = [turn for sitting in sittings for turn in sitting.turns]
    if not any(turn.kind == "speech" for turn in turns):
        return []
    first = paragraphs[starts[0]].lines[0].span
    front = [line.text for line in lines if line.span < first]
    directory = read_directory(front, _announcements(paragraphs[starts[0] :]))
    labels = {each.label.text: each.label for each in paragraphs if each.label}
    Speakers(directory, sittings, labels).identify()
    return turns


def _read_labels(paragraphs: list[Paragraph]) -> None:
    headings = (each.text for each in paragraphs if each.form == "heading" and STATEMENT.match(each.text))
    surnames = {
        fold(entry.name.split()[-1]) for text in headings if text.isupper() for entry in named_in(text)
    }
    for paragraph in paragraphs:
        if paragraph.form == "text" and paragraph.lines[0].indent <= PARAGRAPH_INDENT + 2:
            paragraph.label = read_label(paragraph.text, surnames)
    words = {word.strip(".,;") for each in paragraphs for word in each.text.split()}
    uses = Counter(each.label.text for each in paragraphs if each.label)
    for paragraph in paragraphs:
        label = paragraph.label
        if label and uses[label.text] == 1 and _PLAIN_WORD.fullmatch(label.title):
            is_person = fold(label.name) in surnames or label.name.lower() not in words
            paragraph.label = label if is_person else None


def _sitting_starts(paragraphs: list[Paragraph]) -> list[int]:
    """Where no opening is printed, the first turn or its heading starts a sitting."""
    starts = [index for index, each in enumerate(paragraphs) if _opens_sitting(each)]
    front = paragraphs[: starts[0]] if starts else paragraphs
    turns = [index for index, each in enumerate(front) if each.label and "....." not in each.text]
    if len(turns) < _FEWEST_TURNS_WITHOUT_OPENING:
        return starts
    before = range(turns[0] - 1, max(turns[0] - 4, -1), -1)
    headings = (
        index for index in before if STATEMENT.match(text := front[index].text) or QUESTIONS.match(text)
    )
    return [next(headings, turns[0]), *starts]


def _opens_sitting(paragraph: Paragraph) -> bool:
    text = paragraph.text
    return bool(_DATE_LINE.fullmatch(text) or (OPENING.match(text) and _ROOM.search(text)))


def _announcements(paragraphs: list[Paragraph]) -> list[str]:
    """The headings that name people. A list of witnesses has a line for each."""
    found = []
    is_listing = False
    for paragraph in paragraphs:
        is_listing = paragraph.form == "heading" and (is_listing or paragraph.text.startswith("WITNESS"))
        if paragraph.form == "heading" and STATEMENT.match(paragraph.text):
            found.append(paragraph.text)
        elif is_listing or paragraph.text.startswith("ACCOMPANIED BY"):
            found += [line.text for line in paragraph.lines]
    return found
