"""Brings what people type and what pages say into one form, so that they meet in the index."""

import re
import unicodedata
from typing import TypeAlias

# Phrases, each of one or more words. A page must hold them all.
Query: TypeAlias = list[list[str]]

_MOST_WORDS = 200
_UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
_UNSPACED_CHARACTER = re.compile(f"[{_UNSPACED}]")
_ADDED_SPACE = re.compile(f" ?([\ufdd0]?[{_UNSPACED}][\ufdd1]?) ?")
_LINE_BREAK = re.compile(r"[-\u00ad\u2010][ \t]*\n[ \t]*(?=[^\W\d_])")
_LAST_WORD = re.compile(r"[^\W\d_]+\Z")
_FIRST_WORD = re.compile(r"[^\W\d_]+")
_TERM = re.compile(r'"([^"]*)"|(\d{1,3} +[Uu]\. ?[Ss]\.? +\d{1,4}\b|[^\s"]+)')
_QUOTES = str.maketrans("“”„«»", '"""""')


def parse_query(typed: str) -> Query:
    """Quoted words are a phrase, and so are `well-known` and `502 U.S. 9`. Nothing is an error."""
    terms = _TERM.findall(_normalise(typed.translate(_QUOTES), spacing="\0"))
    phrases = [words for quoted, bare in terms if (words := _words(quoted or bare)[:_MOST_WORDS])]
    return phrases[:_MOST_WORDS]


def searchable_form(text: str) -> tuple[str, list[str]]:
    """The text with its broken words joined; and their halves, in case the hyphen was a real one."""
    first, *others = _LINE_BREAK.split(text)
    parts, halves = [first], []
    for part in others:
        before, after = _LAST_WORD.search(parts[-1][-60:]), _FIRST_WORD.match(part)
        if before and after:
            halves.append(f"{before[0]} {after[0]}")
        parts.append(part if before else f"-\n{part}")
    return _normalise("".join(parts), spacing=" "), halves


def readable_snippet(snippet: str) -> str:
    return " ".join(_ADDED_SPACE.sub(r"\1", snippet).split())


def _normalise(text: str, spacing: str) -> str:
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKC", text).replace("\u00ad", "")
    # Chinese and Japanese have no spaces, so each character is a word, and a word is found as a phrase.
    return _UNSPACED_CHARACTER.sub(lambda match: f"{spacing}{match[0]}{spacing}", text)


def _words(term: str) -> list[str]:
    return "".join(letter if unicodedata.category(letter)[0] in "LNM" else " " for letter in term).split()
