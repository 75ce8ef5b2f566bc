"""People's names as transcripts print them."""

import re
import unicodedata
from difflib import SequenceMatcher

_SHORT_TITLES = "Mr|Mrs|Ms|Mx|Dr|Prof|Rev|Fr|Gen|Adm|Col|Capt|Lt|Maj|Sgt|Gov|Sen|Rep|Amb|Msgr"
_LONG_TITLES = (
    "Miss|Madame?|Senator|Representative|Congress(?:wo)?man|Delegate|Speaker|Leader|Ranking Member"
    "|(?:Co-?)?[Cc]hair(?:man|woman|person)?|Vice|Acting|Assistant|Deputy|Under|Secretary|Attorney|Inspector"
    "|Ambassador|Administrator|Commissioner|Director|Governor|Mayor|President|Judge|Justice|Sheriff|Chief"
    "|General|Admiral|Colonel|Major|Captain|Commander|Commandant|Lieutenant|Sergeant|Corporal|Brigadier|Rear"
    "|Master|Petty|Officer|Specialist|Detective|Agent|Professor|Doctor|Reverend|Father|Sister|Rabbi|Pastor"
    "|Bishop|Archbishop|Cardinal|Imam|Council(?:wo)?man|Assembly(?:wo)?man|Supervisor|Sir|Lord"
)
_RANKS = r"(?:lt|maj|b|brig)\.?gen\.?|[lmb]t?g|[rv]adm|rdml|ltcol|ltc|cdr"
TITLE = rf"(?:(?:{_SHORT_TITLES}|{_SHORT_TITLES.upper()})\.?|{_LONG_TITLES}|{_LONG_TITLES.upper()})"

_OF_PANEL = r"(?:full |sub)?committee(?= (?:chair|ranking|vice))"
_BEFORE = re.compile(
    rf"(?i:(?:the|and|accompanied by|hon\.?|honorable|u\.s\.|state|{_OF_PANEL}|{_RANKS}|{TITLE}) +)+"
)
_BODY = re.compile(
    rf"(?i)^(?:the (?!hon|{TITLE} )|(?:american|national|international|united) )|^[^,]*, (?:Inc|LLC|Ltd)\b"
    r"|^[^,]*\b(?:Alliance|Association|Board|Center|Coalition|Commission|Committee|Company|Corporation|Council"
    r"|Federation|Foundation|Friends|Group|Institute|League|Network|Society|Tribes?|Union|University)"
    r"(?:,|$| (?:of|for|on) )"
)
_AFTER = re.compile(
    r"(?i:,? (?:Jr|Sr|II|III|IV|M\.D|Ph\.D|Esq)\b.*| (?:U\.S\.|of|from|on behalf|before|to|for) .*)"
)
_NICKNAME = re.compile(r" ?(?:\([^)]*\)|\[[^\]]*\]|``[^']*''|[“\"‘][^”\"]*[”\"’]|\\\d+\\|\*)")
_NAME = re.compile(r"(?:(?:[A-ZÀ-Þ][\w.'’\ufffd-]*|de|del|la|van|von|der) ){1,4}[^\W\d][\w'’\ufffd-]+")
_LEAST_LIKENESS = 0.85


def fold(text: str) -> str:
    """Its words, without case, accents or punctuation."""
    bare = unicodedata.normalize("NFKD", text.replace("’", "").replace("'", "").replace("-", " "))
    return " ".join(re.sub(r"[^a-z ]", "", bare.lower()).split())


def name_in(phrase: str) -> str | None:
    """The full name that a phrase opens with: Jon Leibowitz in "THE HON. JON LEIBOWITZ, CHAIRMAN"."""
    name = " ".join(_NICKNAME.sub("", phrase).partition(",")[0].split())
    if titles := _BEFORE.match(name):
        name = name[titles.end() :]
    name = _AFTER.sub("", name).rstrip(".:")
    if not _NAME.fullmatch(name) or re.fullmatch(rf"(?i:{TITLE}|hon\.?|the)", name.split()[0]):
        return None
    return re.sub(r"[^\W\d_]+", _in_small_letters, name)


def names_a_body(phrase: str) -> bool:
    """The American Heart Association has the shape of a person's name."""
    return bool(_BODY.search(phrase))


def has_surname(name: str, surname: str, *, loosely: bool = False) -> bool:
    """`loosely` forgives a slip in the spelling, and half of a double surname."""
    words, wanted = fold(name).split(), fold(surname).split()
    if not wanted or not words:
        return False
    if any("".join(words[start:]) == "".join(wanted) for start in range(len(words))):
        return True
    if len(wanted) > 1 and wanted[-1] == words[-1] and wanted[0] == words[0]:
        return True
    return loosely and (
        wanted[-1] in words[1:] or SequenceMatcher(None, words[-1], wanted[-1]).ratio() >= _LEAST_LIKENESS
    )


def may_be_same(one: str, other: str) -> bool:
    """Jan Schakowsky may be Janice D. Schakowsky."""
    (*given, surname), (*other_given, other_surname) = fold(one).split() or [""], fold(other).split() or [""]
    return surname == other_surname and any(a[:2] == b[:2] for a in given[:2] for b in other_given[:1])


def _in_small_letters(word: re.Match[str]) -> str:
    """RUSH, DeLAURO and MCCRERY become Rush, DeLauro and McCrery."""
    text = re.sub(r"^MC(?=..)", "Mc", word[0])
    return re.sub(r"[A-ZÀ-Þ]{2,}", lambda capitals: capitals[0].capitalize(), text)
