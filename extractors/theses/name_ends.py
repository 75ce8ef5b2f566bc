"""Where a unit's name can end. "Chemistry" must not be cut out of "Chemistry and Biochemistry"."""

import re
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from extractors.text.dates import MONTHS
from extractors.theses.words import Words

INSTITUTIONS = frozenset({"university", "institute", "polytechnic", "college"})
UNITS = frozenset({"department", "departments", "dept", "school", "faculty", "college", "division"})
_MONTHS = " ".join(MONTHS).lower()
_BOILERPLATE = """the at by to from as is has graduate postgraduate committee chair chairman chairperson
head dean professor adviser advisor supervisor approved accepted certified submitted presented signature date
thesis dissertation degree doctor master partial fulfillment candidacy conformity accordance requirements
copyright reproduced jan feb mar apr aug sep sept oct nov dec"""
_STOPS = INSTITUTIONS | UNITS | frozenset(f"{_MONTHS} {_BOILERPLATE}".split())
_LONG_STOPS = sorted(word for word in _STOPS if len(word) >= 6)
_LINKS = frozenset({"and", "of", "in", "for", "on", "with"})
_FIELD = re.compile(
    r"\w+(ology|ics|istry|onomy|ography)|engineering|sciences?|studies|literatures?|languages?|arts"
    r"|education|administration|management|planning|history|health|research|development|medicine"
)
_MAX_LETTERS = 120


def name_ends(words: Words, first: int) -> list[int]:
    """The index after each word with which a name that starts at `first` could end, nearest first."""
    if first >= len(words) or closes_name(words, first) or words[first].text in _LINKS:
        return []
    ends, letters = [], 0
    for after in range(first + 1, len(words) + 1):
        letters += len(words[after - 1].text)
        if letters > _MAX_LETTERS:
            break
        if letters > 2 and words[after - 1].text not in _LINKS and _can_end(words, after):
            ends.append(after)
    return ends


def closes_name(words: Words, index: int) -> bool:
    """Whether this word belongs to the boilerplate, a date or the university rather than to a unit's name."""
    word = words[index].text
    if word not in _LINKS:
        return is_stop_word(word) or names_university(words, index)
    if index + 1 == len(words) or is_stop_word(words[index + 1].text):
        return True
    if word == "and":
        return False
    return not INSTITUTIONS.isdisjoint(map(_stop_word, words.texts(index + 1, index + 5)))


def names_university(words: Words, index: int) -> bool:
    """True for "Yale" in "Yale University", but not for "Arts" in "Arts University of Leeds"."""
    following = words.texts(index + 1, words.line_of(index).stop)
    if not following or "," in words[index + 1].gap:
        return False
    if following[0] == "state":
        following = following[1:]
    return bool(following) and _stop_word(following[0]) in INSTITUTIONS and following[1:2] != ("of",)


def is_stop_word(word: str) -> bool:
    return _stop_word(word) is not None


@lru_cache(maxsize=50_000)
def _stop_word(word: str) -> str | None:
    if word in _STOPS or sum(map(str.isdigit, word)) * 2 > len(word):
        return word
    near = process.extractOne(word, _LONG_STOPS, scorer=Levenshtein.distance, score_cutoff=1)
    return near[0] if near else None


def _can_end(words: Words, after: int) -> bool:
    if after == len(words) or closes_name(words, after):
        return True
    last, following = words[after - 1], words[after]
    rest = words.texts(after, words.line_of(after).stop)
    if following.text == "and":
        return False
    if following.line > last.line:
        return not _wraps(rest)
    if "," in following.gap:
        return not _goes_on(words, after)
    if re.search(r"[();]", following.gap) or ("." in following.gap and not _goes_on(words, after)):
        return True
    # Specks at the edge of a scan are read as a letter or two.
    return len(last.text) > 2 and all(len(word) <= 2 for word in rest)


def _wraps(line: tuple[str, ...]) -> bool:
    """Whether this line reads as the rest of a name."""
    if not UNITS.isdisjoint(line[1:3]):
        return False
    return line[0] == "of" or any(_FIELD.fullmatch(word) for word in line[: 2 if len(line) == 2 else 1])


def _goes_on(words: Words, after: int) -> bool:
    """Whether a comma is inside the name, as in "Ecology, Ethology, and Evolution"."""
    for index in range(after, min(after + 5, words.line_of(after).stop)):
        if closes_name(words, index):
            return False
        if words[index].text == "and" or _FIELD.fullmatch(words[index].text):
            return True
    return False
