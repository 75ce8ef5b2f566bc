"""Chooses a document's title, date and docket among the pieces of its row."""

import re
from collections import Counter
from collections.abc import Iterator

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
        is_one_line = len({self._layout.pieces[each].line for each in row.link}) == 1
        own = words.as_title(said)
        if words.CASE_NAME.search(own) and is_one_line:
            return own
        says_enough = is_one_line and not words.is_label(own) and self._uses[said] < self._often
        phrases = [phrase for circle in row.circles for phrase in self._phrases(circle)]
        # A link of a few words, such as a judge's name, yields to a name in its own row.
        rivals = [
            each for each in phrases if not says_enough or (each[0] in _own(row) and len(own.split()) < 4)
        ]
        labelled = (text for number, text in rivals if self._is_under_title(number))
        cases = (text for _, text in rivals if words.is_case_name(text))
        if named := next(labelled, None) or next(cases, None):
            return named
        if says_enough:
            return own
        rest = [
            each
            for each in phrases
            if self._may_be_title(*each) and not (is_one_line and each[0] in row.link)
        ]
        if not rest:
            return (
                None if words.is_action(said) and not re.search(r"\d", said) else words.as_title(said) or said
            )
        _, text = min(rest, key=lambda phrase: self._rank_as_title(row, *phrase))
        return text if words.is_action(own) or not is_one_line else f"{text}: {own}"

    def date(self, row: Row, *, whole: bool) -> str | None:
        """`whole` asks for a day, and not just a month."""
        found = []
        for width, circle in enumerate(row.circles):
            for number in (each for each in circle if each not in row.undated):
                text = self._layout.pieces[number].text
                for match, value in dates_in(text, self._order):
                    before = text[: match.start()]
                    label = f"{self._label(number)} {before[-30:]}"
                    is_prose = len(before) > _PROSE and len(text) - match.end() > 2
                    is_other = bool(_OTHER_DATE.search(label))
                    if is_prose or (whole and match["month_only"]) or (width and is_other and len(text) > 40):
                        continue
                    if _DOCKET.search(self._label(number)) and re.fullmatch(r"\d+-\d+-\d\d", match[0]):
                        continue
                    is_own = bool(_OWN_DATE.search(label))
                    place = abs(number - row.link.start) if width else number
                    found.append(((is_other, width, not is_own, len(before) > 40, place), value))
        best = min(found, key=lambda each: each[0], default=None)
        return best[1] if best else None

    def is_side_date(self, row: Row) -> bool:
        """Whether all of the row's dates are those of something else, such as of a later correction."""
        dated = [
            f"{self._label(number)} {text}"
            for number in _own(row)
            if any(dates_in(text := self._layout.pieces[number].text, self._order))
        ]
        return bool(dated) and all(map(_OTHER_DATE.search, dated))

    def docket(self, row: Row) -> str | None:
        found = [
            ((width, rank, not re.fullmatch(r"[\d, -]+", docket), number), docket)
            for width, circle in enumerate(row.circles)
            for number in circle
            for rank, docket in self._dockets(number)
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

    def _rank_as_title(self, row: Row, number: int, text: str) -> tuple[bool, ...]:
        piece = self._layout.pieces[number]
        tags = {each.tag for each in (piece.element, *piece.element.iterancestors())}
        stands_out = bool(tags & {*HEADINGS, "a", "b", "strong"})
        return self._uses[piece.text] >= self._often, number not in _own(row), not stands_out


def _own(row: Row) -> list[int]:
    return row.circles[0] if row.circles else []


def _is_one_number(text: str, number: re.Match[str]) -> bool:
    """A division's code may stand apart from the figures, as in `MISC 19-418` or `376-7-01 wncv`."""
    rest = text[: number.start()] + text[number.end() :]
    return bool(re.fullmatch(r"[A-Z]{1,5} | [A-Za-z]{2,5}", rest)) and not words.is_label(rest)
