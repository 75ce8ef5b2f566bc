"""Marks the words that were searched for, in text that stays text."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from markupsafe import Markup

from harvester.archive.search.query import parse_query

_BREAK = r"(?:[-\u00ad\u2010][ \t]*\n[ \t]*)?"
_MOST_LETTERS = 400
_MOST_MARKS = 2000
# From here on come the scripts that have no spaces between words.
_UNSPACED = "\u3040"


def marked(text: str, spans: Iterable[tuple[int, int]]) -> Markup:
    parts, done = [], 0
    for start, end in spans:
        parts += [text[done:start], Markup("<mark>{}</mark>").format(text[start:end])]
        done = end
    return Markup().join([*parts, text[done:]])


def pattern_for(typed: str, forms: Iterable[str] = ()) -> re.Pattern[str] | None:
    """`forms` are further words that the index took for matches, such as `immune` for `immunity`."""
    phrases = parse_query(typed[:_MOST_LETTERS]) + [
        words for form in forms for words in parse_query(f'"{form}"')
    ]
    choices = sorted({_phrase(words) for words in phrases}, key=len, reverse=True)
    return re.compile("|".join(choices), re.IGNORECASE) if choices else None


def matches(pattern: re.Pattern[str] | None, text: str) -> list[tuple[int, int]]:
    found = pattern.finditer(text) if pattern else ()
    return [match.span() for match, _ in zip(found, range(_MOST_MARKS), strict=False)]


def _phrase(words: list[str]) -> str:
    body = r"[\W_]*".join(_BREAK.join(map(_letter, word)) for word in words)
    if max("".join(words)) >= _UNSPACED:
        return body
    return rf"(?<!\w){body}(?:e?s|e?d|ing)?(?!\w)"


def _letter(letter: str) -> str:
    """The index does not tell letters apart by their accents."""
    return f"[{re.escape(letter + _accented().get(_bare(letter), ''))}]"


@cache
def _accented() -> dict[str, str]:
    kin: dict[str, str] = {}
    for letter in map(chr, [*range(0x61, 0x7B), *range(0xE0, 0x250), *range(0x1E00, 0x1F00)]):
        kin[_bare(letter)] = kin.get(_bare(letter), "") + letter
    return kin


def _bare(letter: str) -> str:
    return unicodedata.normalize("NFD", letter)[0].lower()
