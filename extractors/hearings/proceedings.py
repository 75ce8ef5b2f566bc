"""Follows a sitting paragraph by paragraph, and tells what was said from what was only printed."""

import re
from itertools import takewhile
from typing import Literal

from extractors.hearings.model import Sitting, Span, Turn
from extractors.hearings.paragraphs import QUESTIONS, STATEMENT, Paragraph

_PRESENT = re.compile(r"(?:[\w ]{0,30} )?present(?: [\w ]{0,20})?:", re.I)
_FOLLOWS = re.compile(r"\bfollows?\b|\bfollowing\b.*\b(?:submitted|received|supplied|provided)\b", re.I)
_ADJOURNED = re.compile(r"(?:Where|There)upon.*\b(?:adjourn|conclud|closed\W*$|call of)|\badjourned\b", re.I)
_RECESSED = re.compile(r"(?:Where|There)upon.*\b(?:recess|proceeded)", re.I)
_BACK_MATTER = re.compile(r"APPENDIX|I ?N ?D ?E ?X$|[A-Z ]*SUBMI\w+ FOR THE RECORD")
_WRITTEN_QUESTION = re.compile(r"(?:Question(?: \d+)?[.:]|Q\.\d+\.) ")
_AUTHOR = re.compile(r"\bstatement (?:of|by|from) (.+?),? (?:follows|is as follows)", re.I)
_LOOK_AHEAD = 50
_EXCHANGE = 12
# Written questions have ended when this many paragraphs in a row are not in small type.
_AFTER_QUESTIONS = 4
_LONG_RULE = 40
# Lines with fewer characters than this between them make one span.
_GAP_IN_A_SPAN = 40
# In words, of one that has neither a heading nor smaller type.
_SHORTEST_STATEMENT = 200

Matter = Literal["speech", "insertion", "questions"]


class Proceedings:
    def __init__(self, paragraphs: list[Paragraph]) -> None:
        self._paragraphs = paragraphs
        self._sitting = Sitting()
        self._matter: Matter = "speech"
        self._is_adjourned = False
        self._has_small_type = False
        self._speech: Turn | None = None
        # The turn that takes the next paragraph of text, if any does.
        self._open: Turn | None = None
        self._heading: str | None = None
        self._labels_heard: set[str] = set()

    def read(self) -> Sitting:
        for index, paragraph in enumerate(self._paragraphs):
            if paragraph.form == "text":
                self._text(paragraph, index)
            elif paragraph.form == "heading":
                self._head(paragraph, index)
            elif paragraph.form == "note":
                self._note(paragraph)
            elif paragraph.form == "rule":
                self._rule(paragraph)
        self._sitting.turns = [turn for turn in self._sitting.turns if turn.paragraphs]
        return self._sitting

    def _text(self, paragraph: Paragraph, index: int) -> None:
        if paragraph.label and self._is_spoken(index):
            self._matter, self._is_adjourned = "speech", False
            self._speech = self._begin(
                Turn(kind="speech", speaker=paragraph.label.text, heading=self._heading)
            )
            _add(self._speech, paragraph, paragraph.label.end)
            self._labels_heard.add(paragraph.label.text)
        elif not self._speech and (index == 0 or _PRESENT.match(paragraph.text)):
            self._sitting.opening += f"{paragraph.text}\n"
        else:
            if self._matter == "insertion" and self._resumes(index):
                self._matter, self._open = "speech", self._speech
            elif paragraph.is_small and self._matter == "speech" and _WRITTEN_QUESTION.match(paragraph.text):
                self._insert("questions")
            self._has_small_type |= bool(paragraph.is_small)
            if self._open:
                _add(self._open, paragraph)
        self._heading = None

    def _head(self, paragraph: Paragraph, index: int) -> None:
        text = paragraph.text
        if STATEMENT.match(text) and "....." not in text:
            self._heading = text
            if self._is_prepared(text, index):
                self._insert("insertion")
                self._begin(Turn(kind="prepared statement", heading=text))
        elif QUESTIONS.match(text):
            following = self._next_text(index)
            # It may only be the topic of what is said next, as ADDITIONAL COMMITTEE QUESTIONS is.
            is_attributed = re.search(r"(?i)submitted|written|\b(?:Senator|Mrs?\.|Ms\.|Dr\.|Hon\.) ", text)
            if is_attributed or self._is_adjourned or (following and following.is_small):
                self._insert("questions")
        elif text.startswith("A P P E N D I X"):
            self._insert("insertion")
            self._is_adjourned = True
        elif _BACK_MATTER.match(text) and (self._is_adjourned or self._matter == "speech"):
            self._insert("insertion")

    def _note(self, paragraph: Paragraph) -> None:
        text = paragraph.text
        if _ADJOURNED.search(text) or _RECESSED.search(text):
            self._insert("insertion")
            self._is_adjourned |= bool(_ADJOURNED.search(text))
        elif _FOLLOWS.search(text):
            self._insert("questions" if re.search(r"(?i)\bquestions\b", text) else "insertion")
            if author := _AUTHOR.search(text):
                self._begin(Turn(kind="prepared statement", heading=f"Statement of {author[1]}"))
            elif re.match(r"\[The (?:prepared )?statement follows", text) and self._speech:
                self._begin(Turn(kind="prepared statement", speaker=self._speech.speaker))
        elif self._matter == "speech" and self._open:
            _add(self._open, paragraph)

    def _rule(self, paragraph: Paragraph) -> None:
        """A short rule parts two inserted papers. Long ones belong to tables."""
        if (
            self._matter != "speech"
            and len(paragraph.text) < _LONG_RULE
            and self._open
            and self._open.paragraphs
        ):
            self._open = None

    def _begin(self, turn: Turn) -> Turn:
        self._sitting.turns.append(turn)
        self._open = turn
        return turn

    def _insert(self, matter: Matter) -> None:
        self._matter, self._open, self._has_small_type = matter, None, False

    def _is_spoken(self, index: int) -> bool:
        """Written answers and quoted debates have labels too."""
        if self._matter == "speech":
            return True
        before, run = self._paragraphs[index - 1], self._run_from(index)
        # A short paragraph has the size of the next one that shows any.
        is_small = next((each.is_small for each in run if each.is_small is not None), None)
        if self._is_exchange(run):
            return True
        if is_small:
            return False
        if before.text == self._heading and before.text.isupper():
            return not (self._is_adjourned and before.text.startswith("PREPARED"))
        if self._is_adjourned:
            return before.form == "note" and bool(_ADJOURNED.search(before.text))
        if self._matter == "questions":
            has_ended = before.form in ("note", "picture") or (self._has_small_type and is_small is False)
            return has_ended and not any(each.is_small for each in run[:_AFTER_QUESTIONS])
        return True

    def _is_exchange(self, run: list[Paragraph]) -> bool:
        """A long, quick exchange among those present is speech, though nothing else says that it goes on."""
        turns = [each for each in run if each.label and each.label.text in self._labels_heard]
        if len(turns) < _EXCHANGE or sum(len(each.lines) == 1 for each in turns) < len(turns) / 4:
            return False
        sizes = {each.is_small for each in run}
        if self._matter == "insertion" and not self._is_adjourned:
            return False not in sizes
        is_numbered = any(_WRITTEN_QUESTION.match(each.text) or each.text[0].isdigit() for each in run)
        return (
            True not in sizes and not is_numbered and not (self._matter == "questions" and self._is_adjourned)
        )

    def _is_prepared(self, heading: str, index: int) -> bool:
        following = self._next_text(index)
        if self._matter != "speech" or not heading.isupper():
            return True
        return (
            following is not None
            and not following.label
            and (bool(following.is_small) or (heading.startswith("PREPARED") and following.is_small is None))
        )

    def _resumes(self, index: int) -> bool:
        """Whether the last speaker goes on, without a label, after an inserted paper."""
        before = self._paragraphs[index - 1]
        # What a note announces may be missing altogether, as a slide is.
        is_missing = before.form == "note" and not re.search(
            r"(?i)statement|information|material|letter", before.text
        )
        may_be_missing = before.form == "note" and "statement" in before.text.lower()
        if self._is_adjourned or not (
            before.is_small or before.form == "picture" or is_missing or may_be_missing
        ):
            return False
        run = list(takewhile(_is_unlabelled_text, self._paragraphs[index : index + _LOOK_AHEAD]))
        # HTML loses the mark of a pictured statement, as <GRAPHIC> looks like a tag.
        if may_be_missing and sum(len(each.text.split()) for each in run) >= _SHORTEST_STATEMENT:
            return False
        after = self._paragraphs[index + len(run) : index + len(run) + 1]
        return (
            self._paragraphs[index].is_small is False
            and not any(each.is_small for each in run)
            and any(each.label or each.form == "note" or each.text.isupper() for each in after)
        )

    def _run_from(self, index: int) -> list[Paragraph]:
        """The paragraphs up to the next heading or note."""
        ahead = self._paragraphs[index : index + _LOOK_AHEAD]
        return list(takewhile(lambda each: each.form == "text", ahead))

    def _next_text(self, index: int) -> Paragraph | None:
        ahead = (each for each in self._paragraphs[index : index + _LOOK_AHEAD] if each.form == "text")
        return next(ahead, None)


def _is_unlabelled_text(paragraph: Paragraph) -> bool:
    return paragraph.form == "text" and not paragraph.label


def _add(turn: Turn, paragraph: Paragraph, start: int = 0) -> None:
    if not turn.paragraphs:
        turn.page = paragraph.lines[0].printed_page
    turn.paragraphs.append(paragraph.text[start:])
    for line in paragraph.lines:
        last = turn.spans[-1] if turn.spans else None
        if last and last.page == line.span.page and line.span.start - last.end < _GAP_IN_A_SPAN:
            turn.spans[-1] = Span(last.page, last.start, line.span.end)
        else:
            turn.spans.append(line.span)
