"""Chooses a document's title, date and docket among the pieces of its row."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from extractors.listings import words
from extractors.listings.dates import dates_in
from extractors.listings.layout import HEADINGS, Layout
from extractors.listings.rows import Row
from extractors.text.dates import Order

_LABELLED = re.compile(r"([^\W\d][^\d:]{1,30}): *")
_TITLE = re.compile(r"\b(?:title|caption|style|parties|partes|titre|titel|título)\b|^(?:case )?name\b", re.I)
_DOCKET = re.compile(
    r"docket|\b(?:case|appeal|cause|file|action|ref)\w*\.? ?(?:no\b|num|#|id\b)|^(?:case|reference)\W*$"
    r"|aktenzeichen|expediente",
    re.I,
)
_NUMBER = re.compile(r"(?:\b(?:nos?|number|núm|nr|id)\b|#|n[°º])\W*$", re.I)
_OTHER_NUMBER = re.compile(r"lower|trial|district|circuit|agency|date|citation|phone|fax|\bdoc\b|§", re.I)
_OWN_DATE = re.compile(r"decided|decision|filed|issued|opinion|judgment|release|meeting|publi|deliver", re.I)
_OTHER_DATE = re.compile(
    r"argu|heard|hearing|submitted|posted|revis|updat|modif|correct|substitut|upload|deadline|\bdue\b|expir",
    re.I,
)
_VERSUS = r"(?:vs?\.?|versus)"
# Further into a piece than this, a date or a number is part of a summary.
_PROSE = 100
_MOST_DATES_BESIDE = 3
_STANDING_OUT = {*HEADINGS, "b", "strong", "dt"}


@dataclass(frozen=True, slots=True)
class _Date:
    value: str
    piece: int
    # Its label says that it is the document's own, or that it is something else's.
    is_own: bool
    is_other: bool
    is_in_sentence: bool


class Fields:
    def __init__(self, layout: Layout, order: Order, rows: list[Row]) -> None:
        self._layout = layout
        self._order = order
        # What many rows say is a label, and no title.
        self._uses = Counter(
            text
            for row in rows
            for text in {layout.text(row.link), *(layout.pieces[each].text for each in _own(row))}
        )
        self._often = max(3, len(rows) // 5)

    def title(self, row: Row) -> str | None:
        said = self._layout.text(row.link)
        # A link around a whole card is a row, and no title.
        is_card = len({self._layout.pieces[each].line for each in row.link}) > 1
        own = "" if is_card else words.as_title(said)
        if words.CASE_NAME.search(own):
            return own
        says_enough = not words.is_label(own) and self._uses[said] < self._often
        for width, circle in enumerate(row.circles):
            # Only a link of a few words, such as a judge's name, yields to a name beside it.
            if says_enough and (width or len(own.split()) > 3):
                break
            phrases = [each for each in self._phrases(circle) if is_card or each[0] not in row.link]
            labelled = (text for number, text in phrases if self._is_under_title(number))
            cases = (text for _, text in phrases if words.is_case_name(text))
            if named := next(labelled, None) or next(cases, None):
                return named
            if any(self._stands_out(number) and self._may_be_title(number, text) for number, text in phrases):
                break
        if says_enough:
            return own
        label = None if is_card or words.is_action(said) else own or said
        if subject := self._subject(row, is_card=is_card):
            return f"{subject}: {label}" if label else subject
        return said if re.search(r"\d", said) else label

    def date(self, row: Row) -> str | None:
        found = []
        for width, circle in enumerate(row.circles):
            dates = [each for number in circle if number not in row.undated for each in self._dates(number)]
            # Many dates near a link are those of many things.
            if width and len({date.value for date in dates}) > _MOST_DATES_BESIDE:
                continue
            for date in dates:
                if not (width and date.is_other and date.is_in_sentence):
                    place = abs(date.piece - row.link.start) if width else date.piece
                    rank = date.is_other, width, -len(date.value), not date.is_own, date.is_in_sentence, place
                    found.append((rank, date.value))
        values = [value for _, value in sorted(found, key=lambda each: each[0])]
        # "March 2020" may be made exact by a day of that month.
        return max((each for each in values if each.startswith(values[0])), key=len, default=None)

    def has_only_side_dates(self, row: Row) -> bool:
        """Such as that of a later correction."""
        return all(date.is_other for circle in row.circles for each in circle for date in self._dates(each))

    def _dates(self, number: int) -> Iterator[_Date]:
        text = self._layout.pieces[number].text
        end = 0
        for match, value in dates_in(text, self._order):
            said, end = text[end : match.start()][-30:], match.end()
            label = said if words.words_of(said) else f"{self._label(number)} {said}"
            is_prose = match.start() > _PROSE and len(text) - match.end() > 2
            is_docket = _DOCKET.search(label) and re.fullmatch(r"\d+-\d+-\d\d", match[0])
            if not (is_prose or is_docket):
                is_own, is_other = bool(_OWN_DATE.search(label)), bool(_OTHER_DATE.search(label))
                yield _Date(value, number, is_own, is_other, is_in_sentence=match.start() > 40)

    def _subject(self, row: Row, *, is_card: bool) -> str | None:
        """What the row is about, where nothing in it is marked as its title."""
        found = []
        for width, circle in enumerate(row.circles):
            for number, text in self._phrases(circle):
                if self._may_be_title(number, text) and (is_card or number not in row.link):
                    is_usual = self._uses[self._layout.pieces[number].text] >= self._often
                    place = abs(number - row.link.start) if width else number
                    found.append(((is_usual, width, not self._stands_out(number), place), text))
        return min(found)[1] if found else None

    def docket(self, row: Row) -> str | None:
        found = [
            ((width, rank, not re.fullmatch(r"[\d, -]+", docket), number), docket)
            for width, circle in enumerate(row.circles)
            for number in circle
            for rank, docket in self._dockets(number)
            if rank < 2 or not width
        ]
        return min(found)[1] if found else None

    def _dockets(self, number: int) -> Iterator[tuple[int, str]]:
        """The first in a piece, with those that are listed with it. A lower rank is better evidence."""
        text = self._layout.pieces[number].text[: 3 * _PROSE]
        numbers = words.numbers_in(text)
        for index, match in enumerate(numbers):
            before = text[: match.start()]
            label = before[-30:] if words.words_of(before) else f"{self._label(number)} {before}".strip()
            is_like = words.is_like_docket(match[0])
            is_named, is_numbered = bool(_DOCKET.search(label)), bool(_NUMBER.search(label))
            is_labelled = (
                (is_named or is_numbered) and len(match[0]) > 2 and not words.words_of(before[-3:-2])
            )
            is_bare = is_like and (not match[0].isdigit() or not words.words_of(before))
            if "citation" in (self._layout.pieces[number].element.get("class") or ""):
                continue
            if _OTHER_NUMBER.search(label) and not words.CASE_NAME.search(before):
                continue
            if (is_labelled or is_bare) and (len(before) < _PROSE or len(text) - match.end() < 30):
                end = match.end()
                for other in numbers[index + 1 :]:
                    if words.is_like_docket(other[0]) and text[end : other.start()].strip() in (
                        ",",
                        "&",
                        "and",
                    ):
                        end = other.end()
                is_alone = not words.words_of(before)
                rank = 0 if is_named and is_like else 1 if is_like and (is_alone or is_numbered) else 2
                yield rank, text if _is_one_number(text, match) else text[match.start() : end]
                return

    def _phrases(self, circle: list[int]) -> Iterator[tuple[int, str]]:
        """The pieces as titles. A case's name may be cut into several around its "v."."""
        joined: list[tuple[int, str]] = []
        for number in circle:
            text = self._layout.pieces[number].text
            if joined and (
                re.match(rf"{_VERSUS}(?: |$)", text, re.I)
                or (
                    re.search(rf" {_VERSUS}$", joined[-1][1], re.I)
                    and not words.CASE_NAME.search(joined[-1][1])
                )
            ):
                joined[-1] = joined[-1][0], f"{joined[-1][1]} {text}"
            else:
                joined.append((number, text))
        for number, text in joined:
            label = _LABELLED.match(text)
            if title := words.as_title(text[label.end() :] if label and _TITLE.search(label[1]) else text):
                yield number, title

    def _label(self, number: int) -> str:
        """What says which field a piece is: its own first words, the piece before, or its column."""
        if own := _LABELLED.match(self._layout.pieces[number].text):
            return own[1]
        if number and self._is_label(number - 1):
            return self._layout.pieces[number - 1].text
        return self._layout.column_heading(number)

    def _is_label(self, number: int) -> bool:
        text = self._layout.pieces[number].text
        if len(text) > 32 or re.search(r"\d", text):
            return False
        names_field = any(each.search(text) for each in (_TITLE, _DOCKET, _NUMBER)) or "date" in text.lower()
        return text.endswith(":") or (names_field and len(text.split()) <= 3 and self._uses[text] != 1)

    def _is_under_title(self, number: int) -> bool:
        text = self._layout.pieces[number].text
        return bool(_TITLE.search(self._label(number))) and not (
            self._is_label(number) or words.is_label(text)
        )

    def _may_be_title(self, number: int, text: str) -> bool:
        return (
            not (words.is_label(text) or self._is_label(number)) and len(text.split()) <= words.LONGEST_TITLE
        )

    def _stands_out(self, number: int) -> bool:
        element = self._layout.pieces[number].element
        is_marked = any(each.tag in _STANDING_OUT for each in (element, *element.iterancestors()))
        return is_marked and self._uses[self._layout.pieces[number].text] < self._often


def _own(row: Row) -> list[int]:
    return row.circles[0] if row.circles else []


def _is_one_number(text: str, number: re.Match[str]) -> bool:
    """A division's code may stand apart from the figures, as in `MISC 19-418` or `376-7-01 wncv`."""
    rest = text[: number.start()] + text[number.end() :]
    return bool(re.fullmatch(r"[A-Z]{1,5} | [A-Za-z]{2,5}", rest)) and not words.is_label(rest)
