"""A document's title."""

import re
from collections.abc import Iterator

from extractors.listings import words
from extractors.listings.fields.labels import LABELLED, TITLE, Labels
from extractors.listings.layout import HEADINGS, Layout
from extractors.listings.rows import Row

_SUBJECT = re.compile(r"subject|description|topic", re.I)
_FIRST_PARTY = re.compile(r"(?:appellant|petitioner|plaintiff)s?\W*", re.I)
_SECOND_PARTY = re.compile(r"(?:appellee|respondent|defendant)s?\W*", re.I)
_VERSUS = r"(?:vs?\.?|versus)"
_STANDING_OUT = {*HEADINGS, "b", "strong", "dt"}


class Titles:
    def __init__(self, layout: Layout, labels: Labels) -> None:
        self._layout = layout
        self._labels = labels

    def of(self, row: Row) -> str | None:
        said = self._layout.text(row.link)
        # A link around a whole card is a row, and no title.
        is_card = len({self._layout.pieces[each].line for each in row.link}) > 1
        own = "" if is_card else words.as_title(said)
        if words.CASE_NAME.search(own):
            return own
        says_enough = not words.is_label(own) and not self._labels.is_usual(said)
        for distance, group in enumerate(row.groups):
            # Only a link of a few words, such as a judge's name, yields to a name beside it.
            if says_enough and (distance or (len(own.split()) > 3 and not words.begins_as_label(own))):
                break
            phrases = [each for each in self._phrases(group) if is_card or each[0] not in row.link]
            labelled = (text for number, text in phrases if self._is_under_title(number))
            cases = (text for _, text in phrases if words.is_case_name(text))
            if named := next(labelled, None) or next(cases, None) or self._parties(phrases):
                return named
            if any(self._stands_out(number) and self._may_be_title(number, text) for number, text in phrases):
                break
        if says_enough:
            return own
        label = None if is_card or words.is_action(own or said) else own or said
        if subject := self._subject(row, is_card=is_card):
            return f"{subject}: {label}" if label else subject
        return said if re.search(r"\d", said) else label

    def _parties(self, phrases: list[tuple[int, str]]) -> str | None:
        """A case's name, where each side has a column of its own."""
        first, second = (
            next((text for number, text in phrases if side.fullmatch(self._labels.of(number))), None)
            for side in (_FIRST_PARTY, _SECOND_PARTY)
        )
        return f"{first} v. {second}" if first and second else None

    def _subject(self, row: Row, *, is_card: bool) -> str | None:
        """What the row is about, where nothing in it is marked as its title."""
        found = []
        for distance, group in enumerate(row.groups):
            for number, text in self._phrases(group):
                if self._may_be_title(number, text) and (is_card or number not in row.link):
                    is_usual = self._labels.is_usual(self._layout.pieces[number].text)
                    place = abs(number - row.link.start) if distance else number
                    is_named = bool(_SUBJECT.search(self._labels.of(number)))
                    found.append(
                        ((not is_named, is_usual, distance, not self._stands_out(number), place), text)
                    )
        return min(found)[1] if found else None

    def _phrases(self, group: list[int]) -> Iterator[tuple[int, str]]:
        """The pieces as titles. A case's name may be cut into several around its "v."."""
        joined: list[tuple[int, str]] = []
        for number in group:
            text = self._layout.pieces[number].text
            if joined and (
                re.match(rf"{_VERSUS}(?: |$)", text, re.I)
                or (
                    joined[-1][1].endswith(",")
                    and any(each.fullmatch(text) for each in (_FIRST_PARTY, _SECOND_PARTY))
                )
                or (
                    re.search(rf" {_VERSUS}$", joined[-1][1], re.I)
                    and not words.CASE_NAME.search(joined[-1][1])
                )
            ):
                joined[-1] = joined[-1][0], f"{joined[-1][1]} {text}"
            else:
                joined.append((number, text))
        for number, text in joined:
            label = LABELLED.match(text)
            if title := words.as_title(text[label.end() :] if label and TITLE.search(label[1]) else text):
                yield number, title

    def _is_under_title(self, number: int) -> bool:
        text = self._layout.pieces[number].text
        return bool(TITLE.search(self._labels.of(number))) and not (
            self._labels.is_label(number) or words.is_label(text)
        )

    def _may_be_title(self, number: int, text: str) -> bool:
        return (
            not (words.is_label(text) or self._labels.is_label(number))
            and len(text.split()) <= words.LONGEST_TITLE
        )

    def _stands_out(self, number: int) -> bool:
        element = self._layout.pieces[number].element
        is_marked = any(each.tag in _STANDING_OUT for each in (element, *element.iterancestors()))
        return is_marked and not self._labels.is_usual(self._layout.pieces[number].text)
