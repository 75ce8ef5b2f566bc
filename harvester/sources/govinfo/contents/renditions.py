"""Chooses what search reads of a package, so that a phrase gives one hit."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from extractors.govinfo import mods
from extractors.govinfo.premis import RECORDS, place_of
from extractors.model import Document, Page

# Only a PDF has pages to cite.
_PREFERRED = (".pdf", ".htm", ".html", ".txt", ".xml")
# Hyphens, running heads and footnotes keep two renditions of one text from agreeing fully.
_SHARE_OF_A_COPY = 0.8

Parts = Mapping[str, mods.Description]


def searched_files(members: list[Document], parts: Parts) -> list[Document]:
    """`parts` are by the places of their files."""
    best = _best_of_each_text(members, parts)
    whole = [each for each in best if place_of(each.name) not in parts]
    divided = [each for each in best if place_of(each.name) in parts]
    return [*_without_copies(whole, of=divided), *_without_copies(divided, of=whole)]


def repeated_pages(files: list[Document]) -> dict[str, frozenset[int]]:
    """By its name, the pages of a whole volume's PDF that the PDFs of its parts have too."""
    pdfs = sorted(filter(_is_pdf, files), key=lambda pdf: len(pdf.content.pages))
    if len(pdfs) < 2:
        return {}
    *others, volume = pdfs
    own = [_words(page) for page in volume.content.pages]
    in_volume, repeated = set(own), set()
    for other in others:
        texts = {words for page in other.content.pages if (words := _words(page))}
        # Two parts may share a cover or a roster. That makes neither a copy of the other.
        if 2 * len(texts & in_volume) > len(texts):
            repeated |= texts
    pages = zip(volume.content.pages, own, strict=True)
    return {volume.name: frozenset(page.number for page, words in pages if words in repeated)}


def _best_of_each_text(members: list[Document], parts: Parts) -> list[Document]:
    renditions: dict[str, list[Document]] = defaultdict(list)
    for member in members:
        place = place_of(member.name)
        if place not in RECORDS:
            renditions[_text_name(place, parts.get(place))].append(member)
    chosen = []
    for group in renditions.values():
        formats = {_format(member) for member in group if _has_its_text(member)}
        if best := next((each for each in _PREFERRED if each in formats), None):
            group = [each for each in group if _format(each) == best or _format(each) not in _PREFERRED]
        chosen += group
    return chosen


def _without_copies(files: list[Document], *, of: list[Document]) -> list[Document]:
    """A volume may come as one PDF with a text rendition of each part, or the other way round."""
    if all(map(_is_pdf, files)):
        return files
    in_pdfs = {phrase for pdf in filter(_is_pdf, of) for phrase in _phrases(pdf)}

    def is_copy(file: Document) -> bool:
        found = [phrase in in_pdfs for phrase in _phrases(file)]
        return sum(found) > _SHARE_OF_A_COPY * len(found)

    return [file for file in files if not in_pdfs or _is_pdf(file) or not is_copy(file)]


def _phrases(file: Document) -> Iterator[int]:
    """A hash of every three words in a row."""
    words = [word for page in file.content.pages for word in _words(page).split()]
    return map(hash, zip(words, words[1:], words[2:], strict=False))


def _words(page: Page) -> str:
    return " ".join(re.findall(r"\w+", page.text.casefold()))


def _text_name(place: str, part: mods.Description | None) -> str:
    """The same for all renditions of one text. A part with two files of one format has several texts."""
    files = [PurePosixPath(file) for file in part.files] if part else []
    is_one_text = files and len({file.suffix for file in files}) == len(files)
    return (files[0] if is_one_text else PurePosixPath(place)).stem


def _format(member: Document) -> str:
    return PurePosixPath(member.name).suffix.lower()


def _is_pdf(member: Document) -> bool:
    return _format(member) == ".pdf"


def _has_its_text(member: Document) -> bool:
    """A scan that got no OCR must not hide the text rendition."""
    pages = member.content.pages
    unread = sum(page.method == "none" for page in pages)
    return any(page.text.strip() for page in pages) and 2 * unread < len(pages)
