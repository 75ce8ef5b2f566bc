"""Gives each page its printed number. A page's own number counts once its neighbours bear it out."""

import re
from collections.abc import Sequence
from itertools import pairwise

from extractors.text.numerals import from_roman, to_roman
from extractors.usreports.model import CASE_SECTIONS, Leaf
from extractors.usreports.names import unwrap
from extractors.usreports.pages.heads import Head

_NEXT_PAGE = re.compile(r"purposely\s+numbered\s+(\d{1,4})")
_LAST_PAGE = re.compile(r"numbers\s+between\s+(\d{1,4})")
# A page with fewer characters is a map or a picture, which may go without a number.
_FULL_PAGE = 900

# What is wrong with a page, by its place in the file.
Faults = dict[int, list[str]]


def paginate(leaves: Sequence[Leaf], heads: Sequence[Head]) -> Faults:
    faults = {leaf.pdf_page: [f"PDF page {leaf.pdf_page} is damaged"] for leaf in leaves if leaf.damaged}
    # Roman numerals count the front matter, and start again in the index of a preliminary print.
    front: list[tuple[Leaf, Head]] = []
    back: list[tuple[Leaf, Head]] = []
    runs: list[list[tuple[Leaf, Head]]] = [[]]
    notes: list[Leaf] = []
    for leaf, head in zip(leaves, heads, strict=True):
        if leaf.section == "reporters_note":
            runs.append([])
            notes.append(leaf)
        elif leaf.section not in CASE_SECTIONS and _counts_in_roman(leaf, head):
            (back if any(runs) else front).append((leaf, head))
        else:
            runs[-1].append((leaf, head))
    _label_in_roman(front)
    _label_in_roman(back)
    firsts = [None, *(_figure(_NEXT_PAGE, note) for note in notes)]
    lasts = [*(_figure(_LAST_PAGE, note) for note in notes), None]
    for run, first, last in zip(runs, firsts, lasts, strict=True):
        _number_run(run, first, last, faults)
    _check_sequence(leaves, faults)
    return faults


def table_gaps(leaves: Sequence[Leaf]) -> list[str]:
    """The names on a lost page of the table cannot be searched, or checked against the cases."""
    table = [leaf for leaf in leaves if leaf.section == "table_of_cases" and leaf.label]
    # A table's first page has no running head.
    gaps = [f"before page {leaf.label}" for leaf in table[:1] if leaf.head]
    gaps += [
        f"after page {leaf.label}"
        for leaf, following in pairwise(table)
        if following.head and from_roman(following.label or "") > from_roman(leaf.label or "") + 1
    ]
    return [f"the Table of Cases lacks a page {gap}" for gap in gaps]


def missing_pages(first: int, last: int) -> str:
    pages = f"page {first} is" if first == last else f"pages {first}-{last} are"
    return f"{pages} missing from the file"


def breaks_off(page: int | None) -> str:
    return f"the text breaks off at page {page}"


def last_before_jumps(leaves: Sequence[Leaf]) -> set[int]:
    """The pages that a Reporter's Note gives as the last of their section."""
    return {
        page for leaf in leaves if leaf.section == "reporters_note" and (page := _figure(_LAST_PAGE, leaf))
    }


def _figure(pattern: re.Pattern[str], note: Leaf) -> int | None:
    match = pattern.search(unwrap(note.body))
    return int(match[1]) if match else None


def _counts_in_roman(leaf: Leaf, head: Head) -> bool:
    return (
        head.folio.isalpha()
        or leaf.section == "appendix"
        or (leaf.section in ("front_matter", "table_of_cases") and not (head.folio and head.title))
    )


def _label_in_roman(pages: list[tuple[Leaf, Head]]) -> None:
    readings = [from_roman(head.folio) for _, head in pages]
    for (leaf, _), number in zip(pages, _settle([reading or None for reading in readings]), strict=True):
        leaf.label = to_roman(number) if number else None


def _number_run(pages: list[tuple[Leaf, Head]], first: int | None, last: int | None, faults: Faults) -> None:
    readings = [int(head.folio) if head.folio.isdigit() else None for _, head in pages]
    # The Reporter's Notes at either end stand in for the page before the first and the one after the last.
    before, after = [first - 1] if first else [], [last + 1] if last else []
    numbers = _settle([*before, *readings, *after])[len(before) :][: len(readings)]
    _extend_ends(numbers, [leaf for leaf, _ in pages])
    for (leaf, _), reading, number in zip(pages, readings, numbers, strict=True):
        leaf.number, leaf.label = number, str(number) if number else None
        if number and reading and reading != number:
            faults.setdefault(leaf.pdf_page, []).append(f"page {number} is misnumbered {reading}")
        elif not number and (reading or (len(leaf.body) > _FULL_PAGE and leaf.head)):
            faults.setdefault(leaf.pdf_page, []).append(f"PDF page {leaf.pdf_page} is out of sequence")
        elif not reading and leaf.head and not leaf.scanned:
            faults.setdefault(leaf.pdf_page, []).append(f"PDF page {leaf.pdf_page} shows no page number")


def _settle(readings: list[int | None]) -> list[int | None]:
    """Keep the readings that fit their neighbours, and count through the pages between them."""
    read = [(place, number) for place, number in enumerate(readings) if number is not None]
    agreed: dict[int, int] = {}
    for (place, number), (next_place, next_number) in pairwise(read):
        if next_number - number == next_place - place:
            agreed |= {place: number, next_place: next_number}
    numbers: list[int | None] = [agreed.get(place) for place in range(len(readings))]
    bounds = [(-1, 0), *agreed.items(), (len(readings), 10_000)]
    for (start, low), (stop, high) in pairwise(bounds):
        inside = range(start + 1, stop)
        if start >= 0 and high - low == stop - start:
            numbers[start + 1 : stop] = range(low + 1, high)
            continue
        # At either end nothing bounds a wild reading, so there it must be close to its one neighbour.
        if agreed and start < 0:
            low = max(high - len(inside) - 3, 0)
        if agreed and stop == len(readings):
            high = low + len(inside) + 3
        for place in inside:
            if (reading := readings[place]) and low < reading < high:
                numbers[place] = low = reading
    return numbers


def _extend_ends(numbers: list[int | None], leaves: list[Leaf]) -> None:
    """Count on from a neighbour where there is one on one side only, or the numbers skip on the other."""
    taken = set(numbers)
    places = range(len(numbers))
    for step, order in ((1, places[1:]), (-1, places[-2::-1])):
        for place in order:
            neighbour, leaf = numbers[place - step], leaves[place]
            is_text = leaf.head or leaf.foot or len(leaf.body) > _FULL_PAGE
            if not neighbour or numbers[place] or not is_text or leaf.section != leaves[place - step].section:
                continue
            if neighbour + step > 0 and neighbour + step not in taken:
                numbers[place] = neighbour + step
                taken.add(neighbour + step)


def _check_sequence(leaves: Sequence[Leaf], faults: Faults) -> None:
    last: Leaf | None = None
    expected: int | None = None
    # A picture or a title page may take up a number without showing it.
    unnumbered = 0
    for leaf in leaves:
        if leaf.section == "reporters_note":
            stated = _figure(_LAST_PAGE, leaf) or 0
            if last and expected and last.section in CASE_SECTIONS and stated >= expected + unnumbered:
                faults.setdefault(last.pdf_page, []).append(missing_pages(expected, stated))
            last, expected, unnumbered = None, _figure(_NEXT_PAGE, leaf), 0
        elif not leaf.number:
            unnumbered += 1
        else:
            if expected and leaf.number < expected:
                faults.setdefault(leaf.pdf_page, []).append(f"page {leaf.number} is out of sequence")
            elif expected and leaf.number - expected > unnumbered + _blanks(last, leaf, expected, unnumbered):
                gap = missing_pages(expected, leaf.number - 1)
                faults.setdefault((last or leaf).pdf_page, []).append(gap)
            last, expected, unnumbered = leaf, leaf.number + 1, 0


def _blanks(last: Leaf | None, leaf: Leaf, expected: int, unnumbered: int) -> int:
    """A section opens on a right-hand page, and blank left-hand pages are left out of the file."""
    if not last or last.section == leaf.section:
        return 0
    return unnumbered + 1 if expected % 2 == 0 else unnumbered
