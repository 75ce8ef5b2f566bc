"""What a word is. Pages, queries and marks all go by this, so that they cannot disagree."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

LONGEST = 100

# Chinese and Japanese have no spaces, so each character is a word, and a word is found as a phrase.
_UNSPACED = "\u3041-\u3096\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
_LETTER = rf"[^\W_{_UNSPACED}]"
_BREAK = r"[-\u00ad\u2010][ \t]*\n[ \t]*"
# A word goes on past an accent, a soft hyphen, and a hyphen that ends a line between two letters.
_WRITTEN = re.compile(
    rf"{_LETTER}+(?:(?:(?<=[^\W\d_]){_BREAK}(?=[^\W\d_{_UNSPACED}])|[\u0300-\u036f\u00ad]){_LETTER}*)*+"
    rf"|[{_UNSPACED}][\u3099\u309a]?"
)
_LINE_BREAK = re.compile(_BREAK)
_BROKEN_OFF = re.compile(rf"{_BREAK}|\u00ad")
# The breve of й makes another letter.
_ACCENT = re.compile("(?<!и)\u0306|[\u0300-\u0305\u0307-\u036f]")
_FOLDED = re.compile(rf"{_LETTER}+|[{_UNSPACED}]")
# Most pages have no letter beyond ASCII, and are cut into words several times as fast.
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f](?<=[\w\u0300-\u036f\u00ad])")
_ASCII_BREAK = re.compile(r"[-\u2010](?<=[A-Za-z].)[ \t]*\n[ \t]*(?=[A-Za-z])")
_ASCII_WRITTEN = re.compile(rf"[A-Za-z0-9]+(?:{_ASCII_BREAK.pattern}[A-Za-z0-9]+)*")
_ASCII_FOLDING = bytes(each if bytes([each]).isalnum() else ord(" ") for each in bytes(range(256)).lower())
# A place that is not inside a word.
EDGE = re.compile(
    rf"(?<=\w)[ \t\n]|[^\w\s\-\u00ad\u2010\u0300-\u036f\u3099\u309a]|[_{_UNSPACED}]|(?<=\d)-",
)


def words_of(text: str) -> list[str]:
    """In order, without case or accents."""
    if not _BEYOND_ASCII.search(text):
        joined = _ASCII_BREAK.sub("", text).encode("ascii", "replace")
        words = joined.translate(_ASCII_FOLDING).decode().split()
        if max(map(len, words), default=0) <= LONGEST:
            return words
    return " ".join(map(_fold, _WRITTEN.findall(text))).split()


def spans_of(text: str) -> list[tuple[int, int]]:
    """Where each of them starts and ends."""
    if _BEYOND_ASCII.search(text):
        return [(start, stop) for _, start, stop in placed_words(text)]
    return list(map(re.Match.span, _ASCII_WRITTEN.finditer(text)))


def placed_words(text: str, start: int = 0) -> Iterator[tuple[str, int, int]]:
    """Both, one at a time."""
    for written in _WRITTEN.finditer(text, start):
        for word in _fold(written[0]).split():
            yield word, *written.span()


def broken_words(text: str) -> Iterator[list[tuple[str, int, int]]]:
    """The pieces of each word that is broken across lines, in case its hyphen is a real one."""
    for written in _broken(text):
        start, apart = written.start(), _LINE_BREAK.sub(lambda each: " " * len(each[0]), written[0])
        yield [(word, start + first, start + last) for word, first, last in placed_words(apart)]


def pieces_of(text: str) -> list[list[str]]:
    """The same, without their places."""
    return [words_of(_LINE_BREAK.sub(" ", written[0])) for written in _broken(text)]


def unbroken(text: str) -> str:
    """On one line, with its broken words joined."""
    if _BROKEN_OFF.search(text):
        text = _WRITTEN.sub(lambda written: _BROKEN_OFF.sub("", written[0]), text)
    return re.sub(r"\s+", " ", text)


def _broken(text: str) -> Iterator[re.Match[str]]:
    done = 0
    for line_break in _LINE_BREAK.finditer(text):
        if line_break.start() < done:
            continue
        start = line_break.start()
        while start > done and text[start - 1].isalnum():
            start -= 1
        written = _WRITTEN.match(text, start)
        if written and written.end() > line_break.end():
            done = written.end()
            yield written


@lru_cache(maxsize=2**16)
def _fold(written: str) -> str:
    """A sign such as ½ gives several words, parted by spaces."""
    if written.isascii() and written.isalnum():
        return written[:LONGEST].lower()
    bare = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", written).casefold())
    folded = unicodedata.normalize("NFC", _ACCENT.sub("", _BROKEN_OFF.sub("", bare)))
    return " ".join(word[:LONGEST] for word in _FOLDED.findall(folded))
