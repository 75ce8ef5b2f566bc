"""Reads printed page numbers off the pages, for files that do not state them."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from extractors.model import Page
from extractors.text.numerals import from_roman

_NUMBER = r"([0-9]{1,6}|[ivxlc]{1,12}|[IVXLC]{1,12})"
_OPENING = re.compile(rf"[-–—(\[ ]*(?:Page )?{_NUMBER}(?:[-–—)\] ]*$| )")
_CLOSING = re.compile(rf"[ (\[]{_NUMBER}[-–—)\] ]*$")
_ROMAN = re.compile("(C{0,3})(XC|XL|L?X{0,3})(IX|IV|V?I{0,3})")
# A page number stands in one of this many lines at the head or the foot, of a page that holds more.
_OUTER_LINES = 2
_FEWEST_LINES = 4
# One number could be anything. It is believed when enough pages, this near, count in step.
_REACH = 3
_FEWEST_WITNESSES = 3


class _Series(NamedTuple):
    roman: bool
    # The printed number less the page's place in the file.
    offset: int


def unbroken_runs(numbers: Iterable[int]) -> list[list[int]]:
    """3, 4 and 9 give [3, 4] and [9]."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and number == runs[-1][-1] + 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return runs


def states_numbers(pages: Sequence[Page]) -> bool:
    """Labels that merely count from 1 are what many programs write when they know no better."""
    return any(page.label not in (None, str(page.number)) for page in pages)


def read_folios(pages: Sequence[Page]) -> None:
    """Label the pages whose number can be seen and is borne out. No number is ever inferred."""
    found = [_candidates(page) for page in pages]
    folios = [
        _borne_out(candidates, found[max(place - _REACH, 0) : place + _REACH + 1])
        for place, candidates in enumerate(found)
    ]
    pairs = list(zip(pages, folios, strict=True))
    counts_from_one = all(folio in (None, str(page.number)) for page, folio in pairs)
    for page, folio in pairs:
        if folio or (page.label == str(page.number) and not counts_from_one):
            page.label = folio


def _borne_out(candidates: dict[_Series, str], near: list[dict[_Series, str]]) -> str | None:
    votes = {series: sum(series in others for others in near) for series in candidates}
    most = max(votes.values(), default=0)
    leaders = [series for series, count in votes.items() if count == most]
    return candidates[leaders[0]] if most >= _FEWEST_WITNESSES and len(leaders) == 1 else None


def _candidates(page: Page) -> dict[_Series, str]:
    if page.text.count("\n") < _FEWEST_LINES - 1:
        return {}
    head = [line for line in page.text.split("\n", _FEWEST_LINES)[:-1] if line][:_OUTER_LINES]
    foot = [line for line in page.text.rsplit("\n", _FEWEST_LINES)[1:] if line][-_OUTER_LINES:]
    matches = (match for line in head + foot for match in (_OPENING.match(line), _CLOSING.search(line[-16:])))
    printed = (match[1] for match in matches if match)
    return {
        _Series(not text.isdigit(), value - page.number): text for text in printed if (value := _value(text))
    }


def _value(printed: str) -> int | None:
    if printed.isdigit():
        return None if printed.startswith("0") else int(printed)
    return from_roman(printed) if _ROMAN.fullmatch(printed.upper()) else None
