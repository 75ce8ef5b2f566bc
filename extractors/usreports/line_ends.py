"""Joins a printed line to the next: with a space, with none, or by mending a broken word."""

import re
from itertools import pairwise

from extractors.ocr.hyphens import keeps_hyphen

_CHAIN = re.compile(r"\w+(?:-\w+)*")
_BROKEN = re.compile(r"\b(\w+)-\n(\w*)")
# As in "pre- and post-trial".
_SUSPENDED = re.compile(r"and |(?:or|to) \w+-")


class LineEnds:
    """`text` is the whole case, whose own spelling counts for more than a word list: pre-empt, DeStefano."""

    def __init__(self, text: str) -> None:
        self._text = text
        chains = {chain for word in set(text.lower().split()) for chain in _CHAIN.findall(word)}
        self._words = {word for chain in chains for word in chain.split("-")}
        self._compounds = {pair for chain in chains for pair in pairwise(chain.split("-"))}

    def join(self, line: str, following: str) -> tuple[int, str]:
        """How many characters the line loses, and what parts it from the next."""
        ending = line.rpartition(" ")[2][-60:]
        broken = _BROKEN.search(f"{ending}\n{following}") if line[-1] == "-" else None
        if not broken:
            is_close = (line[-1] in "—–/-" and line[-2:-1] != " ") or following[0] == "—"
            return 0, "" if is_close else " "
        head, tail = broken[1].lower(), broken[2].lower()
        is_word, is_compound = head + tail in self._words, (head, tail) in self._compounds
        if not is_word and _SUSPENDED.match(following):
            return 0, " "
        if is_word != is_compound and head.isalpha() and tail.isalpha():
            return int(is_word), ""
        return int(not keeps_hyphen(ending[:-1], following, self._text)), ""
