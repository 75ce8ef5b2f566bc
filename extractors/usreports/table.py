"""The Table of Cases."""

import re
from collections.abc import Iterable, Iterator

from extractors.usreports.model import Entry, Leaf
from extractors.usreports.names import unwrap

_PAGES = re.compile(r"(?<=[\s.])\d{1,4}(?:,\s*\d{1,4})*,?$")
_LEADER = re.compile(r"(?:\s*\.){2,}\s*")
_ABBREVIATED = re.compile(r"(?:^|\W)(?:[A-Zv]|[A-Z][a-z]{1,3}|al|ux|rel)$")
_CROSS_REFERENCE = re.compile(r"[.,] [Ss]ee ")
# "Estate. See name of estate." ends with its full stop, whatever leaders or figures come after it.
_BY_NAME = re.compile(r"[^;]+?[.,] [Ss]ee (?:also )?names? of [^.]+\.")


def read_table(leaves: Iterable[Leaf]) -> list[Entry]:
    return [_entry(text, pdf_page) for text, pdf_page in _paragraphs(leaves)]


def _paragraphs(leaves: Iterable[Leaf]) -> Iterator[tuple[str, int]]:
    """An entry starts at the margin, and its further lines are indented."""
    text, pdf_page = "", 0
    for leaf in leaves:
        for line in _entry_lines(leaf):
            if text and line[0] == " " and not ("name of" in text and _BY_NAME.search(unwrap(text))):
                text += "\n" + line
                continue
            if text:
                yield text, pdf_page
            text, pdf_page = line, leaf.pdf_page
    if text:
        yield text, pdf_page


def _entry_lines(leaf: Leaf) -> list[str]:
    """What follows the column heading `Page`, or else the opening note."""
    lines = [line for line in leaf.body.split("\n") if line]
    start = next((place + 1 for place, line in enumerate(lines) if line.strip().lower() == "page"), None)
    if start is None and not leaf.head:
        start = next((place for place, line in enumerate(lines) if _LEADER.search(line)), len(lines))
    return lines[start:]


def _entry(text: str, pdf_page: int) -> Entry:
    # Leaders are most of the text, and slow to search.
    name, leader, rest = text.partition("..") if ".." in text else text.partition(" . .")
    text = unwrap(f"{name}{leader} {rest.lstrip(' .')}" if leader else text)
    if "name" in text and (by_name := _BY_NAME.match(text)):
        return Entry(by_name[0], (), pdf_page)
    pages = _PAGES.search(text)
    if not pages or (_CROSS_REFERENCE.search(text) and not leader):
        return Entry(text, (), pdf_page)
    name = text[: pages.start()].rstrip()
    bare = name.rstrip(". ")
    # The dot of an abbreviation is set against its word, where leaders stand off by a space.
    has_dot = name[len(bare) :].startswith(".") and (
        name[len(bare) + 1 :][:1] != "." or _ABBREVIATED.search(bare)
    )
    numbers = tuple(map(int, pages[0].replace(",", " ").split()))
    return Entry(f"{bare}." if has_dot else bare, numbers, pdf_page)
