"""Words as lines, and lines as the phrases that wide gaps part."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from extractors.tables.model import Rule
from extractors.text.layout import Word, in_rows

# In ems. A space of a typewriter is 0.6 wide.
_WIDEST_SPACE = 0.72
_SIGNS = r"[-+−–±<>≤≥~$€£¥(\[]"
_NUMBER = re.compile(rf"{_SIGNS}*\.?\d(?:[\d,.]*\d)?[%)\]*]*")
_THOUSANDS = re.compile(r"\d{3}(?:[.,]\d+)?[%)*]*")
_FIGURE = re.compile(r"[^^\w]*\d[\W\d]*(?:[a-z]{1,2})?|[-–—−.…*†‡#xX:]{1,3}|\(?[nN][./]?[aAdD]\.?\)?")
# These belong to what follows them, however far off it is.
_OPENER = re.compile("[$€£¥•●▪■◦·\uf000-\uf0ff]")
CAPTION = re.compile(
    r"(?:Appendix |Annex )?(?:Tab(?:le|elle|leau|la|ella|el|\.)|Cuadro|Exhibit|Fig(?:ure|\.)|Chart)"
    r" (?-i:[A-Z]{0,3}[-.–]?\d|[IVX]+\b)",
    re.IGNORECASE,
)
LIST_MARK = re.compile(
    r"\W{1,3}|\(?(?:\d{1,3}(?:\.\d+)*|[A-Za-z]|[ivxIVX]+)[.)]|\(?[a-z]|\d+(?:\.\d+){2,}|\[\w+\]"
)
LEADER = re.compile(r"[.·]{4,}|…{2,}")
NOTE = re.compile(r"(?:Sources?|Notes?|Quellen?|Fuentes?|Abbreviations) ?[:.]", re.IGNORECASE)


@dataclass(slots=True)
class Phrase:
    words: list[Word]
    columns: range = range(0)

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def text(self) -> str:
        return " ".join([word.text for word in self.words])

    @property
    def is_figure(self) -> bool:
        """A number, or a sign that stands for a missing one."""
        return bool(_FIGURE.fullmatch(self.text))


@dataclass(slots=True)
class Line:
    phrases: list[Phrase]
    baseline: float
    size: float

    @property
    def left(self) -> float:
        return self.phrases[0].left

    @property
    def right(self) -> float:
        return self.phrases[-1].right

    @property
    def middle(self) -> float:
        return self.baseline + self.size / 3

    @property
    def has_figures(self) -> bool:
        """Whether at least half of the phrases after the first are figures."""
        return 2 * sum(phrase.is_figure for phrase in self.phrases[1:]) >= len(self.phrases) - 1 > 0

    @property
    def words(self) -> list[Word]:
        return [word for phrase in self.phrases for word in phrase.words]

    @property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)


def lines_of(words: Iterable[Word], upright: Sequence[Rule] = ()) -> list[Line]:
    """From the top down."""
    lines = []
    for row in in_rows(words):
        main = max(row, key=lambda word: word.size)
        walls = [rule.at for rule in upright if rule.start < main.baseline + main.size / 3 < rule.end]
        row.sort(key=lambda word: word.left)
        phrases = [Phrase([row[0]])]
        for word in row[1:]:
            last = phrases[-1].words[-1]
            if _are_apart(last, word) or (walls and any(last.right - 1 < x < word.left + 1 for x in walls)):
                phrases.append(Phrase([word]))
            else:
                phrases[-1].words.append(word)
        lines.append(Line(phrases, main.baseline, max(main.size, 1)))
    return lines


def _are_apart(first: Word, second: Word) -> bool:
    gap = second.left - first.right
    if gap > _WIDEST_SPACE * max(first.size, second.size):
        return not _OPENER.fullmatch(first.text)
    # Long figures leave no more than a space between their columns.
    if not (first.text[-1].isdigit() and _NUMBER.fullmatch(second.text) and _NUMBER.fullmatch(first.text)):
        return False
    is_grouped = _THOUSANDS.fullmatch(second.text) and not re.search(r"[,.]|\d{4}", first.text)
    return not is_grouped and second.text[0] not in "([" and abs(first.size - second.size) < 0.5
