"""The separate writings of a case, each known by the sentence that opens it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from extractors.usreports.model import NOTE_MARK, Leaf, Writing
from extractors.usreports.names import readable, unwrap

# A paragraph of one sentence.
_PARAGRAPH = re.compile(
    r"^ +((?:Per Curiam|(?:(?:Statement|Opinion|Memorandum) of )?(?:Mr\. )?(?:[Tt]he )?(?:Chief )?Justice\b)"
    rf"(?:[^.]|(?<=\bNo)\.|(?<=\bNos)\.|(?<=\bnn)\.|(?<= n)\.){{0,700}})\.(?: ?{NOTE_MARK})?$",
    re.M | re.I,
)
_JUSTICE = r"(?:Mr\. )?(?:[Tt]he Chief Justice|(?:Chief )?Justice [A-Z][A-Za-z’']+)"
_OPENING = re.compile(
    rf"(?P<titled>(?:Statement|Opinion|Memorandum) of )?(?P<authors>{_JUSTICE}(?:,? (?:and )?{_JUSTICE})*)"
    r"(?:,? (?:with whom|joined by) .+?)??"
    r"(?:,? (?P<role>(?:delivered|announced|concurring|dissenting|respecting|Circuit Justice)\b.*))?"
)
_AUTHOR = re.compile(r"Justice ([A-Z][A-Za-z’']+)|[Tt]he Chief Justice")
_CAPITALS = re.compile(r"\b(?:[A-Z][A-Z’']{2,}|MR)\b")
_IN_LABEL = re.compile(r"([A-Z][A-Za-z’']+), (?:C\. )?JJ?\.")
_CHIEF_IN_LABEL = re.compile(r"([A-Z][A-Za-z’']+), C\. J\.")
# The syllabus sums up a divided Court's opinions in nearly the words that open them.
_SUMMARY = re.compile(r"conclud|agree")
_SENTENCE_END = re.compile(rf"[.?!][”’'\")\] ]*{NOTE_MARK}?\s*\Z")


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-40:]))


def find_openings(text: str) -> Iterator[tuple[int, str, str | None]]:
    """The place in `text`, the kind and the author of each writing that opens there."""
    for paragraph, opening in _openings(text):
        if opening:
            authors = (name or "The Chief Justice" for name in _AUTHOR.findall(opening["authors"]))
            yield paragraph.start(), _kind(opening["role"] or ""), ", ".join(authors)
        else:
            yield paragraph.start(), "opinion", "Per Curiam"


def find_parentheticals(text: str, heads: str) -> Iterator[tuple[int, str]]:
    """Where each writing starts, and what a citation of it adds: `Scalia, J., dissenting`, or nothing."""
    for paragraph, opening in _openings(text):
        role = (opening and opening["role"]) or ""
        if not opening or role.startswith(("delivered", "announced")):
            yield paragraph.start(1), ""
            continue
        names = _AUTHOR.findall(opening["authors"])
        # Only the running heads tell who "The Chief Justice" is.
        chief = next((readable(name) for name in _CHIEF_IN_LABEL.findall(heads)), "")
        justices = []
        if "Chief Justice" in opening["authors"]:
            name = names.pop(0) or chief
            justices.append(f"{name}, C.J." if name else "The Chief Justice")
        if names:
            justices.append(f"{' & '.join(names)}, {'JJ' if names[1:] else 'J'}.")
        who = ", & ".join(justices)
        if role.startswith("Circuit"):
            yield paragraph.start(1), f"{who}, in chambers"
        else:
            yield paragraph.start(1), f"{who}, {role}" if role else f"opinion of {who}"


def _openings(text: str) -> Iterator[tuple[re.Match[str], re.Match[str] | None]]:
    """Each paragraph that opens a writing, and its parts. "Per Curiam" has none."""
    for paragraph in _PARAGRAPH.finditer(text):
        # Small capitals come out as capitals in some fonts.
        sentence = _CAPITALS.sub(lambda word: word[0].title(), unwrap(paragraph[1]))
        opening = None if _SUMMARY.search(sentence) else _OPENING.fullmatch(sentence)
        if sentence.lower() == "per curiam":
            yield paragraph, None
        elif opening and (opening["role"] or opening["titled"] or "with whom" in sentence):
            yield paragraph, opening


def missing_openings(labels: Iterable[str], writings: Sequence[Writing]) -> list[str]:
    """A flag for each Justice whom running heads name, though no writing of theirs was found."""
    named = (name for label in dict.fromkeys(labels) for name in _IN_LABEL.findall(label))
    authors = " ".join(each.author or "" for each in writings).lower()
    if "the chief justice" in authors:
        return []
    missing = (name for name in dict.fromkeys(named) if name.lower() not in authors)
    return [f"the heads name a writing by {name}, whose opening was not found" for name in missing]


def _kind(role: str) -> str:
    if role.startswith(("delivered", "announced", "Circuit")):
        return "opinion"
    concurs, dissents = "concurring" in role, "dissenting" in role
    if concurs and dissents:
        return "concurrence and dissent"
    return "concurrence" if concurs else "dissent" if dissents else "statement"


class Flow:
    """The bodies of numbered pages as one text, since paragraphs run across pages."""

    def __init__(self, leaves: Sequence[Leaf]) -> None:
        self.leaves = [leaf for leaf in leaves if leaf.number]
        self.text = "\n".join(leaf.body for leaf in self.leaves)
        self._ends = list(accumulate(len(leaf.body) + 1 for leaf in self.leaves))

    def leaf_at(self, place: int) -> Leaf:
        return self.leaves[min(bisect_right(self._ends, place), len(self.leaves) - 1)]

    def page_at(self, place: int) -> int:
        return self.leaf_at(place).number or 0

    def writings(self) -> list[Writing]:
        return [
            Writing(kind, author, self.page_at(place)) for place, kind, author in find_openings(self.text)
        ]
