"""Formatting that changes what a text means: struck, raised and lowered text, and symbol fonts.

Readers leave marks in their strings, which the page then spells out: `~~five~~`, `10^6`, `101_2`.
"""

import re
from dataclasses import dataclass
from typing import Literal

from extractors.text.symbol_fonts import as_drawn

Shift = Literal["raised", "lowered"]

# Each pair opens and closes a stretch. Unicode sets these characters aside for a program's own use.
STRUCK, RAISED, LOWERED = "\ufdd0\ufdd1", "\ufdd2\ufdd3", "\ufdd4\ufdd5"
_MARKS = STRUCK + RAISED + LOWERED
_MARK = re.compile(f"[{_MARKS}]")
_WORDS_OF_A_LINE = re.compile(r"\S(?:.*\S)?")
_STRUCK_SEAM = re.compile(f"{STRUCK[1]}( *){STRUCK[0]}")
_STRUCK_STRETCH = re.compile(f"{STRUCK[0]}([^{STRUCK}]*){STRUCK[1]}")
# Only where the bare digits would join a word or a number. "1st" and "H2O" read rightly as they are.
_EXPONENT = re.compile(rf"(?:(?<=[\w)])|(?<=\d[.,])){RAISED[0]}(?=[-+−–]?\d)")
_INDEX = re.compile(rf"(?<=\d){LOWERED[0]}(?=\d)")
_DIGITS_MEET = re.compile(rf"(?<=\d)[{RAISED[1]}{LOWERED[1]}](?=\d)")


@dataclass(frozen=True, slots=True)
class Look:
    struck: bool = False
    shift: Shift | None = None
    font: str = ""

    def mark(self, text: str) -> str:
        text = as_drawn(text, self.font)
        if self.shift:
            text = _enclose(text, RAISED if self.shift == "raised" else LOWERED)
        return _enclose(text, STRUCK) if self.struck else text


PLAIN = Look()


def has_marks(text: str) -> bool:
    # Many times as fast as the pattern.
    return not text.isascii() and any(map(text.__contains__, _MARKS))


def without_marks(text: str) -> str:
    return _MARK.sub("", text) if has_marks(text) else text


def spell_out(text: str, before_struck: str = "~~", after_struck: str = "~~") -> str:
    if not has_marks(text):
        return text
    # Programs split a stretch into runs at will.
    text = _STRUCK_SEAM.sub(r"\1", text).replace(RAISED[::-1], "").replace(LOWERED[::-1], "")
    text = _DIGITS_MEET.sub(" ", _INDEX.sub("_", _EXPONENT.sub("^", text)))
    return without_marks(_STRUCK_STRETCH.sub(rf"{before_struck}\1{after_struck}", text))


def _enclose(text: str, marks: str) -> str:
    return _WORDS_OF_A_LINE.sub(rf"{marks[0]}\g<0>{marks[1]}", text)
