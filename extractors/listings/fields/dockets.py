"""A document's docket."""

import re
from collections.abc import Iterator

from extractors.listings import words
from extractors.listings.fields.labels import DOCKET, NUMBER, PROSE, Labels
from extractors.listings.layout import Layout
from extractors.listings.rows import Row

_OTHER_NUMBER = re.compile(r"lower|trial|district|circuit|agency|date|citation|phone|fax|\bdoc\b|§", re.I)
# Such as `VI ZR 10/24`, `2 BvR 1845/18` or `2024 CA 000123`. Only a label tells it from a citation.
_IN_PARTS = re.compile(r"(?:(?:\d{1,4}|[A-Z][a-z]?[A-Z]{1,3}|[A-Z]) ){2,3}\d[\d/.-]*\d")


class Dockets:
    def __init__(self, layout: Layout, labels: Labels) -> None:
        self._layout = layout
        self._labels = labels

    def of(self, row: Row) -> str | None:
        found = [
            ((distance, rank, not re.fullmatch(r"[\d, -]+", docket), number), docket)
            for distance, group in enumerate(row.groups)
            for number in group
            for rank, docket in self._dockets(number)
            if rank < 2 or not distance
        ]
        return min(found)[1] if found else None

    def _dockets(self, number: int) -> Iterator[tuple[int, str]]:
        """The first in a piece, with those that are listed with it. A lower rank is better evidence."""
        text = self._layout.pieces[number].text[: 3 * PROSE]
        numbers = words.numbers_in(text)
        if _IN_PARTS.fullmatch(text) and _names_docket(self._labels.of(number)):
            yield 0, text
            return
        for index, match in enumerate(numbers):
            before = text[: match.start()]
            label = before[-30:] if words.words_of(before) else f"{self._labels.of(number)} {before}".strip()
            is_like = words.is_like_docket(match[0])
            is_named, is_numbered = bool(DOCKET.search(label)), bool(NUMBER.search(label))
            is_labelled = (
                (is_named or is_numbered) and len(match[0]) > 2 and not words.words_of(before[-3:-2])
            )
            is_bare = is_like and (
                not match[0].isdigit() or not words.words_of(before) or _is_one_number(text, match)
            )
            if "citation" in (self._layout.pieces[number].element.get("class") or ""):
                continue
            if _OTHER_NUMBER.search(label) and not words.CASE_NAME.search(before):
                continue
            if (is_labelled or is_bare) and (len(before) < PROSE or len(text) - match.end() < 30):
                end = match.end()
                for other in numbers[index + 1 :]:
                    if words.is_like_docket(other[0]) and text[end : other.start()].strip() in (
                        ",",
                        "&",
                        "and",
                    ):
                        end = other.end()
                is_alone = not words.words_of(before) or _is_one_number(text, match)
                rank = 0 if is_named and is_like else 1 if is_like and (is_alone or is_numbered) else 2
                yield rank, text if _is_one_number(text, match) else text[match.start() : end]
                return


def _names_docket(label: str) -> bool:
    return bool(DOCKET.search(label)) and not _OTHER_NUMBER.search(label)


def _is_one_number(text: str, number: re.Match[str]) -> bool:
    """A division's code may stand apart from the figures, as in `MISC 19-418` or `376-7-01 wncv`."""
    rest = text[: number.start()] + text[number.end() :]
    return bool(re.fullmatch(r"[A-Z]{1,5} | [A-Za-z]{2,5}", rest)) and not words.is_label(rest)
