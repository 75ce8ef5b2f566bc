"""Case names: joining their lines, and telling whether an abbreviated name fits a caption."""

import re
import unicodedata
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

_LETTERS = re.compile(r"[^\W\d_]*")
_WORD = re.compile(r"[a-z0-9]+")
_VERSUS = re.compile(r" v\.(?: |$)")
_ONE_PARTY = re.compile(r"(.+), (In re|Ex parte)\.?")
_NOISE = frozenset(
    [
        "et",
        "al",
        "ux",
        "vir",
        "of",
        "the",
        "and",
        "for",
        "in",
        "re",
        "ex",
        "rel",
        "parte",
        "on",
        "s",
        "inc",
        "co",
        "corp",
        "ltd",
    ]
)
_SMALL = frozenset(
    ["v.", "et", "al.", "ux.", "vir", "ex", "rel.", "of", "the", "and", "for", "in", "on", "to", "re"]
)


def unwrap(text: str, context: str = "") -> str:
    """One line. A hyphen that ends a line stays if a name follows, or `context` (lower case) has it."""
    if "-\n" not in text:
        return " ".join(text.split())
    before, *others = text.split("-\n")
    parts: list[str] = []
    for after in map(str.lstrip, others):
        left, right = _leading_letters(before[::-1])[::-1], _leading_letters(after)
        is_compound = not left or not right or (right[0].isupper() and not left.isupper())
        parts += before, "-" if is_compound or f"{left}-{right}".lower() in context else "", right
        before = after[len(right) :]
    return " ".join("".join([*parts, before]).split())


def _leading_letters(text: str) -> str:
    match = _LETTERS.match(text)
    return match[0] if match else ""


def forward(name: str) -> str:
    """`Waco; Mireles v.` is `Mireles v. Waco`, and `Jones, In re` is `In re Jones`."""
    if ";" in name:
        respondent, petitioner = name.split(";", 1)
        return f"{petitioner.strip().removesuffix(' v.')} v. {respondent}"
    match = _ONE_PARTY.fullmatch(name) if ", " in name else None
    return f"{match[2]} {match[1]}" if match else name


def readable(capitals: str) -> str:
    words = capitals.replace(", et al.", "").replace(" et al.", "").split()
    return " ".join(
        word.lower() if place and word.lower() in _SMALL else re.sub(r"[^\W\d_]+", _capitalised, word)
        for place, word in enumerate(words)
    )


def short_form(caption: str) -> str:
    return readable(caption) if re.search(r"[A-Z]{4}.* v\. |^IN RE|^[^a-z]+$", caption) else caption


def _capitalised(word: re.Match[str]) -> str:
    if word[0].startswith("Mc"):
        return "Mc" + word[0][2:].capitalize()
    return "s" if word[0] == "S" and word.string[word.start() - 1] in "’'" else word[0].capitalize()


class Parties(NamedTuple):
    """The words that name each side. A case `In re` has one side."""

    petitioner: tuple[str, ...]
    respondent: tuple[str, ...]

    @classmethod
    @lru_cache(maxsize=1024)
    def of(cls, name: str) -> "Parties":
        petitioner, *respondent = _VERSUS.split(name, 1)
        return cls(name_words(petitioner), name_words(respondent[0]) if respondent else ())

    def fit(self, caption: "Parties") -> float:
        """From 0 to 1: how much of this short form the caption accounts for."""
        if not self.respondent or not caption.respondent:
            share = _share(self.petitioner + self.respondent, caption.petitioner + caption.respondent)
            return share if self.respondent == caption.respondent else 0.7 * share
        return (_share(self.petitioner, caption.petitioner) + _share(self.respondent, caption.respondent)) / 2

    def is_misspelling_of(self, caption: "Parties") -> bool:
        sides = ((self.petitioner, caption.petitioner), (self.respondent, caption.respondent))
        return all(
            any(get_close_matches(word, full, 1, 0.75) for word in words) or words == full
            for words, full in sides
        )


@lru_cache(maxsize=4096)
def name_words(name: str) -> tuple[str, ...]:
    if not name.isascii():
        name = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return tuple(word for word in _WORD.findall(name.lower().replace("'", "")) if word not in _NOISE)


def _share(words: tuple[str, ...], caption: tuple[str, ...]) -> float:
    if words == caption:
        return 1
    present = (word for word in words if word in caption or _abbreviates(word, caption))
    found = sum(0.98 if word in caption else 0.8 for word in present)
    return found / (len(words) or 1)


def _abbreviates(word: str, caption: tuple[str, ...]) -> bool:
    """`Dept.` for Department, `NLRB` for its four words."""
    initials = "".join([full[0] for full in caption])
    if word[0] not in initials:
        return False
    if len(word) > 1 and word in initials:
        return True
    for full in caption:
        letters = iter(full)
        if full[0] == word[0] and all(letter in letters for letter in word):
            return True
    return False
