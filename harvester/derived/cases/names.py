"""The words by which lawyers name a party: in full, abbreviated, or by its initials."""

import re
from functools import cache

from extractors.usreports.names import name_words

_DASH = re.compile("[‐‑‒–—−]")
_DOTTED = re.compile(r"(?<![\w'’])(?:[^\W\d_]\. ?){1,5}[^\W\d_](?:\.|(?![\w'’]))")
_SIDES = re.compile(r"\s(?:vs?\.?|versus)(?:\s|$)", re.I)
_CLAUSE = re.compile(r"[,;()]|\bet al\b|\bex rel\b", re.I)
_LINKS = re.compile(r"\b(?:of|for)\b", re.I)
# District No. 1 is also printed as District #1.
_NUMBER_SIGN = re.compile(r"\bNos?\.? *(?=\d)", re.I)
_VERSUS = frozenset(["v", "vs", "versus"])
# Words that say only what sort of body a party is. A citation may add, drop or abbreviate them.
_SORTS = frozenset(["incorporated", "company", "corporation", "limited"])


def party_words(name: str) -> list[str]:
    """`N. L. R. B.` is one word, and `Melendez–Diaz` two."""
    words = [word for side in _SIDES.split(name) for word in _words(side)]
    return [word for word in words if word not in _SORTS] or words


def name_terms(name: str) -> set[str]:
    """What a case of this name is filed under: its words, and the initials of the bodies that it names."""
    terms = {*party_words(name), *name_words(_DASH.sub("-", name))}
    for side in _SIDES.split(name):
        for clause in _CLAUSE.split(side):
            terms |= _initials(clause)
    return terms


def readings(word: str) -> list[tuple[str, ...]]:
    """The word itself, and what it may abbreviate or be abbreviated to. Each has one or more words."""
    found = set(_abbreviations().get(word, ()))
    if word.endswith("s"):
        # Servs. is Services, and Labs. is Laboratories.
        singulars = [each[0] for each in _abbreviations().get(word[:-1], ()) if len(each) == 1]
        found |= {(re.sub("(?<![aeiou])y$", "ie", each) + "s",) for each in singulars}
    return [(word,), *sorted(found - {(word,)})]


def _words(side: str) -> list[str]:
    side = _DOTTED.sub(lambda letters: re.sub(r"\W", "", letters[0]) + " ", _DASH.sub("-", side))
    return [word for word in name_words(_NUMBER_SIGN.sub("", side)) if word not in _VERSUS]


def _initials(clause: str) -> set[str]:
    """`NLRB`, `FDIC` with its Corporation, `DOJ` with its "of", and `EPA` after "United States"."""
    words = [word for word in re.findall(r"[a-z]+", re.sub("['’]", "", clause.lower())) if word != "the"]
    tails = [words, *(re.findall("[a-z]+", each) for each in _LINKS.split(" ".join(words)))]
    found = set()
    if words[:2] == ["united", "states"]:
        found.add("us")
        tails.append(words[2:])
    for tail in tails:
        for dropped in (("and",), ("and", "of", "for", "on"), ("and", "of", "for", "on", "inc", "co")):
            initials = "".join(word[0] for word in tail if word not in dropped)
            if 3 <= len(initials) <= 7:
                found.add(initials)
    return found


@cache
def _abbreviations() -> dict[str, set[tuple[str, ...]]]:
    from reporters_db import CASE_NAME_ABBREVIATIONS, STATE_ABBREVIATIONS

    meanings = {**CASE_NAME_ABBREVIATIONS, **{short: [full] for short, full in STATE_ABBREVIATIONS.items()}}
    known: dict[str, set[tuple[str, ...]]] = {"usa": {("united", "states")}}
    for short, fulls in meanings.items():
        for full in fulls:
            short_words, full_words = tuple(_words(short)), tuple(_words(full))
            if len(short_words) == 1 and full_words:
                known.setdefault(short_words[0], set()).add(full_words)
            if len(full_words) == 1 and short_words and len(short_words[0]) > 2:
                known.setdefault(full_words[0], set()).add(short_words)
    return known
