"""Groups a transcript's lines into paragraphs, headings, notes in brackets and rules."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from extractors.hearings.labels import Label, read_label
from extractors.hearings.lines import PARAGRAPH_INDENT, SENTENCE_END, Line
from extractors.ocr.hyphens import keeps_hyphen

Form = Literal["text", "heading", "note", "picture", "rule"]

STATEMENT = re.compile(
    r"(?:(?:Prepared|Opening|Written|Joint|Oral|Supplemental|Additional|The) )*(?:Statements?|Testimony)"
    r"(?: for the Record)?(?: Submitted)?(?: for the Record)? (?:of|by|from) ",
    re.I,
)
QUESTIONS = re.compile(
    r"(?:(?:Additional|Committee|Written|Post-?hearing|Witness|Follow-?up|Prepared) )*"
    r"(?:Questions?(?: and (?:Answers|Responses))?(?: (?:Submitted|for|from|to|of|by|Asked)\b|$)"
    r"|(?:Responses?|Answers) (?:to|of|by|from) .*\bQuestions?)",
    re.I,
)

_PICTURE = re.compile(r"[\[<](?:GRAPHIC|TIFF|Pages? \d+\b.*additional material)")
_RULE = re.compile(r"[-_=—]{4,}|<F-dash>|\ufffd")
_LONG_RULE = 50
_LONGEST_FOOTNOTE = 60
_LONGEST_NOTE = 10
_LONGEST_HEADING = 20
_SMALL_WORDS = re.compile(r"\b(?:of|the|and|for|from|in|on|to|at|by|an?|with|behalf|de|van)\b")
_CONTENTS_LINE = re.compile(r"\.{5} *[\dIVXivx, -]*$")


@dataclass(slots=True)
class Paragraph:
    form: Form
    lines: list[Line]
    text: str
    label: Label | None = None
    # Inserted papers are set in smaller type than speech. None if the paragraph does not show its size.
    is_small: bool | None = None


def read_paragraphs(lines: list[Line]) -> Iterator[Paragraph]:
    lines, start = list(_without_footnotes(lines)), 0
    while start < len(lines):
        if not lines[start].text:
            start += 1
            continue
        form, end = _next_paragraph(lines, start)
        yield Paragraph(form, lines[start:end], _joined(lines[start:end]))
        start = end


def _next_paragraph(lines: list[Line], start: int) -> tuple[Form, int]:
    text = lines[start].text
    if _RULE.fullmatch(text):
        return "rule", start + 1
    if _PICTURE.match(text):
        return "picture", _note_end(lines, start) or start + 1
    if text.startswith(("[", "(Whereupon")) and (end := _note_end(lines, start)):
        return "note", end
    if _opens_heading(lines[start]):
        return "heading", _heading_end(lines, start)
    end = start + 1
    while end < len(lines) and _goes_on(lines[end - 1], lines[end]):
        end += 1
    if _CONTENTS_LINE.search(lines[end - 1].text):
        return "heading", end
    is_centred = _is_set_off(lines[start]) and not SENTENCE_END.search(lines[end - 1].text)
    return "heading" if is_centred and end - start <= 3 else "text", end


def _note_end(lines: list[Line], start: int) -> int | None:
    """None if the brackets only open a paragraph."""
    closing = ")" if lines[start].text[0] == "(" else "]"
    for end in range(start + 1, min(start + _LONGEST_NOTE, len(lines)) + 1):
        text = lines[end - 1].text
        if closing in text:
            return end if text.rstrip(".:*").endswith(closing) else None
        if end == len(lines) or not lines[end].text or lines[end].indent > 1:
            return end
    return None


def _opens_heading(line: Line) -> bool:
    if STATEMENT.match(line.text) or QUESTIONS.match(line.text):
        return _is_in_title_case(line.text)
    return _is_in_capitals(line.text) and (line.indent != PARAGRAPH_INDENT or not line.text.endswith("."))


def _heading_end(lines: list[Line], start: int) -> int:
    in_capitals = _is_in_capitals(lines[start].text)
    for end in range(start + 1, min(start + _LONGEST_HEADING, len(lines))):
        line = lines[end]
        if not line.text or line.text[0] in "[<" or _RULE.fullmatch(line.text) or read_label(line.text):
            return end
        if STATEMENT.match(line.text) or QUESTIONS.match(line.text):
            return end
        # Small capitals come out in lower case, and open the first section.
        if line.text.islower() and not in_capitals:
            return end
        is_like = line.indent != PARAGRAPH_INDENT and _is_in_title_case(line.text)
        if not (is_like or (in_capitals and line.text.isupper())):
            return end
    return min(start + _LONGEST_HEADING, len(lines))


def _goes_on(last: Line, line: Line) -> bool:
    if not line.text or _RULE.fullmatch(line.text) or _PICTURE.match(line.text):
        return False
    if _CONTENTS_LINE.search(last.text):
        return False
    is_named = STATEMENT.match(line.text) or QUESTIONS.match(line.text)
    may_break = line.text.isupper() or SENTENCE_END.search(last.text) or _is_set_off(last)
    if is_named and may_break and _opens_heading(line):
        return False
    if _is_set_off(last):
        return _is_set_off(line) and line.indent <= last.indent and not read_label(line.text)
    return line.indent <= 1


def _is_set_off(line: Line) -> bool:
    """As a quotation or a centred heading is."""
    return line.indent > PARAGRAPH_INDENT + 2


def _is_in_capitals(text: str) -> bool:
    letters = re.sub(r"\b(?:Mc|Mac|De|La|Di|Jr|Ph)", "", text)
    return letters.isupper() and sum(map(str.isalpha, letters)) > 5 and not read_label(text)


def _is_in_title_case(text: str) -> bool:
    return len(re.findall(r"(?<![\w'’.-])[a-z]{2}", _SMALL_WORDS.sub("", text))) <= 1


def _without_footnotes(lines: list[Line]) -> Iterator[Line]:
    """GPO's text sets a footnote between two long rules, right after the line that calls it."""
    index = 0
    while index < len(lines):
        following = lines[index + 1 : index + _LONGEST_FOOTNOTE] if _is_long_rule(lines[index]) else []
        if following and following[0].text.startswith(("\\", "*")):
            ends = (count for count, line in enumerate(following, 2) if _is_long_rule(line))
            index += next(ends, 1)
        else:
            yield lines[index]
            index += 1


def _is_long_rule(line: Line) -> bool:
    return len(line.text) > _LONG_RULE and not line.text.strip("-")


def _joined(lines: list[Line]) -> str:
    parts = [lines[0].text]
    for last, line in pairwise(lines):
        is_broken = last.text.endswith(("-", "—")) and not last.text.endswith(" -")
        # A PDF's words are whole within a page, but one may be broken between two.
        if is_broken and last.span.page != line.span.page and re.search(r"[a-z]-$", last.text):
            parts[-1] = parts[-1][:-1] + ("-" if keeps_hyphen(last.text[:-1], line.text, "") else "")
        parts.append(line.text if is_broken else f" {line.text}")
    return " ".join("".join(parts).split())
