"""Bytes to text, in whatever encoding they came."""

import codecs
import re
from functools import lru_cache

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Text that bears one of these labels is, in practice, in the larger encoding that grew out of it.
_SUPERSETS = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "tis-620": "cp874",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}
_NOT_CHARSETS = {"idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined"}
_SAMPLE = 65_536
_HIGH_BYTE = re.compile(rb"[\x80-\xff]")
_WESTERN = frozenset("‘’“”–—…•€£§©®°«»¿¡½\xa0éÉàáâäçêëíîïñóôöúüßÄÖÜ")
# A run of high bytes, or what Windows-1252 would show as a symbol in the middle of a word.
_NOT_WESTERN = re.compile(rb"[\x80-\xff]{4}|[a-z][\x80-\x91\x93-\x95\x98-\x9f\xa1-\xbf][a-z]")
# Greek, Cyrillic, Hebrew and Arabic.
_OTHER_ALPHABET = re.compile("[\u0370-\u06ff]")
_JAPANESE_ESCAPE = re.compile(rb"\x1b\$[@B]")


def decode(data: bytes, charset: str | None = None) -> str:
    """Believe a byte order mark, then valid UTF-8, then the declared `charset`, and only then a guess."""
    declared = codec_for(charset)
    if marked := unicode_codec(data):
        return data.decode(marked, "replace")
    if data.isascii() and _JAPANESE_ESCAPE.search(data):
        return data.decode("iso2022_jp_ext", "replace")
    # Some encodings are valid UTF-8 by accident, as they use only seven bits or are full of NULs.
    if declared and (declared.startswith(("utf-7", "iso2022", "hz")) or _is_wide(declared, data)):
        return data.decode(declared, "replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        pass
    if _is_damaged_utf8(data):
        return data.decode("utf-8", "replace")
    if declared and not declared.startswith("utf"):
        text = data.decode(declared, "replace")
        if text.count("\ufffd") <= len(text) // 200:
            return text
    return data.decode(_guess(data), "replace")


@lru_cache(maxsize=64)
def codec_for(charset: str | None) -> str | None:
    """Python's name for a declared charset; None when the label means nothing."""
    label = (charset or "").strip(" \"'").lower().removeprefix("x-")
    label = re.sub(r"^(windows|win|cp)-?(?=\d)", "cp", label).removesuffix("-i")
    try:
        name = codecs.lookup(label).name
        b" ".decode(name, "replace")
    except (LookupError, ValueError):
        return None
    return None if name in _NOT_CHARSETS else _SUPERSETS.get(name, name)


def unicode_codec(data: bytes) -> str | None:
    """The encoding that a byte order mark names, or that UTF-16's pattern of NULs betrays."""
    for mark, codec in _MARKS:
        if data.startswith(mark):
            return codec
    head = data[:1024]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) >= max(2, len(head) // 4) and min(even, odd) * 20 <= max(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _is_wide(codec: str, data: bytes) -> bool:
    return codec.startswith(("utf-16", "utf-32")) and b"\0" in data


def _is_damaged_utf8(data: bytes) -> bool:
    """A stray byte or a cut-off end does not turn UTF-8 into something else."""
    text = data.decode("utf-8", "replace")
    bad = text.count("\ufffd")
    good = len(text) - len(text.encode("ascii", "ignore")) - bad
    return good >= 2 * bad


def _guess(data: bytes) -> str:
    import chardet

    # The evidence may lie far into a file that is mostly ASCII.
    first = _HIGH_BYTE.search(data)
    start = data.rfind(b"\n", 0, first.start()) + 1 if first else 0
    if first and first.start() - start > _SAMPLE // 2:
        start = first.start() - 256
    sample = data[start if start > _SAMPLE // 2 else 0 :][:_SAMPLE]
    if _is_western(sample):
        return "cp1252"
    guesses = (codec_for(guess["encoding"]) for guess in chardet.detect_all(sample, ignore_threshold=True))
    return next((codec for codec in guesses if codec and not _mixes_alphabets(sample, codec)), "cp1252")


def _mixes_alphabets(sample: bytes, codec: str) -> bool:
    """On little evidence, statistics can take the accents of Latin words for letters of another alphabet."""
    words = re.findall(r"\w+", sample.decode(codec, "replace"))
    foreign = [word for word in words if _OTHER_ALPHABET.search(word)]
    return 2 * sum(bool(re.search("[A-Za-z]", word)) for word in foreign) > len(foreign)


def _is_western(sample: bytes) -> bool:
    """Too few accents for statistics, and all at home in Windows-1252, by far the likeliest encoding."""
    high = _HIGH_BYTE.findall(sample)
    if len(high) * 4 > len(sample) or _NOT_WESTERN.search(sample):
        return False
    accents = set(b"".join(high).decode("cp1252", "replace"))
    return accents <= _WESTERN or (len(high) < 8 and accents <= set("éèàùòì’"))
