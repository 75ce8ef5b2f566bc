"""Tells a folder that holds one thesis, with its appendices and data, from a folder of theses."""

import re
from collections.abc import Container, Sequence
from pathlib import Path

from extractors.theses.records import numbers_in
from extractors.theses.submissions import Submission

SUFFIXES = (".pdf", ".txt")
_MOST_CHAPTERS = 20
_DAY = re.compile(r"(?<!\d)((19|20)\d\d[01]\d[0-3]\d)(?!\d)")
_SHORT_NUMBER = re.compile(r"(?<![A-Za-z\d,-])\d{5,6}(?!\d)|\d{9,}")
_BARE_NUMBER = re.compile(r"(AAI)?\d+\.pdf", re.IGNORECASE)
_SUPPLEMENT = re.compile(
    r"(?<![a-z])(appendi|annex|supp(l|(?![a-z]))|errat|readme|licen[sc]e|permission|(data|abstract)(?![a-z]))",
    re.IGNORECASE,
)


def is_of_one_thesis(folder: Path, files: Sequence[Path], submissions: int, known: Container[str]) -> bool:
    """`known` has the numbers of the MARC records. Any other number must look like one of ProQuest's."""
    if submissions > 1:
        return False
    name = folder.resolve().name
    inside = [file.relative_to(folder) for file in files if file.suffix.lower() in SUFFIXES]
    parts = {part for file in inside for part in file.parts}
    own = {number for number in numbers_in(name) if number in known}
    others = {number for part in parts for number in numbers_in(part) if number in known}
    # A thesis whose record has not come yet is no appendix.
    bare = (file.stem for file in inside if _BARE_NUMBER.fullmatch(file.name))
    others = others.union(*map(_likely_numbers, bare))
    if not own:
        # A box or an order may have a long number too.
        if not submissions and len(main_candidates(folder, files, [])) > _MOST_CHAPTERS:
            return False
        # ProQuest's upload folders have shorter numbers.
        own = set(numbers_in(name)) if submissions else _likely_numbers(name)
        others = set() if submissions and len(others) < 2 else others.union(*map(_likely_numbers, parts))
    return len(own) == 1 and others <= own


def main_candidates(folder: Path, files: Sequence[Path], submissions: Sequence[Submission]) -> list[Path]:
    """The files that, by their names, are likeliest to be the thesis itself."""
    named = {each.main_name.casefold() for each in submissions}
    numbers = set(numbers_in(folder.resolve().name))

    def drawbacks(file: Path) -> tuple[bool, ...]:
        return (
            file.name.casefold() not in named,
            file.suffix.lower() not in SUFFIXES,
            bool(_SUPPLEMENT.search(str(file.relative_to(folder)))),
            file.suffix.lower() != ".pdf",
            numbers.isdisjoint(numbers_in(file.stem)),
            file.parent != folder,
        )

    fewest = min(map(drawbacks, files))
    return [file for file in files if drawbacks(file) == fewest]


def _likely_numbers(name: str) -> set[str]:
    """A delivery is often named for its day, or has a short number of its own."""
    return set(numbers_in(_SHORT_NUMBER.sub(" ", _DAY.sub(" ", name))))
