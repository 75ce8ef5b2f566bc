"""Finds the boilerplate of a title page, and the names of departments that go with it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from extractors.theses.front_matter import FrontPage
from extractors.theses.name_ends import UNITS, is_stop_word, name_ends, names_university
from extractors.theses.words import Hit, Words, words_of


class Rank(IntEnum):
    """How directly a mention names the department. The lowest wins."""

    DEPARTMENT = 0
    FIELD = 1
    SCHOOL = 2
    # The department of a professor who is named on the page.
    PERSON = 3


_DOCTORATES = ("philosophy", "science", "education", "arts", "engineering", "musical arts")
_DEGREES = (
    *(f"doctor of {name}" for name in _DOCTORATES),
    *(
        f"{level} of {name}"
        for level in ("master", "bachelor")
        for name in ("science", "arts", "engineering")
    ),
)
_LOOSE_FIELDS = (
    *("thesis in", "dissertation in", "ph d in", "faculty in"),
    *("field of", "field of study", "major"),
)
PHRASES = {
    Rank.DEPARTMENT: ("department of", "departments of", "dept of", "department"),
    Rank.FIELD: (
        *_DEGREES,
        *(f"{degree} in" for degree in _DEGREES),
        *("in the subject of", "in the field of", "major subject", "major field", "major in", "program in"),
        *_LOOSE_FIELDS,
    ),
    Rank.SCHOOL: ("school of", "college of", "faculty of", "division of", "committee on"),
}
# Anything may follow these, so only a colon or a bracket shows that it is a name.
_OPEN_ENDED = frozenset({*_DEGREES, *_LOOSE_FIELDS, "department"})
_PERSON = re.compile(r"prof(essor)?|dr|outside|external|examiner|member")
# Signature lines read "For the Major Department".
_NO_NAMES = frozenset({"major", "minor", "home", "academic", "said", "this", "his", "her"})


@dataclass(frozen=True, slots=True)
class Reading:
    """One guess at where a name ends."""

    words: tuple[str, ...]
    printed: str
    # The name with its boilerplate.
    evidence: str


@dataclass(frozen=True, slots=True)
class Mention:
    rank: Rank
    # None for a catalogue record.
    page: int | None
    # The likeliest comes first.
    readings: tuple[Reading, ...]
    # The words may be no name at all, so they count only if the operator lists them.
    tentative: bool = False


@dataclass(frozen=True, slots=True)
class _Phrase:
    text: str
    letters: str
    rank: Rank


class Boilerplate:
    """The phrases that introduce a department: the usual ones, and the operator's."""

    def __init__(self, phrases: Sequence[str], distance: int) -> None:
        ranks = {text: rank for rank, texts in PHRASES.items() for text in texts}
        ranks |= {" ".join(words_of(text)): Rank.DEPARTMENT for text in phrases}
        self._phrases = [_Phrase(text, text.replace(" ", ""), rank) for text, rank in ranks.items() if text]
        self._distance = distance

    def mentions(self, page: FrontPage) -> list[Mention]:
        words = page.words
        found: list[Mention] = []
        hits = self._best_hits(words)
        for phrase, hit in hits:
            if not page.speaks_of_thesis(hit.first) or _is_earlier_degree(phrase, hits):
                continue
            # "Minor subject" is two edits from "major subject".
            if "minor" in words.texts(hit.first - 2, hit.after):
                continue
            before = words.texts(words.line_of(hit.first).start, hit.first)
            if phrase.rank == Rank.SCHOOL and _is_the_institution(before, words):
                continue
            rank = Rank.PERSON if any(map(_PERSON.fullmatch, before)) else phrase.rank
            if phrase.text == "department" and hit.edits <= self._distance:
                found.extend(_name_before(words, hit, rank, page.number))
            for mention in _name_after(words, hit, phrase, rank, page.number):
                found.append(replace(mention, tentative=True) if hit.edits > self._distance else mention)
        return found

    def _best_hits(self, words: Words) -> list[tuple[_Phrase, Hit]]:
        """Of phrases found in one place, the one that explains the most letters."""
        # A signature often runs through the phrase. A listed name after it then vouches for a few more edits.
        reach = self._distance + self._distance // 2
        hits = [(each, hit) for each in self._phrases for hit in words.find(each.letters, reach)]
        # Two edits also turn "college of" into "college", which introduces nothing.
        hits = [(each, hit) for each, hit in hits if not _lacks_last_word(each, hit, words)]
        hits.sort(key=lambda pair: (2 * pair[1].edits - len(pair[0].letters), -len(pair[0].letters)))
        kept: list[tuple[_Phrase, Hit]] = []
        for phrase, hit in hits:
            if all(hit.after <= other.first or other.after <= hit.first for _, other in kept):
                kept.append((phrase, hit))
        return sorted(kept, key=lambda pair: pair[1].first)


def catalogued(name: str) -> Mention:
    """A department as a catalogue record gives it."""
    words = words_of(name)
    rank = Rank.DEPARTMENT if {"school", "college", "faculty"}.isdisjoint(words) else Rank.SCHOOL
    return Mention(rank, None, (Reading(words, name, f"MARC 710 $b: {name}"),))


def _lacks_last_word(phrase: _Phrase, hit: Hit, words: Words) -> bool:
    *rest, last = phrase.text.split()
    read = words.texts(hit.first, hit.after)
    if read[-1] in ("in", "at", "to", "by"):
        read = read[:-1]
    return bool(hit.edits) and len(last) <= 2 and read == tuple(rest)


def _is_the_institution(before: tuple[str, ...], words: Words) -> bool:
    """A school with a name of its own, on a page with no university: "London School of Economics"."""
    if not before or is_stop_word(before[-1]) or len(before[-1]) <= 3:
        return False
    return not any(next(words.find(name, 2), None) for name in ("university", "institute"))


def _is_earlier_degree(phrase: _Phrase, hits: list[tuple[_Phrase, Hit]]) -> bool:
    levels = ("bachelor of", "master of", "doctor of")
    own = next((level for level, start in enumerate(levels) if phrase.text.startswith(start)), None)
    return own is not None and any(other.text.startswith(levels[own + 1 :]) for other, _ in hits)


def _name_after(words: Words, hit: Hit, phrase: _Phrase, rank: Rank, page: int) -> Iterator[Mention]:
    first = hit.after + 1 if words.texts(hit.after, hit.after + 1) == ("the",) else hit.after
    ends = name_ends(words, first)
    if not ends:
        return
    readings = (
        Reading(words.texts(first, end), words.quote(first, end), words.quote(hit.first, end)) for end in ends
    )
    tentative = (
        (phrase.text in _OPEN_ENDED and not re.search(r"[:(]", words[first].gap))
        or words[first].line - words[hit.after - 1].line > 2
        or (ends[0] in words.line_of(first) and names_university(words, ends[0]))
    )
    yield Mention(rank, page, tuple(readings), tentative)


def _name_before(words: Words, hit: Hit, rank: Rank, page: int) -> Iterator[Mention]:
    """The form "Computer Science Department"."""
    line, first = words.line_of(hit.first), hit.first
    while first > line.start and not is_stop_word(words[first - 1].text) and "," not in words[first].gap:
        first -= 1
    if words[first].text in ("in", "of"):
        first += 1
    if not _NO_NAMES.issuperset(words.texts(first, hit.first)) and words[hit.after - 1].text in UNITS:
        name = Reading(
            words.texts(first, hit.first), words.quote(first, hit.first), words.quote(first, hit.after)
        )
        yield Mention(rank, page, (name,), tentative=hit.after != line.stop)
