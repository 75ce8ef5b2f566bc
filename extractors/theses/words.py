"""A page as words, and the search for a phrase among them that forgives OCR damage."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from rapidfuzz.distance import Levenshtein

_WORD = re.compile(r"[^\W_]+|&")
# Below this length, a phrase with one edit is some other phrase: "dept of", "depth of".
_SHORTEST_FUZZY_PHRASE = 8


@dataclass(frozen=True, slots=True)
class Word:
    # In lower case, without accents.
    text: str
    start: int
    end: int
    line: int
    # The spaces and punctuation before it.
    gap: str


@dataclass(frozen=True, slots=True)
class Hit:
    """A phrase was found as words[first:after], with so many edits."""

    first: int
    after: int
    edits: int


class Words:
    def __init__(self, text: str) -> None:
        self.text = unicodedata.normalize("NFC", text)
        self.all: list[Word] = []
        line = end = 0
        for match in _WORD.finditer(self.text):
            gap = self.text[end : match.start()]
            line, end = line + gap.count("\n"), match.end()
            self.all.append(Word(_fold(match[0]), match.start(), end, line, gap))
        # OCR splits and joins words freely, so phrases are sought in the letters alone.
        self._letters = "".join(word.text for word in self.all)
        offsets = accumulate((len(word.text) for word in self.all), initial=0)
        self._word_at = {offset: index for index, offset in enumerate(offsets)}

    def __len__(self) -> int:
        return len(self.all)

    def __getitem__(self, index: int) -> Word:
        return self.all[index]

    def texts(self, first: int, after: int) -> tuple[str, ...]:
        return tuple(word.text for word in self.all[max(first, 0) : after])

    def quote(self, first: int, after: int) -> str:
        """The words as printed, on one line."""
        text = " ".join(self.text[self[first].start : self[after - 1].end].split())
        return f"{text})" if text.count("(") > text.count(")") else text

    def line_of(self, index: int) -> range:
        first, after = index, index + 1
        while first and self[first - 1].line == self[index].line:
            first -= 1
        while after < len(self) and self[after].line == self[index].line:
            after += 1
        return range(first, after)

    def find(self, letters: str, distance: int) -> Iterator[Hit]:
        """Every run of whole words that is within `distance` edits of the letters."""
        allowed = min(distance, len(letters) // 4) if len(letters) >= _SHORTEST_FUZZY_PHRASE else 0
        for start in sorted(self._possible_starts(letters, allowed) & self._word_at.keys()):
            for end in range(start + len(letters) - allowed, start + len(letters) + allowed + 1):
                if end in self._word_at:
                    edits = Levenshtein.distance(letters, self._letters[start:end], score_cutoff=allowed)
                    if edits <= allowed:
                        yield Hit(self._word_at[start], self._word_at[end], edits)

    def _possible_starts(self, letters: str, edits: int) -> set[int]:
        """N edits leave one of N + 1 pieces intact, so exact searches find every candidate."""
        starts: set[int] = set()
        size = len(letters) // (edits + 1)
        for offset in range(0, size * (edits + 1), size):
            found = -1
            while (found := self._letters.find(letters[offset : offset + size], found + 1)) >= 0:
                starts.update(range(found - offset - edits, found - offset + edits + 1))
        return starts


def words_of(text: str) -> tuple[str, ...]:
    return tuple(map(_fold, _WORD.findall(unicodedata.normalize("NFC", text))))


def _fold(word: str) -> str:
    if word.isascii():
        return "and" if word == "&" else word.lower()
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word.casefold()))) or word
