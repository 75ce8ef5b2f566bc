"""Finds near-duplicates among many texts, in time and memory that grow with their number.

The resemblance of two texts is the share of their runs of three words that both have. MinHash signatures
name the few pairs that are worth comparing, and the texts themselves then decide.
"""

import hashlib
import re
import unicodedata
from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rensa import RMinHash

_RUN = 3
# Thai, Japanese and Chinese have no spaces, so each of their characters counts as a word.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
# Python takes the vowel signs of India's scripts for punctuation.
_WORD = re.compile(rf"(?:[^\W{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+|[{_UNSPACED}]")
_ASCII_WORD = re.compile(r"\w+", re.ASCII)
_SLOTS = 128
# The chance that two texts of just the least resemblance share a band of their signatures.
_RECALL = 0.998
# Over three standard deviations of a signature's estimate.
_MARGIN = 0.14
# These two bound the work for one text, even if a million pages share their menus.
_MOST_IN_A_BAND = 8
_MOST_COMPARED = 4

Signatures = NDArray[np.uint16]


@dataclass(frozen=True, slots=True)
class Duplicate:
    """Texts are named by their places, from 0. The original comes earlier, and is no duplicate itself."""

    place: int
    original: int
    resemblance: float


def find_duplicates(texts: Iterable[str], text_at: Callable[[int], str], least: float) -> Iterator[Duplicate]:
    """In the order of the texts. None is kept in memory, so `text_at` must give any of them again."""
    signatures, firsts = _sign(texts)
    bands = _Bands(signatures, least)
    found: dict[int, Duplicate] = {}

    def near_duplicate(place: int) -> Duplicate | None:
        runs = None
        for other in bands.likely_originals(place):
            runs = _hashed_runs(text_at(place)) if runs is None else runs
            if (share := _shared(runs, _hashed_runs(text_at(other)))) >= least:
                return Duplicate(place, other, share)
        return None

    for place, first in enumerate(firsts):
        if first in found:
            yield Duplicate(place, found[first].original, found[first].resemblance)
        elif first != place:
            yield Duplicate(place, first, 1.0)
        elif duplicate := near_duplicate(place):
            found[place] = duplicate
            yield duplicate
        else:
            bands.add(place)


def _words(text: str) -> list[str]:
    pattern = _ASCII_WORD if text.isascii() else _WORD
    return pattern.findall(unicodedata.normalize("NFKC", text).casefold()) or text.split()


def _runs(words: list[str]) -> Iterator[str]:
    if len(words) < _RUN:
        return iter([" ".join(words)])
    return map(" ".join, zip(*(words[start:] for start in range(_RUN)), strict=False))


def _hashed_runs(text: str) -> set[int]:
    return set(map(hash, _runs(_words(text))))


def _shared(one: set[int], other: set[int]) -> float:
    both = len(one & other)
    return both / (len(one) + len(other) - both)


def _sign(texts: Iterable[str]) -> tuple[Signatures, "array[int]"]:
    """Each text's signature, and the place of the first text with the very same words."""
    slots, firsts = bytearray(), array("i")
    seen: dict[bytes, int] = {}
    for place, text in enumerate(texts):
        words = _words(text)
        digest = hashlib.blake2b(" ".join(words).encode(), digest_size=12).digest()
        firsts.append(seen.setdefault(digest, place))
        sketch = RMinHash(_SLOTS, seed=0)
        sketch.update(_runs(words))
        # The low 16 bits of a slot tell as much as all of them.
        slots += np.array(sketch.digest(), np.uint32).astype(np.uint16).tobytes()
    return np.frombuffer(slots, np.uint16).reshape(-1, _SLOTS), firsts


class _Bands:
    """Texts that agree in a band of slots share a bucket, which is a chain from the last one added."""

    def __init__(self, signatures: Signatures, least: float) -> None:
        self._signatures = signatures
        self._fewest_equal = (least - _MARGIN) * _SLOTS
        width = _band_width(least)
        shape = (len(signatures), _SLOTS // width)
        self._buckets = np.empty(shape, np.int32)
        self._has_company = np.zeros(len(signatures), np.bool_)
        for band in range(shape[1]):
            slots = np.ascontiguousarray(signatures[:, band * width : (band + 1) * width])
            keys = slots.view(f"V{slots.itemsize * width}").ravel()
            _, buckets, sizes = np.unique(keys, return_inverse=True, return_counts=True)
            self._buckets[:, band] = buckets
            self._has_company |= sizes[buckets] > 1
        self._all = np.arange(shape[1])
        # By bucket and band, the last text; by text and band, the one before it. -1 ends a chain.
        self._last = np.full(shape, -1, np.int32)
        self._before = np.empty(shape, np.int32)

    def add(self, place: int) -> None:
        if self._has_company[place]:
            buckets = (self._buckets[place], self._all)
            self._before[place] = self._last[buckets]
            self._last[buckets] = place

    def likely_originals(self, place: int) -> list[int]:
        """Of the texts that were added, the likeliest first."""
        if not self._has_company[place]:
            return []
        met: set[int] = set()
        others, bands = self._last[self._buckets[place], self._all], self._all
        for _ in range(_MOST_IN_A_BAND):
            if not (goes_on := others >= 0).any():
                break
            others, bands = others[goes_on], bands[goes_on]
            met.update(others.tolist())
            others = self._before[others, bands]
        candidates = np.array(sorted(met), np.int32)
        equal = (self._signatures[candidates] == self._signatures[place]).sum(axis=1)
        best = np.argsort(-equal, kind="stable")[:_MOST_COMPARED]
        return [int(candidates[each]) for each in best if equal[each] >= self._fewest_equal]


def _band_width(least: float) -> int:
    """A wider band brings fewer texts together by chance, and misses more duplicates."""
    widths = range(1, _SLOTS // 8 + 1)
    return max((each for each in widths if 1 - (1 - least**each) ** (_SLOTS // each) >= _RECALL), default=1)
