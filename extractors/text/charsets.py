"""Bytes to text, by chardet."""

import re

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-32")
_USUAL_LATIN = ("Windows-1250", "Windows-1252", "Windows-1254", "Windows-1257")
_SURE = 0.2
# Greek, Cyrillic, Hebrew, Arabic or Thai, and the Latin letters that touch it.
_OTHER_ALPHABET = r"([A-Za-z]?)[\u0370-\u06ff\u0e00-\u0e7f\ufb50-\ufefc]+([A-Za-z]?)"
# What Windows-1252 makes of other encodings: rare characters, long runs of accents, and signs inside words.
_NOT_WESTERN = r"[^\0-\x7f\xa0À-ÏÑ-ÖÙ-Üß-ïñ-öù-üœ‘’“”–—…•€£§©®°±µ«»¿¡½]|[À-ü]{3}|\w[‘“”•€£§©®°±«»¿¡]\w"


def encoding_of(data: bytes, charset: str | None = None) -> str:
    """A declared `charset` leaves chardet only the choice between it and Unicode."""
    import chardet
    from chardet.registry import lookup_encoding
    from w3lib.encoding import resolve_encoding

    declared = lookup_encoding(resolve_encoding(charset) or charset) if charset else None
    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        prefer_superset=True,
        include_encodings=[declared, *_UNICODE] if declared else None,
        no_match_encoding=declared or "cp1252",
    )
    # It names no encoding for what looks binary.
    best = found["encoding"] or "utf-8"
    is_sure = declared or data.isascii() or found["confidence"] >= _SURE or best in _USUAL_LATIN
    return best if is_sure or not found["encoding"] else _most_plausible(data, best)


def decode(data: bytes, charset: str | None = None) -> str:
    return data.decode(encoding_of(data, charset), "replace")


def _most_plausible(data: bytes, best: str) -> str:
    """A few accents are too little for chardet's statistics, which then make Cyrillic of French."""
    import chardet

    if not re.search(_NOT_WESTERN, data.decode("cp1252", "replace")):
        return "cp1252"
    others = chardet.detect_all(data, ignore_threshold=True, prefer_superset=True)
    names = filter(None, (best, *(other["encoding"] for other in others)))
    return next((name for name in names if not _mixes_alphabets(data.decode(name, "replace"))), best)


def _mixes_alphabets(text: str) -> bool:
    runs = re.findall(_OTHER_ALPHABET, text)
    return sum(map(any, runs)) > len(runs) / 2
