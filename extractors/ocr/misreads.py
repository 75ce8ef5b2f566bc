"""How likely it is that one token, a run of characters between spaces, was misread."""

import re
from functools import cache

from extractors.ocr.wordlists import word_list

# A token counts as its length plus this, since one wrong letter spoils a short word as it does a long one.
_BASE_WEIGHT = 6
# By length, the Zipf frequency from which a word is trusted. Short noise often spells some rare word.
_TRUSTED_FROM = (0, 6.8, 5.8, 4.4, 3.6, 3.2, 2.8, 2.2)
_DOUBT_FADES_OVER = 1.5
# The doubt that is left when an unknown word may be a name, or is made from known words.
_NAME, _DERIVED = 0.55, 0.25
_STRAY_STOP = 0.6
_MOST_REMEMBERED = 100_000

_OPENERS = "\"'([“‘„‚«»‹¿¡$£€¥§¶©#*†‡•—–"
_CLOSERS = ".,;:!?\"')]”’“»«›%°®™*†‡—–…"
_NUMBER = re.compile(r"[-−+]?[\d¼½¾²³¹]+(?:[-–.,:/'’]\d+)*(?:st|nd|rd|th|er|re|me|[a-zºª])?(?:\(\w{1,4}\)?)*")
_ADDRESS = re.compile(r"<?(?:https?://|www\.|[\w.+-]{1,64}@[\w-]+\.)")
_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]")
_JOINT = re.compile(r"([.,;:!?)”]*(?:[—–]|--|\.{3,})+[(“]?|[-‐/&_]|'|[.,](?=\D))")
_SIGN = re.compile(r"[-_=.*·]{3,}|[-‐&/+=×±|·▪●○■□\u2190-\u22ff]|--")
_SURNAME = re.compile(r"(?:Ma?c|De|Di|Du|La|Le|Van)[A-Z][a-z]+")
# Letters that no list covers, which is all but the Latin, Greek and Cyrillic ones.
# Written as its complement, which compiles four times as fast.
OTHER_SCRIPT = re.compile(
    "[^\0-\u052f\u1d00-\u2e7f\ud800-\uf8ff\ufb00-\ufb1c\ufe00-\ufe6f\ufefd-\uffff\U00040000-\U0010ffff]"
)


class TokenVerdicts(dict[str, complex]):
    """Remembers the verdict on each token, so that a page is judged by one `sum` over its tokens.

    A verdict is a pair that adds up as a complex number: (doubtful weight, whole weight).
    """

    def __init__(self, language: str) -> None:
        self._frequency = word_list(language).frequency
        self._lacks_inflections = word_list(language).is_short

    def __missing__(self, token: str) -> complex:
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        core = core_of(token)
        if core.isalpha() and len(core) > 1:
            verdict = self[core] if core != token else self._judge_word(core)
        else:
            verdict = self._judge_other(token, core)
        if len(token) < 100:
            self[token] = verdict
        return verdict

    def _judge_word(self, word: str) -> complex:
        if not word.isascii() and OTHER_SCRIPT.search(word):
            return 0j
        folded = word.replace("İ", "i").casefold()
        frequency = self._frequency(folded)
        if not is_well_cased(word):
            return _verdict(word, 0 if frequency > 3.5 and len(word) > 5 else 1)
        doubt = (_TRUSTED_FROM[min(len(word), 7)] - frequency) / _DOUBT_FADES_OVER
        if doubt <= 0:
            return _verdict(word, 0)
        doubt = min(doubt, 1) * (_NAME if word[0].isupper() else 1)
        return _verdict(word, doubt * (_DERIVED if self._is_derived(folded) else 1))

    def _judge_other(self, token: str, core: str) -> complex:
        if not core:
            return _verdict(token, _STRAY_STOP) if token in (".", ",", "'", '"') else 0j
        if is_neutral(token, core):
            return _verdict(core[:8], 0)
        if len(core) == 1 and core.isalpha():
            return self._judge_word(core)
        core = core.replace("’", "'")
        if "'" in core and self._frequency(core.casefold()) > 3:
            return _verdict(core, 0)
        if len(parts := _JOINT.split(core)) == 1:
            return 0j if OTHER_SCRIPT.search(core) else _verdict(core, 1)
        words, joints = parts[::2], parts[1::2]
        # A letter beside a joint is in order, as in l'eau, Smith's and X-ray.
        verdict = sum((self[word] for word in words if len(word) > 1 or not word.isalpha()), 0j)
        return verdict + sum(_verdict("", _STRAY_STOP) for joint in joints if joint in ".,")

    def _is_derived(self, word: str) -> bool:
        """Two known words joined or, where the list is short, a known word with another ending."""
        stems = (word[:cut] for cut in range(max(len(word) - 5, 4), len(word)))
        if self._lacks_inflections and any(map(self._frequency, stems)):
            return True
        return len(word) < 40 and any(
            self._frequency(word[cut:]) > 2.5 and self._frequency(word[:cut].removesuffix("s")) > 2.5
            for cut in range(4, len(word) - 3)
        )


@cache
def token_verdicts(language: str) -> TokenVerdicts:
    return TokenVerdicts(language)


def core_of(token: str) -> str:
    return token.lstrip(_OPENERS).rstrip(_CLOSERS)


def is_well_cased(word: str) -> bool:
    return word.islower() or word.istitle() or word.isupper() or bool(_SURNAME.fullmatch(word))


def is_neutral(token: str, core: str) -> bool:
    """Right in any language: a number, a sign, an address, initials or a list's (a)."""
    if _NUMBER.fullmatch(core) or _SIGN.fullmatch(core) or _ADDRESS.match(token):
        return True
    if len(core) == 1:
        return core.isalpha() and ("." in token or ")" in token)
    return bool(_INITIALS.fullmatch(core))


def _verdict(text: str, doubt: float) -> complex:
    weight = min(len(text), 30) + _BASE_WEIGHT
    return complex(doubt * weight, weight)
