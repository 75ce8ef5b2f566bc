"""The name by which the Reporter cites a case. It stands in the running head, but in capitals."""

import re
from collections import Counter
from collections.abc import Sequence

from extractors.usreports.names import readable
from extractors.usreports.pages.heads import Head

_WORD = re.compile(r"[^\W\d_]+(?:[’'][^\W\d_]+)?")
_HYPHENATED = re.compile(r"([A-Z]+)-([A-Z]+)")
_PARTICLES = frozenset(["a", "an", "at", "by", "from", "with"])


def running_title(heads: Sequence[Head]) -> str:
    titles = Counter(
        head.title for head in heads if head.title and "Cite as" not in head.title and not head.names_term
    )
    return titles.most_common(1)[0][0] if titles else ""


def official_name(title: str, caption: str, names: Sequence[str], text: str) -> str:
    """Its other `names`, and then its `text`, show which words are written like INS or DeShaney."""
    listed = {_key(word): word for name in names for word in _WORD.findall(name) if not word.islower()}
    whole = f"{caption} {' '.join(names)}".upper()
    # A head of two lines may break a word.
    title = _HYPHENATED.sub(lambda each: each[1] + each[2] if each[1] + each[2] in whole else each[0], title)

    def spelt(word: re.Match[str]) -> str:
        if len(word[0]) == 1:
            return word[0].upper()
        if word[0].islower():
            return word[0]
        if word.string.endswith(".", 0, word.start()) and f".{word[0].lower()}" in text:
            return word[0].lower()
        if word[0].lower() in _PARTICLES and word.start():
            return word[0].lower()
        return listed.get(_key(word[0])) or _as_in(text, word[0], caption)

    # A party's name may start with one of the small words.
    return " v. ".join(_WORD.sub(spelt, readable(party)) for party in title.split(" v. "))


def _key(word: str) -> str:
    return word.lower().replace("'", "’")


def _as_in(text: str, word: str, caption: str) -> str:
    """Captions are in capitals, so only a spelling that follows a word in lower case is a witness."""
    if re.search(rf"{word}\b(?!\.)", text):
        return word
    found = Counter(re.findall(rf"[a-z]{{2}},?\s\(?((?i:{word}))\b(?!,? [A-Z]{{2}}|, (?:C\. )?J)", text))
    for spelling, _ in found.most_common(1):
        return word if spelling.islower() else spelling
    # The head may give the initials of a name that the caption spells out.
    initials = "".join(each[0] for each in _WORD.findall(caption) if each not in ("OF", "AND", "THE", "FOR"))
    return word.upper() if word.upper() in initials and word.upper() not in caption else word
