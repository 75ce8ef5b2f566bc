"""A text's language, and how good the text is, judged by the words of that language."""

import re
import struct
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

from extractors.ocr.misreads import OTHER_SCRIPT, core_of, is_neutral, is_well_cased, token_verdicts
from extractors.ocr.wordlists import LANGUAGES, common_words, word_list

_FEWEST_WORDS = 10
# Of a longer text, evenly spread samples are judged.
_LONGEST_TEXT = 20_000
_SAMPLE_WORDS = 200
# A text that scores this well is in the language; one that does not gets a closer look.
_SURE = 0.8
# About ten common words. With fewer, as in a list of names, the vote is only a hint.
_CLEAR_VOTE = 180
# English prose has "the" about twice this often, and a text with more is spared the vote.
_THE_IN_ENGLISH = 0.035

_TALLY = struct.Struct(f"<{len(LANGUAGES)}H")
_LEADER = re.compile(r"\. \.(?: \.)*")
_JOINT = re.compile(r"[-‐–—/'’_.,]+")
_UNSPEAKABLE = re.compile(r"[bcdfghjklmnpqstvwxz]{5}|^[bcdfghjkmnpqstvwxz]{3,}$|([a-z])\1\1")


def score_text(text: str) -> float | None:
    """About the share of the text that is in rightly read words: 1 is clean, and garbage is below 0.4.

    None when there are too few words, or when the text looks sound but no word list fits it.
    """
    return _assess(_samples(text))[1]


def detect_language(text: str) -> str | None:
    """An ISO 639-1 code, or None when no word list fits."""
    return _assess(_samples(text))[0]


def has_english_names_and_words(text: str) -> bool:
    """As a roll call has, which tells no language. Another script, read as English, gives next to none."""
    long = set(re.findall(r"[a-z]{6,}", text.casefold()))
    known = sum(word_list("en").frequency(word) > 0 for word in long)
    return known >= max(_FEWEST_WORDS, len(long) / 2)


# A short document is asked for its score, and then for its language. The cache must keep no long text.
@lru_cache(maxsize=1)
def _assess(text: str) -> tuple[str | None, float | None]:
    tokens = _tokens(text)
    if len(tokens) < _FEWEST_WORDS or _is_in_another_script(text):
        return None, None
    sample = tokens[:: len(tokens) // _SAMPLE_WORDS + 1]
    likely = {"en"} if sample.count("the") > _THE_IN_ENGLISH * len(sample) else _likely_languages(sample)
    score, language = max((_score(tokens, each), each) for each in likely)
    if score >= _SURE and sum(map(str.isalpha, sample)) >= max(_FEWEST_WORDS, len(sample) / 6):
        return language, score
    return _look_closer(tokens[:: len(tokens) // (2 * _SAMPLE_WORDS) + 1], language, score)


def _samples(text: str) -> str:
    if len(text) <= _LONGEST_TEXT:
        return text
    starts = range(0, len(text), len(text) // 10)
    return "\n".join(text[start : start + _LONGEST_TEXT // 10] for start in starts)


def _tokens(text: str) -> list[str]:
    for hyphen in "-¬\xad‐⸗":
        if hyphen in text:
            text = text.replace(f"{hyphen}\n", "")
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.replace("\xad", ""))
    return (_LEADER.sub(" ", text) if ". ." in text else text).split()


def _is_in_another_script(text: str) -> bool:
    sample = text[:: len(text) // 100 + 1]
    return not sample.isascii() and len(OTHER_SCRIPT.findall(sample)) > len(sample) / 4


def _likely_languages(sample: list[str]) -> set[str]:
    # Each word votes once, or the "de" of a list of names would outvote the list's own language.
    packed = sum(filter(None, map(common_words().get, set(" ".join(sample).casefold().split()))))
    tally = _TALLY.unpack(packed.to_bytes(_TALLY.size, "little"))
    winner = LANGUAGES[tally.index(max(tally))]
    return {winner} if max(tally) >= _CLEAR_VOTE else {winner, "en"}


def _score(tokens: list[str], language: str) -> float:
    verdict = sum(map(token_verdicts(language).__getitem__, tokens), 0j)
    return round(1 - verdict.real / verdict.imag, 3) if verdict.imag else 0.0


class _Counts(NamedTuple):
    words: int = 0
    # Very common words, those of one letter, and those that no language would spell so.
    common: int = 0
    lone: int = 0
    malformed: int = 0
    letters: int = 0
    # The letters of known words, the Latin letters, and the vowels among these.
    known: int = 0
    latin: int = 0
    vowels: int = 0


def _look_closer(tokens: list[str], language: str, score: float) -> tuple[str | None, float | None]:
    """Tells a poor page, a table of figures, garbage and an unknown language apart."""
    count = _add_up(map(_count_token, tokens, repeat(language)))
    if count.words < _FEWEST_WORDS:
        return None, None
    known, common = count.known / count.letters, count.common / count.words
    # Half of all words having one letter is no language's habit either.
    malformed = max(count.malformed / count.words, count.lone / count.words - 0.25)
    # Misreading spares the short, common words and leaves malformed ones. Another language does neither.
    if known >= 0.65 or (known >= 0.3 and common + 3 * malformed >= 0.3 and common >= 0.07):
        return language, score
    # A wrong font map or encoding gives Latin letters without vowels, and no language does.
    lacks_vowels = count.latin > count.letters / 2 and count.vowels < 0.22 * count.latin
    # Even a language with no list shares some names and loans with one that has. Garbage shares none.
    if malformed >= 0.15 + min(known, 0.1) or lacks_vowels:
        return None, min(score, round(known, 3))
    return None, None


def _add_up(counts: Iterable[_Counts]) -> _Counts:
    return _Counts(*map(sum, zip(*counts, strict=True)))


@lru_cache(maxsize=20_000)
def _count_token(token: str, language: str) -> _Counts:
    core = core_of(token)
    parts = _JOINT.split(core) if core and not is_neutral(token, core) else []
    words = (part for part in parts if part and not part.isdigit() and not OTHER_SCRIPT.search(part))
    return _add_up(_count_word(word, language) for word in words)


def _count_word(word: str, language: str) -> _Counts:
    length, frequency = len(word), word_list(language).frequency(word.casefold())
    latin = [letter for letter in word.lower() if letter < "\u0250"]
    return _Counts(
        words=1,
        common=length > 1 and frequency >= (6.5 if length == 2 else 5.5),
        lone=length == 1,
        malformed=not word.isalpha() or not is_well_cased(word) or bool(_UNSPEAKABLE.search(word.lower())),
        letters=length,
        # Any list holds nearly all short strings, so those count only when they are frequent.
        known=length if length > 1 and frequency >= max(7 - length, 1) else 0,
        latin=len(latin),
        vowels=sum(letter in "aeiouyäöı" for letter in latin),
    )
