"""Closes up letter-spaced words, which PDFium reads as "o s c i l l a t o r"."""

import re
from collections.abc import Iterator
from statistics import median

from extractors.formats.pdf.native.page import ERASED, LINE, TextPage
from extractors.ocr.wordlists import word_list

_LETTER = "[A-Za-zÀ-ÖØ-öø-ɏΑ-я]"
# It starts with a plain space, which makes the search of a whole page fast.
_HINT = re.compile(f" {_LETTER} {_LETTER} {_LETTER}")
_SPACED = re.compile(rf"(?<!\S)(?:{_LETTER} ){{3,}}{_LETTER}")
_STRAY_LETTER = re.compile(r"(?<!\S)[b-z](?!\S)")
_CLOSED_WORD = re.compile(f"{_LETTER}(?:{ERASED}?{_LETTER})+(?:{ERASED}(?=[.,;:]))?")
_BETWEEN_WORDS = re.compile(rf"(?<={_LETTER}{{3}}) (?={_LETTER}{{3}})")
_INSIDE_WORD = re.compile(r"(?<=[\w(’'-]) (?=[\w.,;:)’'\ufffe-])")
# Gaps are measured in ems. Letters further apart than this stand in the columns of a table.
_WIDEST_GAP = 0.6
_UNEVENNESS = 0.22


def close_up_spacing(page: TextPage) -> None:
    if not _HINT.search(page.chars):
        return
    lines = list(LINE.finditer(page.chars))
    if false_spaces := [*_in_spaced_lines(page, lines), *_in_ragged_lines(page, lines)]:
        chars = list(page.chars)
        for index in false_spaces:
            chars[index] = ERASED
        page.chars = "".join(chars)


def _in_spaced_lines(page: TextPage, lines: list[re.Match[str]]) -> Iterator[int]:
    """A run of single letters shows how wide a false space is."""
    runs = [run for run in _SPACED.finditer(page.chars) if not _is_alphabet(run[0])]
    gaps = [_gap(page, index) for run in runs for index in range(run.start() + 1, run.end(), 2)]
    if not gaps:
        return
    limit = min(median(gaps) + _UNEVENNESS, _WIDEST_GAP)
    spaced = [line for line in lines if any(not _is_alphabet(run) for run in _SPACED.findall(line[0]))]
    # Where it is the habit of the whole page, even lines without a telltale run have it.
    habitual = len(spaced) >= max(3, len(lines) / 4)
    for line in lines if habitual else spaced:
        yield from _false_spaces(page, line, limit)


def _in_ragged_lines(page: TextPage, lines: list[re.Match[str]]) -> Iterator[int]:
    """An OCR layer over typescript falls apart as "th e re se a rc h", but its true spaces are far wider."""
    for line in lines:
        if not _STRAY_LETTER.search(line[0]):
            continue
        gaps = _gaps(page, line)
        limit = max((gap for gap in gaps.values() if gap < 1), default=0) / 2
        narrow = {index for index, gap in gaps.items() if gap < limit and page.is_generated(index)}
        closed = "".join(ERASED if at in narrow else char for at, char in enumerate(line[0], line.start()))
        for word in _CLOSED_WORD.finditer(closed):
            if _is_word(word[0].replace(ERASED, "")):
                yield from narrow.intersection(line.start() + place for place in range(*word.span()))


def _is_word(letters: str) -> bool:
    """A word list holds nearly every short string, so the shorter it is, the commoner it must be."""
    return word_list("en").frequency(letters.casefold()) >= max(7.5 - len(letters), 1)


def _false_spaces(page: TextPage, line: re.Match[str], limit: float) -> list[int]:
    # The gap between two plain words shows what a true space is in this line.
    if true_gaps := [
        _gap(page, space.start()) for space in _BETWEEN_WORDS.finditer(page.chars, *line.span())
    ]:
        limit = min(limit, 0.75 * median(true_gaps))
    # Spaces that the file itself holds are meant, except in a heading typed as "R E P O R T".
    typed = line[0].isupper() and _SPACED.fullmatch(line[0].strip())
    return [
        index
        for index, gap in _gaps(page, line).items()
        if gap < limit and (typed or page.is_generated(index))
    ]


def _gaps(page: TextPage, line: re.Match[str]) -> dict[int, float]:
    spaces = (space.start() for space in _INSIDE_WORD.finditer(page.chars, *line.span()))
    return {index: _gap(page, index) for index in spaces}


def _gap(page: TextPage, space: int) -> float:
    return (page.box(space + 1).left - page.box(space - 1).right) / (page.font_size(space - 1) or 1)


def _is_alphabet(run: str) -> bool:
    """Such as "A B C D", over the columns of a table or in an index."""
    letters = run.split()
    return letters == sorted(letters)
