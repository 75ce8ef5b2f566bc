"""The words that differ between two texts. Where lines and pages break makes no difference."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain

from rapidfuzz.distance import Levenshtein

from extractors.errors import LimitError

# The time taken grows with this figure times the length of the texts.
MOST_DIFFERENT_WORDS = 50_000
_CONTEXT_WORDS = 6
# Changes with no more than this between them read better as one.
_JOINED_WITHIN = 1


@dataclass(frozen=True, slots=True)
class Difference:
    # Where it starts in the newer text, and in the older. Pages count from 1.
    page: int
    old_page: int
    before: str
    removed: str
    added: str
    after: str


def differences(old_pages: Sequence[str], new_pages: Sequence[str]) -> list[Difference]:
    """Raises LimitError where so much differs that they are two texts, and not two versions of one."""
    old, new = _Words(old_pages), _Words(new_pages)
    spans = _differing_spans(old.words, new.words) if old.words and new.words else []
    if bool(old.words) != bool(new.words):
        spans = [[0, len(old.words), 0, len(new.words)]]
    return [
        Difference(
            page=new.page_of(start),
            old_page=old.page_of(old_start),
            before=new.text(start - _CONTEXT_WORDS, start),
            removed=old.text(old_start, old_end),
            added=new.text(start, end),
            after=new.text(end, end + _CONTEXT_WORDS),
        )
        for old_start, old_end, start, end in spans
    ]


def _differing_spans(old: list[str], new: list[str]) -> list[list[int]]:
    # RapidFuzz would compare the words' hashes.
    numbers = {word: number for number, word in enumerate({*old, *new})}
    first, second = ([numbers[word] for word in words] for words in (old, new))
    distance = Levenshtein.distance(first, second, score_cutoff=MOST_DIFFERENT_WORDS, score_hint=64)
    if distance > MOST_DIFFERENT_WORDS:
        raise LimitError(f"More than {MOST_DIFFERENT_WORDS:,} words differ, which is too many to list.")
    spans: list[list[int]] = []
    for tag, old_start, old_end, start, end in Levenshtein.opcodes(
        first, second, score_hint=distance
    ).as_list():
        if tag == "equal":
            continue
        if spans and start - spans[-1][3] <= _JOINED_WITHIN:
            spans[-1][1], spans[-1][3] = old_end, end
        else:
            spans.append([old_start, old_end, start, end])
    return spans


class _Words:
    def __init__(self, pages: Sequence[str]) -> None:
        by_page = [page.split() for page in pages]
        self.words = list(chain.from_iterable(by_page))
        self._page_ends = list(accumulate(map(len, by_page)))

    def page_of(self, index: int) -> int:
        return bisect_right(self._page_ends, min(index, len(self.words) - 1)) + 1

    def text(self, start: int, end: int) -> str:
        return " ".join(self.words[max(start, 0) : end])
