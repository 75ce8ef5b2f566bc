"""Word frequencies, compiled from the lists that wordfreq installs into files that load in no time.

The lists are by Robyn Speer and others, under CC BY-SA 4.0. They are compiled on the operator's machine,
once, into its cache folder; Harvester ships none of them.
"""

import marshal
import mmap
import os
import sys
from array import array
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from zlib import adler32, crc32

from extractors.files import replacing

# ISO 639-1 codes. English comes first, and so wins a tie.
LANGUAGES = (
    *("en", "fr", "de", "es", "it", "pt", "nl", "ca", "ro", "sv", "nb", "da", "is", "fi", "hu", "lt"),
    *("lv", "pl", "cs", "sk", "sl", "sh", "tr", "id", "tl", "vi", "el", "ru", "uk", "bg", "mk"),
)
_NAMES_IN_WORDFREQ = {"tl": "fil"}
# Frequencies are on the Zipf scale: 3 is once in a million words, and each step is a factor of ten.
_RAREST = 1.5
_COMMON = 5.2
_FORMAT = 1


class WordList:
    """A hash table on disk. Each slot holds 24 bits that tell words apart, and a frequency in the other 8."""

    def __init__(self, language: str) -> None:
        self._slots = memoryview(_cached(language, lambda: _compile_words(language))).cast("I")
        # Some lists stop at once in a million words, and so lack many sound forms.
        self.is_short = not _list_file("large", language).exists()

    def frequency(self, word: str) -> float:
        """Of a case-folded word; 0 when it is unknown."""
        return (self._slots[_find(self._slots, word.encode())[0]] & 0xFF) / 25


@cache
def word_list(language: str) -> WordList:
    return WordList(language)


@cache
def common_words() -> dict[str, int]:
    """The commonest words of all languages, each with its vote for every language.

    The votes are the 16-bit fields of one integer, in the order of LANGUAGES, so one `sum` tallies them all.
    """
    votes: dict[str, int] = marshal.loads(_cached("common", _compile_votes))
    return votes


def _find(slots: "memoryview | array[int]", word: bytes) -> tuple[int, int]:
    """The slot that holds the word, or else the free one that would; and the word's mark."""
    code = crc32(word)
    mark = (code >> 8 ^ adler32(word)) & 0xFFFFFF
    index = code % len(slots)
    while (slot := slots[index]) and slot >> 8 != mark:
        index -= 1
    return index, mark


def _compile_words(language: str) -> bytes:
    bands = list(_bands(language, _RAREST))
    slots = array("I", [0]) * (3 * sum(len(words) for _, words in bands) | 1)
    for frequency, words in reversed(bands):
        for word in words:
            index, mark = _find(slots, word.encode())
            slots[index] = mark << 8 | round(frequency * 25)
    return slots.tobytes()


def _compile_votes() -> bytes:
    votes: dict[str, int] = {}
    for place, language in enumerate(LANGUAGES):
        for frequency, words in _bands(language, _COMMON):
            # A vote is the logarithm of the frequency, which makes the tally a naive Bayes classifier.
            vote = round((frequency - _COMMON + 1) * 10) << 16 * place
            votes |= {word: votes.get(word, 0) + vote for word in words if word.isalpha() and len(word) > 1}
    return marshal.dumps(votes)


def _bands(language: str, rarest: float) -> Iterator[tuple[float, list[str]]]:
    """Reads wordfreq's file itself, as importing the package takes longer than most documents do."""
    import gzip

    import msgpack

    large, small = _list_file("large", language), _list_file("small", language)
    with gzip.open(large if rarest < 3 and large.exists() else small) as stream:
        unpacker = msgpack.Unpacker(stream, read_size=16384)
        count = unpacker.read_array_header() - 1
        unpacker.skip()
        for band in range(min(count, round((9 - rarest) * 100))):
            yield 9 - band / 100, unpacker.unpack()


def _list_file(size: str, language: str) -> Path:
    return _source() / f"{size}_{_NAMES_IN_WORDFREQ.get(language, language)}.msgpack.gz"


@cache
def _source() -> Path:
    spec = find_spec("wordfreq")
    if spec is None or spec.origin is None:
        raise ImportError("The package wordfreq is missing. Install Harvester's requirements.")
    return Path(spec.origin).parent / "data"


def _cached(name: str, compile: Callable[[], bytes]) -> bytes | memoryview:
    """Where no cache can be written, each process compiles what it needs."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111 - never raises
    release = _list_file("small", "en").stat().st_size
    file = Path(home, "harvester", f"words-{_FORMAT}-{release}-{sys.byteorder}", name)
    with suppress(OSError, ValueError), file.open("rb") as stream:
        mapped = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
        if mapped[-8:] == _end_mark(len(mapped) - 8):
            return memoryview(mapped)[:-8]
    data = compile()
    if file.is_absolute():
        with suppress(OSError), replacing(file, durable=True, shared=True) as draft:
            draft.write_bytes(data + _end_mark(len(data)))
    return data


def _end_mark(size: int) -> bytes:
    """Shows that a file was not cut short."""
    return size.to_bytes(8)
