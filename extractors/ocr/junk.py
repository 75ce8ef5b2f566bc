"""Recognises what comes out of a font that has no map to Unicode."""

import re

from extractors.ocr.quality import score_text

_FILLER = re.compile(r"[ \n\r\t\xa0.·…_–—•*=|-]+")
_NO_CHARACTER = re.compile("[\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_SIGN = re.compile(r"""[!"#&'+;<>?@\[\\\]^`{}~%]""")
_LATIN = re.compile("[A-Za-z]")
_VOWEL = re.compile("[AEIOUYaeiouy]")
_LONG_WORD = re.compile("[A-Za-z]{4}")
_GARBAGE = 0.25


def is_junk(text: str) -> bool:
    if _has_usual_vowels(text):
        return False
    marks = _FILLER.sub("", text)
    if len(marks) < 4:
        return False
    if len(_NO_CHARACTER.findall(marks)) > 0.12 * len(marks) or len(_SIGN.findall(marks)) > 0.3 * len(marks):
        return True
    # Formulas score as low as junk does, but are made of single letters.
    words = " ".join(filter(_LONG_WORD.search, text.split()))
    letters = len(_LATIN.findall(words))
    if letters < max(60, len(marks) / 2):
        return False
    score = score_text(words)
    return len(_VOWEL.findall(words)) < 0.2 * letters if score is None else score < _GARBAGE


def _has_usual_vowels(text: str) -> bool:
    """A glance that clears most pages. Such a font shifts or shuffles the alphabet, and its space with it."""
    marks = text.encode("ascii", "replace").translate(None, b" \n.,0123456789")
    return " " in text and len(marks.translate(None, b"aeiAEI")) < 0.81 * len(marks)
