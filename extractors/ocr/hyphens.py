"""Puts together the words that a printer broke across lines."""

import re

from extractors.ocr.quality import detect_language
from extractors.ocr.wordlists import word_list

# Stands for a hyphen at the end of a line, and for the line break after it. PDFium uses this mark.
LINE_END_HYPHEN = "\ufffe"

_PRINTED = re.compile(r"(?<=\w)[-\xad‐] ?\n(?=\w)")
_LETTERS = re.compile(r"[^\W\d_]*")
_REST_OF_WORD = re.compile(r"(\S*)[ \n]*")
_LONGEST_WORD = 40
# These pass for words in a word list, but at a break they are nearly always syllables.
_PREFIX = re.compile(
    "be|com|con|de|dis|en|for|im|in|inter|mis|out|over|per|pre|pro|re|sub|trans|un|under|here|there|where"
)
_SUFFIX = re.compile("able|age|al|ant|ate|ed|en|er|es|est|ing|ion|ism|ist|less|ly|ment|ness|or|ship")
# The little words that hold a chain together, as in out-of-school.
_LINK = re.compile("and|by|of|the|to")
# Frequencies, on the Zipf scale.
_COMMON = 3.4
_ESTABLISHED = 2.9
_MISSPELLING = 2.45


def mark_breaks(text: str) -> str:
    return _PRINTED.sub(LINE_END_HYPHEN, text)


def join_broken_words(text: str) -> str:
    """Okla|homa loses its hyphen, and FAA|approved keeps it. The line then ends after the whole word."""
    first, *others = text.split(LINE_END_HYPHEN)
    parts = [first]
    for before, after in zip([first, *others], others, strict=False):
        rest = _REST_OF_WORD.match(after)
        assert rest
        hyphen = "-" if keeps_hyphen(before, rest[1], text) else ""
        following = after[rest.end() :]
        parts += hyphen, rest[1], "\n" if rest.end() > rest.end(1) else "", following
    return "".join(parts)


def keeps_hyphen(before: str, after: str, text: str) -> bool:
    """`before` and `after` lie on either side of a hyphen at a line's end, and `text` is their page."""
    before = before[-_LONGEST_WORD:]
    head, tail = _letters(before[::-1])[::-1], _letters(after)
    if not head or not tail or (head.isupper() != tail.isupper() and min(len(head), len(tail)) > 1):
        return True
    if tail[0].isupper() and not head.isupper():
        return head not in ("Mc", "Mac")
    whole = word_list("en").frequency((head + tail).casefold())
    # Failing the list, the page's own spelling is the best witness.
    if whole >= _ESTABLISHED or head + tail in text:
        return False
    if f"{head}-{tail}" in text:
        return True
    chained = before.endswith(f"-{head}") or after.startswith(f"{tail}-")
    head, tail = head.casefold(), tail.casefold()
    if chained and (_LINK.fullmatch(head) or _LINK.fullmatch(tail)):
        return True
    if not _is_compound(head, tail, "en"):
        return False
    return " the " in text or _is_compound(head, tail, detect_language(text) or "en")


def _is_compound(head: str, tail: str, language: str) -> bool:
    if _PREFIX.fullmatch(head) or _SUFFIX.fullmatch(tail):
        return False
    frequency = word_list(language).frequency
    rarer = min(frequency(head), frequency(tail))
    whole = frequency(head + tail)
    # Lists hold "longterm" too, but as something far rarer than its halves.
    return rarer >= _COMMON and (not whole or (whole < _ESTABLISHED and rarer - whole >= _MISSPELLING))


def _letters(text: str) -> str:
    match = _LETTERS.match(text)
    return match[0] if match else ""
